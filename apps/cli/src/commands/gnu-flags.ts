/**
 * Turns a command line in the manner of GNU as and ld into one that Commander
 * takes. The command's own options tell which flags have a value, so a value is
 * never read as a flag. Each flag comes out as `--name` or `--name=value`, and
 * the operands follow `--`, in order, mixed with positional flags such as `-l`.
 *
 *     ld -Map p.map a.o -lm -o p   becomes   ld --Map=p.map --output=p -- a.o --library=m
 */
import type { Command, Option } from "commander";
import { asFileOperand, positionalFlags } from "../build/link-inputs.ts";

/** A GNU spelling and our flag for it. One with no flag asks for our default, and is ignored. */
type Spelling = readonly [RegExp, string?];

// biome-ignore format: a table
const sharedSpellings: readonly Spelling[] = [
  [/^--?fatal-warnings$/,                                   "--strict"],
];

// biome-ignore format: a table
const assemblerSpellings: readonly Spelling[] = [
  [/^-a[cdghlmns]*$/,                                       "--listing=-"],
  [/^-a[cdghlmns]*=(.+)$/,                                  "--listing=$1"],
  [/^--?(?:gdwarf-[2-5]|gdwarf2|gen-debug)$/,               "--debug-info"],
  [/^--noexecstack$/],
];

// biome-ignore format: a table
const linkerSpellings: readonly Spelling[] = [
  [/^(?:-M|--print-map)$/,                                  "--Map=-"],
  [/^(?:--?(?:start-group|end-group|static|Bstatic)|-[()])$/],
  [/^--?no-undefined$/],
  [/^--?build-id$/,                                         "--build-id=sha1"],
  [/^--?(?:no-pie|no-dynamic-linker|(?:no-)?as-needed|Bdynamic|non_shared|dn)$/],
  [/^--?(?:hash-style=\w+|(?:no-)?eh-frame-hdr|plugin(?:-opt)?=.*)$/],
  [/^(?:--(?:no-)?relax|-EL|-O\d|-X|--discard-locals)$/],
  [/^(?:--no-warn-(?:rwx-segments|execstack)|-m=?\w*linx\w*)$/],
];

/** Their values are ignored with them, and may be words of their own. */
const ignoredWithValue = /^(?:--?(?:plugin(?:-opt)?|hash-style)|-m)$/;

/** What compilers may ask of a linker, and why this one cannot do it. */
// biome-ignore format: a table
const linkerRefusals: readonly (readonly [RegExp, string])[] = [
  [/^--?(?:shared|Bshareable|pie|pic-executable|static-pie)$/,                "programs are static, and have fixed addresses"],
  [/^(?:--?(?:dynamic-linker|rpath(?:-link)?|soname|export-dynamic|version-script)(?:=.*)?|-E)$/, "there is no dynamic linking"],
  [/^-m(?:=|elf|aarch|arm)/,                                                  "the only target is Linx"],
  [/^-EB$/,                                                                   "Linx is little-endian"],
];

/** The long flags that may have one dash. In any other, the first letter is a short flag. */
const singleDashNames = new Set(
  `MD Map Ttext nostdlib gc-sections no-gc-sections print-gc-sections
  whole-archive no-whole-archive build-id wrap defsym sysroot ex batch`.split(
    /\s+/,
  ),
);

/** Other long flags of GNU ld, which would be misread as `-e`, `-u` or `-T` with an attached value. */
const lookalikes =
  /^-(?:[eu]\w+-|unique\b|T(?:text|data|bss|(?:ro|l)data)(?:[-=]|$))/;

interface Flag {
  readonly option: Option;
  /** If it is in the same word. */
  readonly value?: string;
}

/** `words` are those after the command's name. */
export function translateFlags(
  command: Command,
  words: readonly string[],
): string[] {
  const flags: string[] = [];
  const operands: string[] = [];
  const rest = words.values();

  for (const typed of rest) {
    if (typed === "--") {
      operands.push(...Array.from(rest, asFileOperand));
    } else if (/^-./.test(typed)) {
      const flag = translateFlag(command, typed, rest);
      if (flag === undefined) continue;

      const isPositional =
        command.name() !== "as" && positionalFlags.test(flag);
      (isPositional ? operands : flags).push(flag);
    } else {
      operands.push(typed);
    }
  }
  return [...flags, "--", ...operands];
}

/** Takes the flag's value from `rest`, if it is a word of its own. */
function translateFlag(
  command: Command,
  given: string,
  rest: Iterator<string, undefined>,
): string | undefined {
  const links = command.name() !== "as";
  const takesNext = links && ignoredWithValue.test(given);
  const typed = takesNext ? `${given}=${rest.next().value ?? ""}` : given;
  const word = respell(command, typed);
  if (word === undefined) return undefined;

  const [, reason] = linkerRefusals.find(([flag]) => flag.test(word)) ?? [];
  if (links && reason)
    command.error(`error: option '${typed}' is not supported: ${reason}`);

  const flag = findLong(command, word) ?? findShort(command, word);
  if (!flag) {
    // Commander knows these, or suggests what may have been meant.
    if (/^(?:--.*|-[hV])$/s.test(typed)) return typed;
    command.error(`error: unknown option '${typed}'`);
  }

  const { option, value = option.required ? rest.next().value : undefined } =
    flag;
  if (option.required && value === undefined)
    command.error(`error: option '${typed}' argument missing`);

  const name = option.long ?? option.short;
  if (value === undefined) return name;
  return option.long ? `${name}=${value}` : `${name}${value}`;
}

function respell(command: Command, word: string): string | undefined {
  const own = command.name() === "as" ? assemblerSpellings : linkerSpellings;
  const row = [...sharedSpellings, ...own].find(([typed]) => typed.test(word));
  if (!row) return word;

  const [typed, meant] = row;
  return meant && word.replace(typed, meant);
}

function findLong({ options }: Command, word: string): Flag | undefined {
  const [, dashes, name = "", value] =
    /^(--?)([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
  if (dashes === "-" && !singleDashNames.has(name)) return undefined;

  const option = options.find(({ long }) => long === `--${name}`);
  return option && { option, value };
}

function findShort({ options }: Command, word: string): Flag | undefined {
  const option = options.find(({ short }) => short === word.slice(0, 2));
  if (!option || lookalikes.test(word)) return undefined;
  if (word.length === 2) return { option };
  return option.required ? { option, value: word.slice(2) } : undefined;
}
