/** What the specification says of one rule. */

/**
 * How a rule is upheld. `static`: the assembler or the validator finds a breach
 * before the program runs. `trap`: the simulator stops at it. `sanitizer`:
 * hardware would go on, and the sanitizer reports it. `model`: no program can
 * break it, for it is a promise of the machine.
 */
export type RuleKind = "static" | "trap" | "sanitizer" | "model";

/**
 * Lines of assembly: blocks that run in turn and fall off the end, then their
 * bodies. They may take `a0` to point at 8 KB of memory.
 */
export type Example = readonly string[];

export interface Rule {
  readonly text: string;
  /** Why the hardware wants it. */
  readonly reason: string;
  readonly kinds: readonly RuleKind[];
  /** The rules that this one repeats. A breach is reported under one of their codes. */
  readonly sameAs?: readonly string[];
  /** Both are given for each rule that a program can break. */
  readonly wrong?: Example;
  readonly right?: Example;
}

/** An example as it would stand in a file: labels in the margin, the rest indented. */
export function exampleText(example: Example): string {
  return example
    .map((line) => `${line.endsWith(":") ? "" : "    "}${line}\n`)
    .join("");
}

export function guarantee(text: string, reason: string): Rule {
  return { text, reason, kinds: ["model"] };
}

/** A wrong and a right example that differ only in what `build` is given. */
export function differing<Part>(
  build: (part: Part) => Example,
  wrong: Part,
  right: Part,
): Pick<Rule, "wrong" | "right"> {
  return { wrong: build(wrong), right: build(right) };
}

/** A header, and a body of these lines for it to name as `body`. */
export function withBody(header: Example, ...body: Example): Example {
  return [...header, ".section .text.body", "body:", ...body, "BSTOP"];
}
