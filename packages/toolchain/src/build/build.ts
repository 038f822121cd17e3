/** From any mixture of files to one checked executable. */

import { decodeFile } from "@linx/assembler";
import { type Diagnostic, hasErrors } from "@linx/diagnostics";
import type { Executable } from "@linx/elf";
import {
  type LibraryMember,
  type LinkOptions as LinkerOptions,
  type LinkInput,
  type LinkResult,
  link,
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

export function linkProgram(
  { objects, library, executables, diagnostics }: Inputs,
  options: LinkOptions,
): Build {
  const message = "an executable cannot be linked with other files, or again";
  const errors = executables.map(({ name }) =>
    fileError("input", message, name),
  );

  const { entry, keep, gcSections, onUnused, fold } = options;
  const hasRuntime =
    options.runtime !== false && objects.length + library.length > 0;
  const runtime = hasRuntime ? runtimeLibrary : undefined;
  const scripts = options.scripts?.map(decodeFile);
  return linkAndCheck(
    objects,
    [...diagnostics, ...errors],
    { entry, library, runtime, scripts, keep, gcSections, onUnused, fold },
    options,
  );
}

/** Checks the objects in a partial link, and then each archive member that the link did not extract by itself. */
export function checkObjects(
  { objects, library, diagnostics }: Inputs,
  options: BuildOptions,
): Diagnostic[] {
  const taken = new Set<LibraryMember>();
  const tracked = library.map((member) => ({
    defines: member.defines,
    load() {
      taken.add(member);
      return member.load();
    },
  }));
  const partial = { partial: true, fold: false, library: tracked };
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
