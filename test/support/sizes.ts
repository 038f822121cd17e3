/** How many cases a seeded test tries. */

/** `npm run test:long` passes `--mode long` to Vitest. */
export const isLong = import.meta.env.MODE === "long";

/** `quick` in `npm test`, and `long` in `npm run test:long`. `LINX_SEEDS` overrides both. */
export function caseCount(quick, long) {
  return Number(process.env.LINX_SEEDS ?? (isLong ? long : quick));
}

/** 0, 1, 2 and so on, as many as `caseCount` gives. */
export function seedsFor(quick, long) {
  return [...Array(caseCount(quick, long)).keys()];
}
