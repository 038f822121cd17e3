/**
 * A source in the fragment of a URL, which a browser sends to no server:
 * `#source=`, and then the UTF-8 text in gzip, in the Base64 that URLs allow.
 */
import { Refusal } from "./refusal.ts";

const prefix = "#source=";
const maxKilobytes = 256;
const maxBytes = maxKilobytes * 1024;

export async function fragmentOf(source: string): Promise<string> {
  const text = new Blob([source]);
  if (text.size > maxBytes)
    throw new Refusal(
      `This source is too long for a link, which holds up to ${maxKilobytes} KB.`,
    );

  const packed = text.stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const characters = Array.from(bytes, (byte) => String.fromCharCode(byte));
  const base64 = btoa(characters.join("")).replaceAll("=", "");
  return prefix + base64.replaceAll("+", "-").replaceAll("/", "_");
}

export function holdsSource(fragment: string): boolean {
  return fragment.startsWith(prefix);
}

export async function sourceIn(fragment: string): Promise<string> {
  const base64 = fragment.slice(prefix.length);
  try {
    const characters = atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(characters, (each) => each.charCodeAt(0));
    const unpacked = new Blob([bytes])
      .stream()
      .pipeThrough(new DecompressionStream("gzip"));
    const text = await textOf(unpacked.getReader());
    return text.replace(/\r\n?/g, "\n");
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(
      "This link is damaged, and its source cannot be read. It may have been cut short when it was copied.",
    );
  }
}

/** A short link may unpack to gigabytes, so it is measured as it comes. */
async function textOf(
  reader: ReadableStreamDefaultReader<Uint8Array<ArrayBuffer>>,
): Promise<string> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for (let at = await reader.read(); !at.done; at = await reader.read()) {
    chunks.push(at.value);
    size += at.value.length;
    if (size <= maxBytes) continue;

    await reader.cancel();
    throw new Refusal(
      `This link was not opened, as it holds more than ${maxKilobytes} KB of source.`,
    );
  }
  return new Blob(chunks).text();
}

/** gzip ends in a checksum and a length, which tell one source from another. */
export function fingerprintOf(fragment: string): string {
  return fragment.slice(-12);
}
