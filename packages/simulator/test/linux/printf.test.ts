import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { formatC } from "../../src/linux/printf.ts";
import { Trap } from "../../src/state/traps.ts";

const bytes = (text) => Buffer.from(text, "latin1");
const bitsOf = (x) => new BigUint64Array(Float64Array.of(x).buffer)[0];

/** Passes a bigint as an integer, a number as a double and a string by address. */
function printf(format, ...values) {
  let current = "";

  const output = formatC(bytes(format), {
    next(size) {
      current = values.shift();
      if (typeof current === "string") return 0x1000n;
      if (typeof current === "number") return bitsOf(current);
      return BigInt.asUintN(8 * size, current);
    },
    string: (_, limit) => bytes(current.slice(0, limit)),
  });

  expect(values).toEqual([]);
  return Buffer.from(output).toString("latin1");
}

// The expected texts follow C17 §7.21.6.1, and glibc where that leaves a choice.
describe("printf", () => {
  it.each([
    ["%d|%i|%u", [-1n, 7n, -1n], "-1|7|4294967295"],
    ["%hhd|%hhu|%hd|%hx", [0x180n, -1n, 0x18000n, -1n], "-128|255|-32768|ffff"],
    ["%ld", [-(2n ** 63n)], "-9223372036854775808"],
    ["%llu", [-1n], "18446744073709551615"],
    ["%5d|%-5d|%05d|%-05d", [-4n, -4n, -4n, -4n], "   -4|-4   |-0004|-4   "],
    ["%+d|% d|%+ d|%+u", [1n, 1n, 1n, 1n], "+1| 1|+1|1"],
    ["%.3d|%06.3d|%.0d|%+.d", [5n, 5n, 0n, 0n], "005|   005||+"],
    ["%#x|%#06X|%#x", [255n, 255n, 0n], "0xff|0X00FF|0"],
    ["%o|%#o|%#.3o|%#.0o", [8n, 8n, 8n, 0n], "10|010|010|0"],
    ["%*d|%*d|", [3n, 1n, -3n, 1n], "  1|1  |"],
    ["%.*d|%03.*d", [2n, 1n, -1n, 1n], "01|001"],
    ["%p|%-6p|", [0xbeefn, 1n], "0xbeef|0x1   |"],
    ["%c|%3c|%c|100%%", [65n, 0x142n, 0n], "A|  B|\0|100%"],
    ["%s|%4s|%-4s|%.1s", ["%d", "ab", "ab", "ab"], "%d|  ab|ab  |a"],
    ["%s|%.3s", [0n, 0n], "(null)|"],
    ["%f|%lf|%Lf", [1.5, -0, 2], "1.500000|-0.000000|2.000000"],
    ["%.0f|%.0f|%.0f|%.2f", [0.5, 1.5, 2.5, 0.125], "0|2|2|0.12"],
    ["%.20f", [0.1], "0.10000000000000000555"],
    ["%.0f", [1e23], "99999999999999991611392"],
    ["%#.0f|%+08.2f", [3, 3.125], "3.|+0003.12"],
    ["%e|%.1E|%.0e", [0, 9.99, 25], "0.000000e+00|1.0E+01|2e+01"],
    ["%.3e", [Number.MIN_VALUE], "4.941e-324"],
    ["%g|%g|%g|%G", [1e5, 999999.5, 1e-4, 1e-5], "100000|1e+06|0.0001|1E-05"],
    ["%g|%#g|%.0g", [0, 1.5, 15], "0|1.50000|2e+01"],
    ["%#g", [999999.5], "1.00000e+06"],
    ["%a|%A|%a", [1, 255.5, 0], "0x1p+0|0X1.FFP+7|0x0p+0"],
    ["%.0a|%.1a|%#09a", [1.5, 1.03125, 1], "0x2p+0|0x1.0p+0|0x001.p+0"],
    ["%a", [Number.MIN_VALUE], "0x0.0000000000001p-1022"],
    ["%05f|%+E|%a", [Infinity, Infinity, -Infinity], "  inf|+INF|-inf"],
    ["%g|%F", [0x7ff8n << 48n, 0xfff8n << 48n], "nan|-NAN"],
  ])("formats %s", (format, values, expected) => {
    expect(printf(format, ...values)).toBe(expected);
  });

  it("prints a null pointer in hexadecimal too", () => {
    expect(printf("%p", 0n)).toBe("0x0");
  });

  it("prints enough digits to read any double back", () => {
    const finite = fc.double({ noNaN: true, noDefaultInfinity: true });

    fc.assert(
      fc.property(finite, (x) => {
        expect(Number(printf("%.17g", x))).toBe(x);
        expect(Number(printf("%.1074f", x))).toBe(x);
      }),
      { seed: 1 },
    );
  });

  it("passes other bytes through, and counts widths in bytes", () => {
    expect(printf("\xef\xbb\xbf\x80%3s\xff", "\xc3\xa9")).toBe(
      "\xef\xbb\xbf\x80 \xc3\xa9\xff",
    );
  });

  it("asks for each argument at its promoted size", () => {
    const sizes = [];
    formatC(bytes("%hhd %*.*d %c %ld %zu %jd %td %f %p %s"), {
      next(size) {
        sizes.push(size);
        return 0n;
      },
    });

    expect(sizes).toEqual([4, 4, 4, 4, 4, 8, 8, 8, 8, 8, 8, 8]);
  });

  it("reaches the limit on width and precision", () => {
    expect(printf("%1048576d", 1n)).toHaveLength(2 ** 20);
    expect(printf("%.1048576f", 1)).toHaveLength(2 ** 20 + 2);
    expect(printf("%.1048576g", 0.5)).toBe("0.5");
  });

  it.each([
    ["%n", [], "`%n` is not supported"],
    ["%-4y", [], "`%-4y` is not supported"],
    ["%ls", [], "`%ls` is not supported"],
    ["%1$d", [], "`%1$` is not supported"],
    ["50%", [], "ends inside the conversion `%`"],
    ["%1048577d", [], "`%1048577d` is over the limit"],
    ["%.1048577f", [], "`%.1048577f` is over the limit"],
    ["%*d", [-(2n ** 31n)], "`%*d` is over the limit"],
  ])("refuses %s", (format, values, message) => {
    const attempt = () => printf(format, ...values);

    expect(attempt).toThrow(Trap);
    expect(attempt).toThrow(message);
  });
});
