import { expect, it } from "vitest";
import { floatOperation } from "../../src/interpreter/floats.ts";

// log 2 is 1.38629… / 2, and 1 / √2 is 1.41421… / 2.
// biome-ignore format: a table
it.each([
  ["log",   "fp16", "nearestEven", [0x4000n],                    0x398cn],      // 1419.57 / 2048
  ["log",   "tf32", "towardZero",  [0x4000_1fffn],               0x3f31_6000n],
  ["rsqrt", "fp16", "nearestEven", [0x4000n],                    0x39a8n],      // 1448.15 / 2048
  ["rsqrt", "hf32", "up",          [0x4000_0000n],               0x3f35_1000n], // 2896.31 / 4096
  ["fmod",  "fp32", "dynamic",     [0xc0e0_0000n, 0x4040_0000n], 0xbf80_0000n], // −7 and 3 give −1
  ["mod",   "fp32", "dynamic",     [0xc0e0_0000n, 0x4040_0000n], 0x4000_0000n], // −7 and 3 give 2
  ["mod",   "fp16", "down",        [0x8001n, 0x3c00n],           0x3bffn],      // just below 1
  ["abs",   "tf32", "dynamic",     [0xbf80_1fffn],               0x3f80_0000n],
  ["eq",    "hf32", "dynamic",     [0x3f80_0fffn, 0x3f80_0000n], 1n],
])("computes %s in %s, rounding %s", (operator, type, rounding, operands, expected) => {
  expect(floatOperation({ operator, type, rounding }, operands)).toBe(expected);
});
