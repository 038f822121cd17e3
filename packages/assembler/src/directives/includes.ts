import { checkFile, type HostFile } from "../sources/files.ts";
import type { Assembly } from "../state/assembly.ts";
import type { Call } from "./call.ts";
import { emit } from "./data.ts";

export function include(call: Call, assembly: Assembly): void {
  const { sources, includes, inputs, problems } = assembly;
  const file = includes.decode(find(call, assembly));
  const origin = { span: call.statement, message: "included from here" };
  const source = sources.addFile(file, origin);
  checkFile(source, problems);
  inputs.push(source);
}

/** `.incbin "file", skip, count` */
export function includeBytes(call: Call, assembly: Assembly): void {
  const { contents } = find(call, assembly);
  const bytes =
    typeof contents === "string"
      ? new TextEncoder().encode(contents)
      : contents;

  const { length } = bytes;
  const skip = call.optional(() => call.integer("a start", 0, length)) ?? 0;
  const count = call.optional(() => call.integer("a count", 0, length - skip));
  // To GNU as, a count of zero is all the rest.
  emit(call, assembly, bytes.subarray(skip, count ? skip + count : length));
}

function find(call: Call, { sources, includes }: Assembly): HostFile {
  const path = call.decodedString();
  const found = includes.find(path, sources.fileOf(call.statement).name);
  if (found?.contents !== undefined && found.name !== undefined) return found;
  if (found) {
    const message = `\`include\` must give { name, contents } for \`${path}\`, or undefined`;
    throw call.refusal(message, "option");
  }

  throw call.refusal(
    `cannot find \`${path}\``,
    "file",
    includes.hasHost
      ? "`-I FOLDER` adds a folder to search"
      : "the library reads no file itself: pass it the option `include`",
  );
}
