import { describe, expect, test } from "vitest";
import { link } from "../src/index.ts";
import {
  common,
  data,
  failure,
  global,
  input,
  linked,
  local,
  locations,
  relocate,
  section,
  start,
  text,
  weak,
} from "./objects.ts";

/** A file that holds a pointer to each symbol. */
function user(name, ...symbols) {
  const table = data(8 * symbols.length);
  for (const [index, symbol] of symbols.entries())
    relocate(table, 8 * index, 5, symbol);
  return input(name, [table]);
}

const only = (symbol, name = "x.o") => input(name, [], [symbol]);
const strongly = (value) => global("x", "absolute", value);
const weakly = (value) => weak("x", "absolute", value);

describe("of several definitions", () => {
  test.each([
    ["strong beats an earlier weak", [weakly(1), strongly(2)], 2n],
    ["strong beats a later weak", [strongly(2), weakly(1)], 2n],
    ["the first weak wins", [weakly(1), weakly(3)], 1n],
    ["strong beats an earlier common", [common("x", 8, 8), strongly(2)], 2n],
    ["strong beats a later common", [strongly(2), common("x", 8, 8)], 2n],
    [
      "common beats an earlier weak",
      [weakly(1), common("x", 8, 8)],
      0x4000_1008n,
    ],
    [
      "common beats a later weak",
      [common("x", 8, 8), weakly(64)],
      0x4000_1008n,
    ],
  ])("%s", (_, symbols, expected) => {
    const { read, placements } = linked([
      user("a.o", global("x")),
      ...symbols.map((symbol) => only(symbol)),
    ]);
    expect(read(placements[0].address, 8)).toBe(expected);
  });

  test("a file's own weak definition yields too", () => {
    const { read, placements } = linked([
      user("a.o", weakly(1)),
      only(strongly(2)),
    ]);
    expect(read(placements[0].address, 8)).toBe(2n);
  });

  test("commons take the largest size and the largest alignment", () => {
    const commons = [
      common("pad", 1, 1),
      common("x", 4, 64),
      common("x", 100, 4),
      common("x", 8, 8),
      common("y", 1, 1),
    ];
    const { symbol, value } = linked(commons.map((symbol) => only(symbol)));
    expect(symbol("x")).toMatchObject({
      size: 100,
      section: { name: ".bss", type: "nobits" },
    });
    expect(value("x") - value("pad")).toBe(64);
    expect(value("y") - value("x")).toBe(100);
  });

  test("two strong ones are an error that names both files", () => {
    const problem = failure([
      start(),
      only(strongly(1), "a.o"),
      only(strongly(1), "b.o"),
    ]);
    expect(problem).toMatchObject({
      code: "duplicate-symbol",
      message: "`x` is defined in both a.o and b.o",
    });
    expect(locations(problem).map(({ file }) => file)).toEqual(["b.o", "a.o"]);
  });

  test("locals of one name stay apart", () => {
    const { read, placements } = linked([
      user("a.o", local("x", "absolute", 1)),
      user("b.o", local("x", "absolute", 2)),
      only(strongly(3)),
    ]);
    expect(placements.map(({ address }) => read(address, 8))).toEqual([1n, 2n]);
  });
});

describe("a COMDAT group", () => {
  function copy(name, fill) {
    const code = section(".text.f", "ax", [fill, fill], { group: "f" });
    const f = global("f", code);
    const pointer = relocate(data(8), 0, 5, f);
    return {
      code,
      pointer,
      input: input(name, [code, pointer], [local(`in ${name}`, code)]),
    };
  }

  test("is kept from the first file, and serves the others", () => {
    const [a, b] = [copy("a.o", 1), copy("b.o", 2)];
    relocate(b.code, 0, 8, global("needed only by the second copy"));
    const { read, addressOf, placements, symbol } = linked(
      [start(), a.input, b.input],
      { partial: false },
    );

    expect(placements.some(({ section }) => section === b.code)).toBe(false);
    expect(read(addressOf(b.pointer), 8)).toBe(BigInt(addressOf(a.code)));
    expect(symbol("in a.o")).toBeDefined();
    expect(symbol("in b.o")).toBeUndefined();
  });

  test.each([local, global])(
    "cannot be entered once it is discarded",
    (bind) => {
      const [a, b] = [copy("a.o", 1), copy("b.o", 2)];
      relocate(b.pointer, 0, 5, bind("inner", b.code));
      const { code, message } = failure([start(), a.input, b.input]);
      expect(code).toBe("relocation");
      expect(message).toMatch(/`inner`.*discarded.*`f`/);
    },
  );
});

