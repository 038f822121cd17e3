/** From any mixture of files to one checked executable. */

import { decodeFile } from "@linx/assembler";
import { type Diagnostic, hasErrors } from "@linx/diagnostics";
import type { Executable, ObjectFile } from "@linx/elf";
import {
  type LibraryMember,
  type LinkOptions as LinkerOptions,
  type LinkInput,
  type LinkResult,
  link,
  linkRelocatable,
} from "@linx/linker";
import { runtimeLibrary } from "@linx/runtime";
import { fileError } from "../file-error.ts";
import type { BuildOptions, LinkOptions } from "../options.ts";
import { type Inputs, type NamedExecutable, symbolsOf } from "./inputs.ts";
import { checkObject, LocatedImage } from "./located-image.ts";

export interface Build {
  /** Absent if there are errors. */
  readonly program?: {
    readonly executable: Executable;
    /** Made when first asked for, which a link without checks never does. */
    code(): LocatedImage;
  };
  map?(): string;
  readonly diagnostics: Diagnostic[];
}

function errorsIn({ executables, diagnostics }: Inputs): Diagnostic[] {
  const message = "an executable cannot be linked with other files, or again";
  const errors = executables.map(({ name }) =>
    fileError("input", message, name),
  );
  return [...diagnostics, ...errors];
}

/** Each object is checked by itself, as the assembler would. */
export function linkObject(
  inputs: Inputs,
  options: LinkOptions,
): { object?: ObjectFile; diagnostics: Diagnostic[] } {
  const earlier = errorsIn(inputs);
  if (hasErrors(earlier)) return { diagnostics: earlier };

  const { objects, library } = inputs;
  const { keep, wrap } = options;
  const symbols = symbolsOf(options);
  const result = linkRelocatable(objects, { library, symbols, keep, wrap });
  const diagnostics = [
    ...earlier,
    ...result.diagnostics,
    ...objects.flatMap((object) => checkObject(object, options)),
  ];
  return hasErrors(diagnostics) ? { diagnostics } : { ...result, diagnostics };
}

export function linkProgram(inputs: Inputs, options: LinkOptions): Build {
  const { objects, library } = inputs;
  const { entry, keep, wrap, gcSections, onUnused, fold, buildId } = options;
  const hasRuntime =
    options.runtime !== false && objects.length + library.length > 0;
  const runtime = hasRuntime ? runtimeLibrary : undefined;
  const scripts = options.scripts?.map(decodeFile);
  return linkAndCheck(
    objects,
    errorsIn(inputs),
    {
      entry,
      library,
      runtime,
      scripts,
      keep,
      wrap,
      gcSections,
      onUnused,
      fold,
      buildId,
    },
    options,
  );
}

/** Checks the objects in a partial link, and then each archive member that the link did not extract by itself. */
export function checkObjects(
  { objects, library, diagnostics }: Inputs,
  options: BuildOptions,
): Diagnostic[] {
  const taken = new Set<LibraryMember>();
  const onExtract = (member: LibraryMember): unknown => taken.add(member);
  const partial = { partial: true, fold: false, library, onExtract };
  const together =
    objects.length > 0
      ? linkAndCheck(objects, diagnostics, partial, options).diagnostics
      : diagnostics;

  const apart = library
    .filter((member) => !taken.has(member))
    .map((member) => member.load())
    .flatMap((input) =>
      "severity" in input ? input : checkObject(input, options),
    );
  return [...together, ...apart];
}

/** Blocks are checked once, after linking, when every header can see its body. */
function linkAndCheck(
  objects: readonly LinkInput[],
  earlier: readonly Diagnostic[],
  linkerOptions: LinkerOptions,
  options: BuildOptions,
): Build {
  const result = hasErrors(earlier)
    ? undefined
    : link(objects, { ...linkerOptions, symbols: symbolsOf(options) });
  const remarks = (result?.diagnostics ?? []).map(
    (remark): Diagnostic =>
      options.strict ? { ...remark, severity: "error" } : remark,
  );
  const diagnostics = [...earlier, ...remarks];

  const executable = result?.executable;
  if (!executable) {
    // The link failed, but each object can still be checked by itself.
    const findings = objects.flatMap((object) => checkObject(object, options));
    return { diagnostics: [...diagnostics, ...findings] };
  }

  const name = objects[0]?.name ?? "";
  return {
    ...checkExecutable({ name, executable }, options, result, diagnostics),
    map: result.map,
  };
}

/** `link` and `earlier` are the linker's result and diagnostics, if the executable has just been linked. */
export function checkExecutable(
  { name, executable }: NamedExecutable,
  options: BuildOptions,
  link?: LinkResult,
  earlier: readonly Diagnostic[] = [],
): Build {
  let image: LocatedImage | undefined;
  const code = (): LocatedImage => {
    image ??= new LocatedImage(name, executable, link);
    return image;
  };

  const findings = options.check === false ? [] : code().check(options);
  const diagnostics = [...earlier, ...findings];
  return {
    program: hasErrors(diagnostics) ? undefined : { executable, code },
    diagnostics,
  };
}
