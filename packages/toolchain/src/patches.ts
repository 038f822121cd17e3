/** Finds the place in an executable for each piece of data that `set` gives. */
import type { Diagnostic } from "@linx/diagnostics";
import type { Executable } from "@linx/elf";
import type { Patch } from "@linx/simulator";
import { fileError } from "./inputs.ts";

export function patchFor(
  executable: Executable,
  name: string,
  data: ArrayBufferView,
): Patch | Diagnostic {
  const refusal = (reason: string): Diagnostic =>
    fileError("option", `cannot set \`${name}\`: ${reason}`);

  const named = executable.symbols.filter((symbol) => symbol.name === name);
  const global = named.find(({ binding }) => binding !== "local");
  const symbol = global ?? named[0];
  if (!symbol) return refusal("the program has no such symbol");
  if (!global && named.length > 1)
    return refusal("several files have a local symbol of that name");

  const { section } = symbol;
  if (
    typeof section === "string" ||
    section.flags.execute ||
    !section.flags.alloc
  )
    return refusal("it is not data");

  // A symbol with no `.size` reaches to the next one, or to the end of its section.
  const address = Number(symbol.value);
  const next = executable.symbols
    .filter((other) => other.section === section && other.value > symbol.value)
    .reduce(
      (nearest, { value }) => Math.min(nearest, Number(value)),
      section.address + section.size,
    );
  const room = symbol.size || next - address;
  if (data.byteLength > room)
    return refusal(
      `it has ${room} bytes, and the value has ${data.byteLength}`,
    );

  return {
    address,
    bytes: new Uint8Array(data.buffer, data.byteOffset, data.byteLength),
  };
}