describe("a library", () => {
  function library(members) {
    const loaded = [];
    const list = Object.entries(members).map(
      ([name, [defines, needs = []]]) => ({
        defines,
        load() {
          loaded.push(name);
          const code = text(2);
          return input(
            name,
            [code],
            [
              ...defines.map((one) => global(one, code)),
              ...needs.map((one) => global(one)),
            ],
          );
        },
      }),
    );
    return { loaded, options: { library: list, partial: false } };
  }

  test("gives the entry point and what that needs, in any order and through cycles", () => {
    const { loaded, options } = library({
      write: [["write", "flush"], ["puts"]],
      unused: [["abort"]],
      puts: [["puts"], ["write", "flush"]],
      crt: [["_start"], ["puts"]],
      second: [["puts"]],
    });
    const { executable, value } = linked([input("a.o", [text(2)])], options);
    expect(loaded).toEqual(["crt", "puts", "write"]);
    expect(executable.entry).toBe(value("_start"));
  });

  test("is not searched for weak references, or for what any input defines", () => {
    const { loaded, options } = library({
      a: [["a"]],
      b: [["b"]],
      c: [["c"]],
    });
    const definer = input(
      "b.o",
      [],
      [global("b", "absolute"), weak("c", "absolute")],
    );
    linked(
      [start(), user("a.o", weak("a"), global("b"), global("c")), definer],
      options,
    );
    expect(loaded).toEqual([]);
  });

  test("loads a member once, even if it does not keep its promise", () => {
    let loads = 0;
    const load = () => input(`member ${++loads}`, []);
    link([start(), user("a.o", global("x"), global("y"))], {
      library: [{ defines: ["x", "y"], load }],
    });
    expect(loads).toBe(1);
  });

  test("must be of the inputs' dialect", () => {
    const member = {
      defines: ["x"],
      load: () => input("lib.o", [], [strongly(1)], "llvm"),
    };
    expect(
      failure([start(), user("a.o", global("x"))], { library: [member] }).code,
    ).toBe("dialect");
  });
});

describe("an undefined symbol", () => {
  test("is one error, which names the files and places", () => {
    const { diagnostics } = link([
      start(),
      user("a.o", global("x"), global("y")),
      user("b.o", global("x")),
    ]);
    expect(diagnostics.map(({ code, message }) => [code, message])).toEqual([
      ["undefined-symbol", "undefined symbol `x`, referred to by a.o, b.o"],
      ["undefined-symbol", "undefined symbol `y`, referred to by a.o"],
    ]);
    expect(locations(diagnostics[1])).toEqual([
      { file: "a.o", symbol: ".data+0x8" },
    ]);
  });

  test("with many users lists a few, and counts the rest", () => {
    const users = Array.from({ length: 40 }, (_, index) =>
      user(`${index}.o`, global("x")),
    );
    const { message, labels, notes } = failure([start(), ...users]);
    expect(message).toContain("0.o, 1.o, 2.o, 3.o, 4.o and 35 more");
    expect(labels).toHaveLength(3);
    expect(notes[0]).toContain("40 references");
  });

  test("that another file keeps local earns a hint", () => {
    const { help } = failure([
      start(),
      user("a.o", global("x")),
      only(local("x", "absolute"), "b.o"),
    ]);
    expect(help).toMatch(/b\.o .*`\.globl x`/);
  });

  test("is no error if no relocation uses it", () => {
    expect(link([start(), only(global("x"))]).diagnostics).toEqual([]);
  });

  test("in a partial link leaves its relocations unapplied and listed", () => {
    const { unresolved, placements, symbol, read, executable } = linked([
      user("a.o", strongly(5), global("y")),
    ]);
    const { address } = placements[0];
    expect(unresolved).toEqual(new Set([address + 8]));
    expect(read(address, 16)).toBe(5n);
    expect(symbol("y").section).toBe("undefined");
    expect(executable.entry).toBe(0);
  });
});

