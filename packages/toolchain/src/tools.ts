/** The public functions that do not run a program. Bad input gives diagnostics, never an exception. */
import { type Diagnostic, hasErrors } from "@linx/diagnostics";
import { disassemble as listing } from "@linx/disassembler";
import { writeElf } from "@linx/elf";
import { checkExecutable, linkAndCheck, linkProgram } from "./build.ts";
import { fileError, isBinary, readInputs } from "./inputs.ts";
import { LocatedImage } from "./located-image.ts";
import type {
  AssembleOptions,
  CheckOptions,
  DisassembleOptions,
  LinkOptions,
} from "./options.ts";

export interface CheckResult {
  readonly diagnostics: readonly Diagnostic[];
}

export interface AssembleResult extends CheckResult {
  /** An ELF object. Absent if there are errors. */
  readonly object?: Uint8Array;
}

export interface LinkResult extends CheckResult {
  /** An ELF executable. Absent if there are errors. */
  readonly executable?: Uint8Array;
}

export interface DisassembleResult extends CheckResult {
  /** For people to read: its layout may change. Absent if there are errors. */
  readonly text?: string;
}

/** Assembles one source file, and checks its blocks. */
export function assemble(options: AssembleOptions): AssembleResult {
  const { file } = options;
  if (isBinary(file.contents)) {
    return {
      diagnostics: [
        fileError(
          "input",
          "this is an ELF file, not assembly source",
          file.name,
        ),
      ],
    };
  }

  const inputs = readInputs([file], options);
  const [input] = inputs.objects;
  if (!input) return { diagnostics: inputs.diagnostics };

  const diagnostics = [
    ...inputs.diagnostics,
    ...LocatedImage.ofObject(input).check(options),
  ];
  return {
    object: hasErrors(diagnostics) ? undefined : writeElf(input.object),
    diagnostics,
  };
}

/** Links sources and objects into an executable, and checks the whole of it. */
export function link(options: LinkOptions): LinkResult {
  const { program, diagnostics } = linkProgram(
    readInputs(options.files, options),
    options,
  );
  return { executable: program && writeElf(program.executable), diagnostics };
}

/** Checks sources and objects together, and each executable. Symbols may stay undefined. */
export function check(options: CheckOptions): CheckResult {
  const { objects, executables, diagnostics } = readInputs(
    options.files,
    options,
  );
  const builds = [
    objects.length > 0
      ? linkAndCheck(objects, diagnostics, { partial: true }, options)
      : { diagnostics },
    ...executables.map((executable) => checkExecutable(executable, options)),
  ];
  return { diagnostics: builds.flatMap((build) => build.diagnostics) };
}

/** Lists the code of an object or an executable. */
export function disassemble({ file }: DisassembleOptions): DisassembleResult {
  if (!isBinary(file.contents)) {
    return {
      diagnostics: [fileError("input", "this is not an ELF file", file.name)],
    };
  }

  const { objects, executables, diagnostics } = readInputs([file], {});
  const elf = objects[0]?.object ?? executables[0]?.executable;
  return { text: elf && listing(elf), diagnostics };
}
