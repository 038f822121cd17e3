/** From any mixture of files to one checked executable. */
import { type Diagnostic, hasErrors } from "@linx/diagnostics";
import type { Executable } from "@linx/elf";
import {
  type LinkOptions as LinkerOptions,
  type LinkInput,
  link,
} from "@linx/linker";
import { runtimeLibrary } from "@linx/runtime";
import { fileError, type Inputs, type NamedExecutable } from "./inputs.ts";
import { LocatedImage } from "./located-image.ts";
import type { BuildOptions, LinkOptions } from "./options.ts";

export interface Build {
  /** Absent if there are errors. */
  readonly program?: {
    readonly executable: Executable;
    readonly code: LocatedImage;
  };
  readonly diagnostics: Diagnostic[];
}

export function linkProgram(
  { objects, executables, diagnostics }: Inputs,
  options: LinkOptions,
): Build {
  const refusals = executables.map(({ name }) =>
    fileError(
      "input",
      "an executable cannot be linked with other files, or again",
      name,
    ),
  );
  const [first] = objects;
  const library =
    first && options.runtime !== false
      ? runtimeLibrary(first.object.dialect)
      : [];
  return linkAndCheck(
    objects,
    [...diagnostics, ...refusals],
    { entry: options.entry, library },
    options,
  );
}

/** Blocks are checked once, after linking, when every header can see its body. */
export function linkAndCheck(
  objects: readonly LinkInput[],
  earlier: readonly Diagnostic[],
  linkerOptions: LinkerOptions,
  options: BuildOptions,
): Build {
  const result = hasErrors(earlier) ? undefined : link(objects, linkerOptions);
  const diagnostics = [...earlier, ...(result?.diagnostics ?? [])];

  const executable = result?.executable;
  if (!executable) {
    // What each file shows by itself is still worth knowing.
    const findings = objects.flatMap((object) =>
      LocatedImage.ofObject(object).check(options),
    );
    return { diagnostics: [...diagnostics, ...findings] };
  }

  const code = LocatedImage.ofExecutable(
    objects[0]?.name ?? "",
    executable,
    result,
  );
  return checked(executable, code, diagnostics, options);
}

export function checkExecutable(
  { name, executable }: NamedExecutable,
  options: BuildOptions,
): Build {
  return checked(
    executable,
    LocatedImage.ofExecutable(name, executable),
    [],
    options,
  );
}

function checked(
  executable: Executable,
  code: LocatedImage,
  earlier: readonly Diagnostic[],
  options: BuildOptions,
): Build {
  const diagnostics = [...earlier, ...code.check(options)];
  return {
    program: hasErrors(diagnostics) ? undefined : { executable, code },
    diagnostics,
  };
}
