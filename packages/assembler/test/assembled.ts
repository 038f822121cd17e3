import { SourceFile } from "@linx/diagnostics";
import { dialects } from "@linx/isa";
import { expect } from "vitest";
import { assemble } from "../src/index.ts";

export function run(text, options = {}) {
  return assemble(new SourceFile("test.s", text), options);
}

export function objectOf(text, options) {
  const { object, diagnostics } = run(text, options);
  expect(diagnostics).toEqual([]);
  return object;
}

export function sectionOf(text, name = ".text", options = {}) {
  return objectOf(text, options).sections.find((each) => each.name === name);
}

export function hexOf(text, name = ".text", options = {}) {
  return Buffer.from(sectionOf(text, name, options).bytes).toString("hex");
}

/** A label with no name is shown by its offset. */
export function relocationsOf(text, name = ".text", dialect = "manual") {
  const types = dialects[dialect].relocations;
  return sectionOf(text, name, { dialect }).relocations.map(
    ({ offset, type, symbol, addend }) =>
      `${offset} ${types.nameOf(type).replace(/^R_.*?_/, "")} ${symbol ? symbol.name || `@${symbol.value}` : "-"} ${addend}`,
  );
}

export function symbolsOf(text, options = {}) {
  return objectOf(text, options).symbols.map(
    ({ name, binding, section, value }) =>
      `${name} ${binding} ${section.name ?? section} ${value}`,
  );
}

/** For an offset in the first section, the part of the source that made it. */
export function sourceFinder(text) {
  const { object, locate } = run(text);
  return (offset) => {
    const { excerpt, column, length } =
      locate(object.sections[0], offset) ?? {};
    return excerpt?.slice(column - 1, column - 1 + length);
  };
}

/** Expects one error, at the text between « and ». */
export function expectError(marked, code, message) {
  const { object, diagnostics } = run(marked.replace(/[«»]/g, ""));
  const lines = marked.slice(0, marked.indexOf("«")).split("\n");
  const location = {
    line: lines.length,
    column: lines.at(-1).length + 1,
    length: marked.indexOf("»") - marked.indexOf("«") - 1,
  };

  expect(diagnostics).toMatchObject([
    { code, message: expect.stringContaining(message) },
  ]);
  expect(diagnostics[0].labels[0].location).toMatchObject(location);
  expect(object).toBeUndefined();
}
