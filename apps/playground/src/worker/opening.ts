/** Tells what a user's file is. */
import { sizeText } from "@linx/diagnostics";
import { isArchive, isElf, readElf } from "@linx/elf";
import type { ExecutableFile, Opened } from "../protocol/messages.ts";
import { Listing } from "./listing.ts";

/** In MiB. The editor holds the whole text, and the browser's storage has about five. */
const maxSource = 1;
const maxCode = 1;

const linkFirst = "Link it into an executable first.";

export function open(file: ExecutableFile): Opened {
  const { bytes } = file;
  if (isArchive(bytes))
    return { refusal: `it is an archive of objects. ${linkFirst}` };
  if (!isElf(bytes)) return openText(bytes);

  const read = readElf(bytes);
  if ("error" in read) return { refusal: `${read.error}.` };
  if (read.file.kind === "object")
    return { refusal: `it is an object. ${linkFirst}` };

  const size = read.file.sections
    .filter(({ flags }) => flags.execute)
    .reduce((sum, section) => sum + section.size, 0);
  if (size === 0) return { refusal: "it has no section of code." };
  if (size > maxCode * 2 ** 20)
    return {
      refusal: `it has ${sizeText(size)} of code, and the page lists up to ${maxCode} MiB.`,
    };
  return { text: Listing.of(file).file.text, isExecutable: true };
}

function openText(bytes: Uint8Array): Opened {
  const refusal = "it is neither an ELF executable nor text in UTF-8.";
  if (bytes.includes(0)) return { refusal };
  if (bytes.length > maxSource * 2 ** 20)
    return {
      refusal: `it has ${sizeText(bytes.length)} of text, and the page opens up to ${maxSource} MiB.`,
    };

  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return { text: text.replace(/\r\n?/g, "\n"), isExecutable: false };
  } catch {
    return { refusal };
  }
}
