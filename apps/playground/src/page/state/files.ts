/** The files that a user drops or picks. */
import { sizeText } from "@linx/diagnostics";
import type { Catalog, Entry } from "./catalog.ts";
import type { Analyst } from "./connection.ts";
import { Refusal } from "./refusal.ts";

/** In MiB. Each question to a worker brings a copy. */
const maxSize = 32;

let opened = 0;

export async function addFile(
  file: File,
  analyst: Analyst,
  catalog: Catalog,
): Promise<Entry> {
  const { name, size } = file;
  const refuse = (reason: string): never => {
    throw new Refusal(`${name} was not opened: ${reason}`);
  };
  if (size > maxSize * 2 ** 20)
    refuse(
      `it has ${sizeText(size)}, and the page opens up to ${maxSize} MiB.`,
    );

  const contents = await file
    .arrayBuffer()
    .catch(() => refuse("it is a folder, or cannot be read."));
  const executable = { id: ++opened, name, bytes: new Uint8Array(contents) };
  const answer = await analyst.ask("open", executable);
  if ("refusal" in answer) return refuse(answer.refusal);

  return answer.isExecutable
    ? catalog.addExecutable(executable, answer.text)
    : catalog.addFile(name, answer.text);
}
