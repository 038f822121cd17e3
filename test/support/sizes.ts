/** How much a test tries: a little in `npm test`, and more in `npm run test:long`. */

/** `npm run test:long` sets this variable. */
const isLong = Boolean(process.env.LINX_LONG);

export const sized = (quick, long) => (isLong ? long : quick);

/** How many seeded cases to try. `LINX_SEEDS` overrides both numbers. */
export function caseCount(quick, long) {
  return Number(process.env.LINX_SEEDS ?? sized(quick, long));
}

/** 0, 1, 2 and so on, as many as `caseCount` gives. */
export function seedsFor(quick, long) {
  return [...Array(caseCount(quick, long)).keys()];
}

/** Every nth case in a quick run, from the first on, and all in a long one. */
export function everyNth(n, cases) {
  return cases.filter((_, at) => isLong || at % n === 0);
}
