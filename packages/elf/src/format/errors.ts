/** Why a file cannot be read. `attempt` turns it into a result; it never escapes. */
export class FormatError extends Error {}

export function attempt<Result>(
  bytes: Uint8Array,
  read: (file: Uint8Array) => Result,
): Result | { error: string } {
  try {
    // A subclass, such as Node's Buffer, would pass itself on to every view.
    return read(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length));
  } catch (error) {
    if (error instanceof FormatError) return { error: error.message };
    throw error;
  }
}

export function inconsistent(detail: string): FormatError {
  return new FormatError(`inconsistent tables: ${detail}`);
}

export function checkAlignment(
  alignment: bigint,
  kind: string,
  name: string,
): void {
  if ((alignment & (alignment - 1n)) !== 0n) {
    throw inconsistent(
      `${kind} ${name} has alignment ${alignment}, which is not a power of two`,
    );
  }
}

/** A view of part of the file, which must all be there. */
export function slice(
  file: Uint8Array,
  offset: number,
  size: number,
  what: string,
): Uint8Array {
  if (size > 0 && offset + size > file.length) {
    throw new FormatError(
      `truncated: ${what} needs ${offset + size} bytes, and the file has ${file.length}`,
    );
  }
  return file.subarray(offset, offset + size);
}
