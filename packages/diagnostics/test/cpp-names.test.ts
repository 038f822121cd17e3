import { describe, expect, it } from "vitest";
import { demangle, isNameOf, renderText, shortenNames } from "../src/index.ts";

// The whole names are those of GNU c++filt, less the return type of a template.
const gemm = "_ZN4blas4gemmINS_4TileIDF16_Li64ELi128EEELb1EEEvPT_PKfm";
const whole =
  "blas::gemm<blas::Tile<_Float16, 64, 128>, true>(blas::Tile<_Float16, 64, 128>*, float const*, unsigned long)";

describe("a C++ name", () => {
  it("is demangled", () => {
    expect(demangle(gemm)).toBe(whole);
  });

  // biome-ignore format: a table
  it.each([
    ["_Z5scalePfi",                           "scale(float*, int)"],
    [`.text.${gemm}+0x1c`,                    ".text.blas::gemm<...>+0x1c"],
    ["_Z9transposePKyPyyyyy",                 "transpose(...)"],
    ["_ZN4TileIyEclEyyyy",                    "Tile<...>::operator()(...)"],
    ["_ZN4TileIyElsEPKS0_",                   "Tile<...>::operator<<(...)"],
    ["_ZN12_GLOBAL__N_13sumEyyy",             "(anonymous namespace)::sum(...)"],
    ["main _Zebra my_Z1fv dir/_Z1fv _Z1fv_x", "main _Zebra my_Z1fv dir/_Z1fv _Z1fv_x"],
  ])("is shortened in %s", (text, short) => {
    expect(shortenNames(text)).toBe(short);
  });

  it("may be given in several ways", () => {
    const given = [
      whole,
      "blas::gemm<...>",
      "blas::gemm",
      "blas::gemm<blas::Tile<_Float16,64,128>,true>",
    ];
    expect(given.filter((name) => isNameOf(gemm, name))).toEqual(given);
    expect(isNameOf(gemm, "blas::gem")).toBe(false);
  });
});

describe("a diagnostic", () => {
  const about = (location) =>
    renderText({
      severity: "error",
      code: "x",
      message: `\`${gemm}\` is wrong`,
      labels: [{ location }],
    });

  it("about a binary has short names, and a caret to fit", () => {
    expect(
      about({ file: "a", symbol: `${gemm}+0x4`, excerpt: `B.TEXT ${gemm}` }),
    ).toBe(
      "error[x]: `blas::gemm<...>` is wrong\n --> a: blas::gemm<...>+0x4\n  | B.TEXT blas::gemm<...>\n  | ^^^^^^^^^^^^^^^^^^^^^^\n",
    );
  });

  it("about source keeps the names that are written there", () => {
    const place = {
      file: "a.s",
      line: 1,
      column: 1,
      length: 1,
      excerpt: `${gemm}:`,
    };
    expect(about(place)).toContain(`\`${gemm}\` is wrong`);
  });
});
