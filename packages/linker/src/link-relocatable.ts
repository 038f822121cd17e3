import type { Diagnostic } from "@linx/diagnostics";
import type { ObjectFile } from "@linx/elf";
import { currentDialect } from "@linx/isa";
import { checkDialects, leaderOf } from "./input/compatibility.ts";
import type { LinkInput } from "./input/input.ts";
import { error } from "./input/report.ts";
import type { LinkOptions } from "./link.ts";
import { joinObjects } from "./output/relocatable.ts";
import { resolveSymbols } from "./resolution/resolve.ts";

/** Links objects into one that can be linked again. It is absent if there are errors. */
export function linkRelocatable(
  inputs: readonly LinkInput[],
  options: Pick<LinkOptions, "library" | "symbols" | "keep" | "wrap">,
): { object?: ObjectFile; diagnostics: Diagnostic[] } {
  const resolution = resolveSymbols(inputs, {
    ...options,
    roots: options.keep,
  });
  const { files, failures } = resolution;
  if (failures.length > 0) return { diagnostics: [...failures] };

  const leader = leaderOf(files.map(({ input }) => input));
  if (!leader)
    return { diagnostics: [error("no-input", "there is nothing to link")] };

  const diagnostics = [
    ...resolution.diagnostics,
    ...checkDialects(leader, files),
    ...files.flatMap(({ input }) => refuseRetired(input)),
  ];
  if (diagnostics.length > 0) return { diagnostics };
  return {
    object: joinObjects(resolution, leader.object.dialect),
    diagnostics,
  };
}

/** Only an executable can say which of its code is of a retired dialect. */
function refuseRetired({ name, object }: LinkInput): Diagnostic[] {
  if (currentDialect(object.dialect) === object.dialect) return [];

  const message = "an object of format 1 can be linked only into an executable";
  const problem = error("dialect", message, { location: { file: name } });
  return [{ ...problem, help: "assemble it again" }];
}