describe("the entry point", () => {
  test("may be named", () => {
    const code = text(8);
    const { executable } = link(
      [input("a.o", [code], [global("go", code, 6)])],
      { entry: "go" },
    );
    expect(executable.entry).toBe(0x4000_1006);
  });

  test("must be global", () => {
    const code = text(2);
    const {
      code: name,
      message,
      help,
    } = failure([input("a.o", [code], [local("_start", code)])]);
    expect([name, message]).toEqual([
      "undefined-symbol",
      "the entry point `_start` is not defined",
    ]);
    expect(help).toContain(".globl _start");
  });

  test("must be in code", () => {
    const words = data(8);
    expect(
      failure([input("a.o", [words], [global("_start", words)])]).code,
    ).toBe("entry");
  });
});

describe("the symbol table", () => {
  const listed = ({ executable }) =>
    executable.symbols.map(({ name, binding, value }) => [
      name,
      binding,
      Number(value) - 0x4000_1000,
    ]);

  test("keeps labels and bindings, and drops section and file symbols", () => {
    const code = text(8);
    const comment = section(".comment", "", 1);
    const symbols = [
      local("a.s", "absolute", 0, { type: "file" }),
      local("", code, 0, { type: "section" }),
      local("remark", comment),
      local("loop", code, 2),
      global("f", code, 4, { visibility: "hidden" }),
      weak("g", code, 6),
    ];
    const result = linked([input("a.o", [code, comment], symbols)]);
    expect(listed(result)).toEqual([
      ["loop", "local", 2],
      ["f", "global", 4],
      ["g", "weak", 6],
    ]);
    expect(result.symbol("f").section).toBe(result.executable.sections[0]);
  });

  test("keeps mapping symbols, and ends data that would run into the next file", () => {
    const [a, b] = [text(5), text(8)];
    const result = linked([
      input("a.o", [a], [local("$d", a, 2)]),
      input("b.o", [b], [local("$d", b, 2), local("$x", b, 4)]),
    ]);
    expect(listed(result)).toEqual([
      ["$d", "local", 2],
      ["$x", "local", 6],
      ["$d", "local", 10],
      ["$x", "local", 12],
    ]);
  });
});

test("inputs of two dialects are an error that names one file of each", () => {
  const { code, message } = failure([
    start(),
    input("b.o", []),
    input("c.o", [], [], "llvm"),
    input("d.o", [], [], "llvm"),
  ]);
  expect(code).toBe("dialect");
  expect(message).toContain("start.o is `manual` and c.o is `llvm`");
});

test("no inputs are an error", () => {
  expect(failure([]).code).toBe("no-input");
});

test("`__start_NAME` and `__stop_NAME` enclose a section, and keep it", () => {
  const tables = [3, 5].map((size) => section("table", "a", size));
  const bounds = [global("__start_table"), global("__stop_table")];
  const { value, addressOf } = linked([input("a.o", tables, bounds)], {
    gcSections: true,
  });
  expect(value("__start_table")).toBe(addressOf(tables[0]));
  expect(value("__stop_table")).toBe(addressOf(tables[0]) + 8);
});

test("a symbol of the options overrules a file's", () => {
  const home = data(1);
  const symbols = new Map([["x", 0x1234n]]);
  const { value } = linked([input("a.o", [home], [global("x", home)])], {
    symbols,
  });
  expect(value("x")).toBe(0x1234);
});
