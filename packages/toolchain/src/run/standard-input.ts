import type { RunOptions } from "../options.ts";

/** The `stdin` option as the guest's `read`. Bytes beyond its limit are kept for the next call. */
export function readerOf(
  stdin: RunOptions["stdin"] = "",
): (limit: number) => Uint8Array {
  const source =
    typeof stdin === "string" ? new TextEncoder().encode(stdin) : stdin;
  let unread = typeof source === "function" ? new Uint8Array() : source;

  return (limit) => {
    if (unread.length === 0 && typeof source === "function")
      unread = source(limit);

    const bytes = unread.subarray(0, limit);
    unread = unread.subarray(limit);
    return bytes;
  };
}
