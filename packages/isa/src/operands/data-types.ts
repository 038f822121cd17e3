/** How the type of a tile's elements is written. */
import { either, names } from "../encoding/spelling.ts";
import { allTypes, isInteger } from "../tiles/data-types.ts";

export const typeSpelling = names(
  "a data type such as FP16 or S32",
  "DataType",
  Object.fromEntries(
    allTypes.map(({ code, name, alias }) => [
      code,
      alias ? `${name}|${alias}` : name,
    ]),
  ),
).objecting(unknownType);

/** For a type as other tools name it, such as `fp8` or `i32`, ours of that sort and width. */
function unknownType(text: string): string | undefined {
  const isWhole = /^(u?int|[isu])\d/i.test(text);
  if (!isWhole && !/^(b?f|fp|b?float|hif|e\dm)\d/i.test(text)) return undefined;

  const likely = allTypes.filter(
    (type) =>
      isInteger(type) === isWhole && widthIn(type.name) === widthIn(text),
  );
  const choices = (likely.length > 0 ? likely : allTypes).map(
    ({ name }) => name,
  );
  return `\`${text}\` is not a data type: expected ${either(choices)}`;
}

/** The width that a name states. E4M3 has a sign too. */
function widthIn(name: string): number {
  const [, exponent, fraction] = /^e(\d)m(\d)/i.exec(name) ?? [];
  return exponent
    ? 1 + Number(exponent) + Number(fraction)
    : Number(/\d+/.exec(name));
}
