/** How a source outlasts the page: in a link, and on the catalog. */
import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Catalog } from "../src/page/state/catalog.ts";
import { fragmentOf, sourceIn } from "../src/page/state/link.ts";
import { Store } from "../src/page/state/store.ts";

const linkTo = (text) => `#source=${gzipSync(text).toString("base64url")}`;

describe("a link", () => {
  it("is gzip in Base64 for URLs, written and read", async () => {
    const holds = async (text) => {
      const [, packed] = /^#source=([\w-]+)$/.exec(await fragmentOf(text));
      expect(gunzipSync(Buffer.from(packed, "base64url")).toString()).toBe(
        text,
      );
      expect(await sourceIn(linkTo(text))).toBe(text);
    };
    await fc.assert(fc.asyncProperty(fc.string({ unit: "grapheme" }), holds), {
      seed: 1,
      numRuns: 30,
    });
  });

  it("gives the editor's line ends", async () => {
    expect(await sourceIn(linkTo("a\r\nb\r"))).toBe("a\nb\n");
  });

  const link = linkTo("addi a0, 1, ->a0\n");
  it.each([
    ["cut short", link.slice(0, -8)],
    ["changed", `${link.slice(0, 28)}AAAA${link.slice(32)}`],
    ["no Base64", "#source=%%%"],
  ])("that is %s is called damaged", async (_, fragment) => {
    await expect(sourceIn(fragment)).rejects.toThrow("This link is damaged");
  });

  it("holds 256 KB and no more", async () => {
    const most = "#".repeat(256 * 1024);
    expect(await sourceIn(await fragmentOf(most))).toBe(most);
    await expect(fragmentOf(`${most}#`)).rejects.toThrow("up to 256 KB");
    await expect(sourceIn(linkTo(`${most}#`))).rejects.toThrow(
      "more than 256 KB",
    );
  });
});

describe("the catalog", () => {
  const [a, b] = ["a", "b"].map((id) => ({ id, original: id }));
  class Storage {
    getItem(key) {
      return this[key] ?? null;
    }
    setItem(key, value) {
      this[key] = value;
    }
    removeItem(key) {
      delete this[key];
    }
  }
  const shelfOn = (storage) => new Catalog([a, b], new Store(() => storage));

  it("keeps the edits of each source, and of a link, for the next visit", () => {
    const storage = new Storage();
    const catalog = shelfOn(storage);
    const link = catalog.addLink("1", "sent");
    catalog.addLink("2", "only looked at");
    catalog.save(link, "sent, and edited");
    catalog.save(b, "b, edited");
    catalog.open(b);

    const next = shelfOn(storage);
    expect(next.lastOpened).toEqual(b);
    expect(next.entries.map((entry) => next.open(entry))).toEqual([
      "a",
      "b, edited",
      "sent, and edited",
    ]);
  });

  it("keeps them for this visit where storage is refused, and says so", () => {
    const store = new Store(() => {
      throw new Error("denied");
    });
    const catalog = new Catalog([a, b], store);
    catalog.open(a);
    expect(catalog.hasUnsavedText).toBe(false);
    catalog.save(a, "edited");

    expect(catalog.open(a)).toBe("edited");
    expect(store.hasUnsaved).toBe(true);
    expect(catalog.hasUnsavedText).toBe(true);

    catalog.revert(a);
    expect(catalog.hasUnsavedText).toBe(true);
  });

  it("keeps apart the files of one name that two tabs have opened", () => {
    const storage = new Storage();
    const [left, right] = [shelfOn(storage), shelfOn(storage)];
    const first = left.addFile("k.s", "first");
    const second = right.addFile("k.s", "second");
    left.save(first, "first, edited");
    expect(right.textOf(second)).toBe("second");
    right.save(second, "second, edited");

    const next = shelfOn(storage);
    expect(
      next.entries.slice(2).map((entry) => [entry.title, next.textOf(entry)]),
    ).toEqual([
      ["k.s", "first, edited"],
      ["k.s", "second, edited"],
    ]);
  });
});
