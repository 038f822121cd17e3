/** The everyday slips of a kernel's author: one word of a header, a tile block or a body is wrong. */

const halfAndDouble = (n) => [n / 2, n * 2].filter(Number.isInteger);
const others = (word, ...sorts) =>
  sorts
    .map((sort) => sort.split(" "))
    .find((sort) => sort.includes(word))
    ?.filter((each) => each !== word) ?? [];
const neighbours = (prefix, n, least = 0) =>
  [n - 1, Number(n) + 1].filter((m) => m >= least).map((m) => prefix + m);
const bounds = (bound) =>
  /^[asx]\d$/.test(bound)
    ? [`${bound}+1`, ...neighbours(bound[0], bound[1])]
    : [`${bound}+1`, `${bound}-1`, `2*(${bound})`, `(${bound})/2`];
const widths = { b: "h", h: "b w", w: "h d", d: "w" };
/** All the words of an instruction say 16 bits where they said 32, so that they agree with each other. */
const narrowed = (text) =>
  text.replace(/(?<=\.[usl]?)w(?=i?\b)/g, "h").replaceAll(".fs", ".fh");

/** By kind: what to find in a line, and what may stand in its place. */
// biome-ignore format: a table
const slips = {
  type: [
    [/(?<=[\dE]\.|reuse\.|zero\.)[usf][bhwsd]\b/g, (type) => others(type, "fs sw uw", "fh sh uh", "sb ub", "sd ud")],
    [/(?<=\d\.|reuse\.)fs\b/g,                     () => ["fh"]],
    [/\b(FP32|S32|FP16|S8)\b/g,                    (type) => others(type, "FP32 S32 FP16", "S8 U8")],
    [/\bFP16\b/g,                                  () => ["BF16"]],
    [/\S+\.fs\b.*/g,                               (operands) => [operands.replaceAll(".fs", ".fh"), narrowed(operands)]],
  ],
  width: [
    [/v\.[ls]w.*/g,                                (access) => [narrowed(access)]],
    [/(?<=[vl]\.[ls])[bhwd](?=u?i?\b)/g,           (width) => widths[width].split(" ")],
    [/(?<=->\w+\.)[bhwd]\b/g,                      (width) => widths[width].split(" ")],
    [/(?<=<)\d+(?=K?B>)/g,                         (size) => halfAndDouble(Number(size))],
  ],
  bound: [
    [/(?<=B\.DIM +zero, )[^,]+/g,                  bounds],
    [/(?<=(Row|Col|[MNK]|LB\d):)\w+/g,             bounds],
  ],
  stride: [
    [/(?<=<<)\d/g,                                 (shift) => neighbours("", shift)],
    [/(?<=T(LOAD|STORE).*\[\w+), \w+(?=\])/g,      () => [""]],
    [/(?<=T(LOAD|STORE).*\[\w+, )\w\d(?=\])/g,     ([file, n]) => neighbours(file, n)],
  ],
  binding: [
    [/(?<=B\.IOR +\[)\w+, \w+/g,                   (pair) => [pair.split(", ").reverse().join(", ")]],
    [/(?<=(B\.IOR.*[[ ]|T[A-Z].*\[))[asx]\d/g,     ([file, n]) => neighbours(file, n)],
    [/(?<!->)\b(ri|lc|lb)\d/g,                     (name) => neighbours(name.slice(0, 2), name[2])],
    [/(?<=#)\d/g,                                  (distance) => neighbours("", distance, 1)],
  ],
  destination: [
    [/(?<=->)(v[tu]|[tu])(?=[.<]|\s*$)/g,          (queue) => [...others(queue, "vt vu", "t u"), ...others(queue, "vt t", "vu u")]],
    [/(?<=->)[TUMN](?=<)/g,                        (hand) => others(hand, "T U", "M N")],
    [/(?<=->)(ro|lb)\d/g,                          (name) => neighbours(name.slice(0, 2), name[2])],
  ],
};

export const kinds = Object.keys(slips);

/** Every mutant of one kind. The scalar code that calls a kernel and prints its result stays as it is. */
export function mutantsOf({ name, contents }, kind) {
  const lines = contents.split("\n");
  const firstBody = lines.findIndex((line) => line.includes(".text.body"));
  return lines.flatMap((line, at) => {
    const [code] = line.split(/(?:^|\s)#/);
    const isKernel =
      /^\s+(B\.(DIM|IOR|IOT)|T[A-Z]{2}|ACCCVT)/.test(code) ||
      (firstBody >= 0 && at > firstBody && /^\s+[a-z]/.test(code));
    if (!isKernel) return [];

    return slips[kind].flatMap(([pattern, replacements]) =>
      [...code.matchAll(pattern)].flatMap(({ 0: word, index }) =>
        replacements(word).map((other) => {
          const slip =
            code.slice(0, index) + other + code.slice(index + word.length);
          const place = `${name}: ${word} -> ${other} in ${code.trim().replace(/\s+/g, " ")}`;
          return { name, place, contents: lines.with(at, slip).join("\n") };
        }),
      ),
    );
  });
}
