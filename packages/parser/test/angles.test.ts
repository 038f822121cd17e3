import { expect, test } from "vitest";
import { read } from "./outline.ts";

test.each([
  ["x b, <LB0:64, VS8>, T#1", "x{b | <LB0: 64 | VS8> | T#1}"],
  ["x b <M: 4 N: a0+2> T#1", "x{b | <M: 4 | N: (a0 + 2)> | T#1}"],
  ["x b <VS8> [a0]", "x{b | <VS8> | [a0]}"],
  ["x b<VS8, DR>->D", "x{b | <VS8 | DR> | to D}"],
  ["x b+4 <>", "x{(b + 4) | <>}"],
  ["x <K:n>>1, M:(n>1)>", "x{<K: (n >> 1) | M: (n > 1)>}"],
  ["x ->T<1KB>, S<2KB> U<zero>", 'x{to T of "1KB" | S of "2KB" | U of "zero"}'],
  ["x T<1KB>", 'x{T of "1KB"}'],
  ["x [a0], ->[a1, a2], D", "x{[a0] | to [a1 | a2] | D}"],
])("angle brackets in %s", (text, expected) => {
  expect(read(text)).toBe(expected);
});

test.each([
  ["x a < b, ->t", "x{(a < b) | to t}"],
  ["x a < b, ->t<1KB>", 'x{(a < b) | to t of "1KB"}'],
  ["x a > b, c < d", "x{(a > b) | (c < d)}"],
  ["x (a < b), (c > d)", "x{(a < b) | (c > d)}"],
  ["x a < (b > c)", "x{(a < (b > c))}"],
  ["x ->t; y a < b", "x{to t}; y{(a < b)}"],
  [".word a < b, c > d", ".word{(a < b) | (c > d)}"],
])("comparisons in %s", (text, expected) => {
  expect(read(text)).toBe(expected);
});
