/**
 * Operands that make rounding hard. Random bits seldom tie, cancel or land on the
 * edge of a range, so most fractions are runs of ones and zeros, and most exponents
 * are chosen for what they will make of the result.
 */
import { isFloat } from "./types.ts";

/** Now and then with junk above their width, which must not matter. */
export function operandsFor(random, variant) {
  const { from, arity } = variant;
  const operands = isFloat(from)
    ? exponentsFor(random, variant).map((at) => floatNear(random, from, at))
    : [integer(random, from)];
  if (random.oneIn(8)) operands[1] = neighbour(random, from, operands[0]);

  const junk = random.oneIn(4) ? random.unsigned(64) << BigInt(from.bits) : 0n;
  return [0, 1, 2].map((at) => (at < arity ? operands[at] | junk : 0n));
}

function exponentsFor(random, { mnemonic, from, to }) {
  const near = (exponent, reach) =>
    exponent - reach + random.below(2 * reach + 1);
  const any = () => near(0, from.bias);
  if (!isFloat(to))
    return [random.pick([near(0, 2), near(to.bits - 1, 1), any()])];

  const result = random.pick([
    near(0, to.bias),
    near(0, 2),
    near(to.bias, 1),
    near(-to.bias, 1),
    near(-to.bias, to.fractionBits + 2),
  ]);
  const other = random.oneIn(2) ? any() : near(0, 2);
  const alike = near(result, random.pick([1, to.fractionBits + 3]));

  if (mnemonic === "fexp") {
    const limit = Math.floor(Math.log2(from.bias * Math.LN2));
    return [
      random.pick([limit, near(0, limit), near(-from.fractionBits, 3), other]),
    ];
  }
  if (mnemonic === "fdiv") return [result + other, other];
  if (/^f(mul|n?madd|n?msub)$/.test(mnemonic))
    return [result - other, other, random.oneIn(4) ? any() : alike];
  return [result, random.oneIn(4) ? other : alike];
}

/** An exponent below the format's range gives a subnormal number, and one above it the greatest. */
function floatNear(random, type, exponent) {
  const { fractionBits, bias, infinity, nan } = type;
  const sign = random.oneIn(2) ? type.sign : 0n;
  const one = 1n << BigInt(fractionBits);
  if (random.oneIn(8)) {
    const numbers = [0n, 0n, 1n, one - 1n, one, BigInt(bias) * one];
    const beyond = [infinity, infinity, infinity + 1n, nan, type.sign - 1n];
    return sign | random.pick([...numbers, infinity - 1n, ...beyond]);
  }

  const field = Math.min(exponent + bias, 2 * bias);
  const significand = one | digits(random, fractionBits);
  return field > 0
    ? sign | (BigInt(field - 1) * one + significand)
    : sign | (significand >> BigInt(1 - field));
}

function digits(random, count) {
  if (random.oneIn(3)) return random.unsigned(count);

  const ones = () => (1n << BigInt(random.below(count + 1))) - 1n;
  const all = (1n << BigInt(count)) - 1n;
  return ones() ^ random.pick([0n, all, ones(), all ^ 1n, ones() ^ ones()]);
}

function integer(random, { bits }) {
  const magnitude = digits(random, 1 + random.below(bits));
  return BigInt.asUintN(bits, random.oneIn(2) ? magnitude : -magnitude);
}

/** Equal, opposite, or a last place away from one of those. */
function neighbour(random, { bits, sign = 0n }, a) {
  const twin = random.oneIn(2) ? a : a ^ sign;
  return BigInt.asUintN(bits, twin + BigInt(random.below(3) - 1));
}
