/** The compiler starts each lane header with an S of size 0, which a relocation then fills in. */
import { Image } from "@linx/blocks";
import { expect, it } from "vitest";
import { validate } from "../src/index.ts";
import { assembled } from "./checked.ts";

/** The codes found with the size of S known to be 0, and with it left to another file. */
function codesOf(outputs, store) {
  const { object } = assembled(`
    VPAR body, ->S<0B>, ${outputs}
    .section .text.body
    body: v.swi.local lc0.uh, ${store}
    BSTOP`);
  const [{ address }] = new Image(object).sections;
  return [[], [address + 4]].map((unresolved) =>
    validate(new Image(object, { unresolved })).map(({ code }) => code),
  );
}

it("a body may use a scratch whose size is not yet known", () => {
  expect(codesOf("T<256B>", "[ts, 1000]")).toEqual([["A10.2"], []]);
});

it("the output after it is to, with its own size", () => {
  expect(codesOf("T<256B>", "[to, 256]")).toEqual([["A7.10"], ["A7.10"]]);
});

it("before two outputs it must be empty, so the second is to1", () => {
  const outputs = "T<256B>, U<512B>";

  expect(codesOf(outputs, "[to1, 508]")).toEqual([[], []]);
  expect(codesOf(outputs, "[to1, 512]")).toEqual([["A7.10"], ["A7.10"]]);
});
