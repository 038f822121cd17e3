/** Start-up code and a small C library, assembled only as far as a program needs them. */
import { assemble } from "@linx/assembler";
import { getOrInsert, SourceFile } from "@linx/diagnostics";
import { type DialectName, dialects, ggprNames } from "@linx/isa";
import type { LibraryMember, LinkInput } from "@linx/linker";
import * as sources from "./sources.ts";

export { routineSummary } from "./summaries.ts";

/** Every export is weak, so that a program's own definition wins. A macro named `function` exports its first argument. */
const exportLine = /^\s*(?:\.weak\s+(\w[\w, ]*)|function\s+(\w+))/gm;

const libraries = new Map<DialectName, LibraryMember[]>();

export function runtimeLibrary(dialect: DialectName): LibraryMember[] {
  return getOrInsert(libraries, dialect, membersFor);
}

function membersFor(dialect: DialectName): LibraryMember[] {
  // The sources write `->syscall` for the register that takes the number of a system call.
  const register = `->${ggprNames[dialects[dialect].systemCallRegister]}`;
  return Object.entries(sources).map(([name, template]) => {
    const text = template.replaceAll("->syscall", register);
    return lazyMember(new SourceFile(`runtime/${name}`, text), dialect);
  });
}

function lazyMember(source: SourceFile, dialect: DialectName): LibraryMember {
  let input: LinkInput | undefined;
  return {
    defines: exportsOf(source),
    load() {
      input ??= assembleMember(source, dialect);
      return input;
    },
  };
}

function exportsOf({ text }: SourceFile): string[] {
  return [...text.matchAll(exportLine)].flatMap(([, names, name = ""]) =>
    (names ?? name).split(",").map((each) => each.trim()),
  );
}

function assembleMember(source: SourceFile, dialect: DialectName): LinkInput {
  const isOnStack = dialects[dialect].variadicArguments !== "registers";
  const { object, locate, diagnostics } = assemble(source, {
    dialect,
    symbols: new Map([[".Lvariadic_on_stack", BigInt(isOnStack)]]),
  });
  if (!object) {
    throw new Error(
      `${source.name} does not assemble: ${diagnostics[0]?.message}`,
    );
  }

  return { name: source.name, object, locate };
}
