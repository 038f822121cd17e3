/** A tile that a separated body makes has no type. Its elements are as wide as the body's stores. */
import { type Store, sourcesOf } from "@linx/isa";
import type { Body } from "./body.ts";

/** The width of the stores to an output. If no address names its formal, all local stores count. Undefined if they differ. */
export function storedBitsOf(body: Body, output: number): number | undefined {
  const stores: Store[] = [];
  for (const { accesses } of body.steps.values()) {
    for (const access of accesses) {
      if (access.op === "store" && access.space === "local")
        stores.push(access);
    }
  }
  const named = stores.filter((store) =>
    sourcesOf([store]).some(
      (source) => source.file === "outputTile" && source.index === output,
    ),
  );

  const [size, ...others] = new Set(
    (named.length > 0 ? named : stores).map(({ size }) => size),
  );
  return size === undefined || others.length > 0 ? undefined : 8 * size;
}
