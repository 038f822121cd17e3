import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Image } from "@linx/blocks";
import { validate } from "@linx/validator";
import { describe, expect, it } from "vitest";
import { runtimeLibrary } from "../src/index.ts";
import memset from "../src/memset.s?raw";
import * as sources from "../src/sources.ts";
import { build, dialects } from "./programs.ts";

const main = ".globl main\nmain: BSTART.STD RET\nsetc.tgt ra\nBSTOP\n";

const filesOf = ({ placements }) =>
  [...new Set(placements.map(({ input }) => input.name))].sort();

it("has a member for every assembly file", () => {
  const files = readdirSync(join(import.meta.dirname, "../src"));
  expect(Object.keys(sources).sort()).toEqual(
    files.filter((name) => name.endsWith(".s")).sort(),
  );
});

describe.each(dialects)("in the %s dialect", (dialect) => {
  const library = runtimeLibrary(dialect);
  const names = library.flatMap(({ defines }) => defines);

  describe.each(library.map((member) => [member.load().name, member]))(
    "%s",
    (_, member) => {
      const { object } = member.load();

      it("is legal", () => {
        expect(object.dialect).toBe(dialect);
        expect(validate(new Image(object))).toEqual([]);
      });

      it("lists what it exports, all of it weak", () => {
        const exported = object.symbols
          .filter(
            ({ binding, section }) =>
              binding !== "local" && section !== "undefined",
          )
          .map(({ binding, name }) => `${binding} ${name}`);
        expect(exported.sort()).toEqual(
          member.defines.map((name) => `weak ${name}`).sort(),
        );
      });
    },
  );

  it("defines no name twice", () => {
    expect(names).toEqual([...new Set(names)]);
  });

  it("assembles a member once", () => {
    expect(runtimeLibrary(dialect)[0].load()).toBe(library[0].load());
  });

  it("is legal when all of it is linked", () => {
    const { executable } = build(`${main}.data\n.dword ${names}`, dialect);
    expect(validate(new Image(executable))).toEqual([]);
  });

  it("links only the members that a program needs", () => {
    const always = ["program.s", "runtime/exit.s", "runtime/start.s"];
    expect(filesOf(build(main, dialect))).toEqual(always);
    expect(filesOf(build(`${main}.data\n.dword puts`, dialect))).toEqual(
      [
        ...always,
        "runtime/errno.s",
        "runtime/strlen.s",
        "runtime/write.s",
      ].sort(),
    );
  });

  it("lets a program define any one name and use all the others", () => {
    for (const name of names) {
      const { executable } = build(
        `.globl ${name}\n${name}:\n${main}.data\n.dword ${names}`,
        dialect,
      );
      const addressOf = (wanted) =>
        executable.symbols.find((symbol) => symbol.name === wanted).value;
      expect(addressOf(name), name).toBe(addressOf("main"));
    }
  });

  it("traces code back to its source line", () => {
    const { object, locate } = library
      .find(({ defines }) => defines.includes("memset"))
      .load();
    const code = object.sections.find(({ name }) => name === ".text");
    const line =
      memset.split("\n").findIndex((text) => text.includes("BSTART")) + 1;
    expect(locate(code, 0)).toMatchObject({ file: "runtime/memset.s", line });
  });
});
