import type { LinkOptions } from "@linx/toolchain";
import { InvalidArgumentError } from "commander";

/** `--build-id STYLE`. `none` gives false, as Commander takes no undefined. */
export function buildIdStyle(style: string): LinkOptions["buildId"] | false {
  if (style === "none") return false;
  if (/^0x(?:[\da-f]{2})+$/i.test(style))
    return () => Buffer.from(style.slice(2), "hex");
  if (style !== "sha1" && style !== "md5")
    throw new InvalidArgumentError(
      "The styles are sha1, md5, none, and bytes such as 0x01ab.",
    );

  return (contents) => {
    const hash = process.getBuiltinModule("node:crypto").createHash(style);
    for (const bytes of contents) hash.update(bytes);
    return hash.digest();
  };
}
