/** The public functions that do not run a program. Bad input gives diagnostics, never an exception. */

import { type Diagnostic, hasErrors } from "@linx/diagnostics";
import { writeElf } from "@linx/elf";
import {
  accept,
  assembleSchema,
  checkSchema,
  linkSchema,
} from "./accepted-options.ts";
import {
  checkExecutable,
  checkObjects,
  linkObject,
  linkProgram,
} from "./build/build.ts";
import { isBinary, readInputs } from "./build/inputs.ts";
import { checkObject } from "./build/located-image.ts";
import {
  checkFormat,
  checkRetiredCode,
  writeProgram,
} from "./build/output-formats.ts";
import { fileError } from "./file-error.ts";
import type { AssembleOptions, CheckOptions, LinkOptions } from "./options.ts";

export interface CheckResult {
  readonly diagnostics: readonly Diagnostic[];
}

export interface AssembleResult extends CheckResult {
  /** An ELF object. Absent if there are errors. */
  readonly object?: Uint8Array;
  /** Each line beside its bytes, for people to read. Given with the object, if asked for. */
  readonly listing?: string;
}

export interface LinkResult extends CheckResult {
  /** The program, in the output format. Absent if there are errors. */
  readonly executable?: Uint8Array;
  /** In its place, if the link is `relocatable`. */
  readonly object?: Uint8Array;
  /** Where everything went, for people to read. Given with the program, if asked for. */
  readonly map?: string;
}

/** Assembles one source file, and checks its blocks. */
export function assemble(given: AssembleOptions): AssembleResult {
  const { options, diagnostics: optionErrors } = accept(given, assembleSchema);
  if (optionErrors.length > 0) return { diagnostics: optionErrors };

  const { file } = options;
  if (isBinary(file.contents)) {
    const message = "this is an ELF file or an archive, not assembly source";
    return { diagnostics: [fileError("input", message, file.name)] };
  }

  const inputs = readInputs([file], options);
  const [input] = inputs.objects;
  if (!input) return { diagnostics: inputs.diagnostics };

  const diagnostics = [...inputs.diagnostics, ...checkObject(input, options)];
  if (hasErrors(diagnostics)) return { diagnostics };
  const { listing } = inputs;
  return { object: writeElf(input.object), listing, diagnostics };
}

/** Links sources and objects into an executable, and checks the whole of it. */
export function link(given: LinkOptions): LinkResult {
  const { options, diagnostics: optionErrors } = accept(given, linkSchema);
  if (optionErrors.length > 0) return { diagnostics: optionErrors };

  const problems = checkFormat(options);
  if (problems.length > 0) return { diagnostics: problems };

  const inputs = readInputs(options.files, options);
  if (options.relocatable) {
    const { object, diagnostics } = linkObject(inputs, options);
    return { object: object && writeElf(object), diagnostics };
  }

  const { program, map, diagnostics } = linkProgram(inputs, options);
  if (!program) return { diagnostics };

  diagnostics.push(...checkRetiredCode(program.executable, options));
  if (hasErrors(diagnostics)) return { diagnostics };

  const executable = writeProgram(program.executable, options);
  if ("severity" in executable)
    return { diagnostics: [...diagnostics, executable] };
  return { executable, map: options.map ? map?.() : undefined, diagnostics };
}

/** Checks sources and objects together, and each executable. Symbols may stay undefined. */
export function check(given: CheckOptions): CheckResult {
  const { options, diagnostics: optionErrors } = accept(given, checkSchema);
  if (optionErrors.length > 0) return { diagnostics: optionErrors };

  const inputs = readInputs(options.files, options);
  const ofExecutables = inputs.executables.flatMap(
    (executable) => checkExecutable(executable, options).diagnostics,
  );
  return { diagnostics: [...checkObjects(inputs, options), ...ofExecutables] };
}
