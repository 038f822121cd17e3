import { assembleLine, disassembleLine } from "@linx/encoder/test/text";
import { describe, expect, it } from "vitest";
import { hasReference, reference } from "./reference.ts";

const squeezed = (text) => text?.replace(/\s/g, "");

describe.runIf(hasReference)("the official listings", () => {
  const lines = () =>
    reference("catalog/vectors.tsv")
      .trim()
      .split("\n")
      .slice(1)
      .map((line) => line.split("\t"));

  it("assemble to their bytes", () => {
    const ours = lines().map(([, text]) => [assembleLine(text), text]);
    expect(ours).toEqual(lines());
  });

  it("decode to their text", () => {
    const ours = lines().map(([bytes]) => squeezed(disassembleLine(bytes)));
    expect(ours).toEqual(lines().map(([, text]) => squeezed(text)));
  });
});
