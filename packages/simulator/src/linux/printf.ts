/** C's printf formatting. Where C leaves a choice, the output is glibc's. */
import { formats, toNumber } from "@linx/numerics";
import { concatenate } from "../state/memory.ts";
import { Trap } from "../state/traps.ts";
import { type FloatStyle, floatDigits } from "./printf-float.ts";

export interface PrintfArguments {
  /** The next argument's raw bits: 4 bytes for int and narrower, otherwise 8. */
  next(size: 4 | 8): bigint;
  /** The bytes at an address, up to a NUL or the limit, which may be Infinity. */
  string(address: bigint, limit: number): Uint8Array;
}

/** For a format that cannot be printed. The message quotes the conversion at fault. */
function badFormat(message: string): Trap {
  return new Trap("host-call", `printf: ${message}`);
}

interface Conversion {
  readonly text: string;
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
  readonly length: string;
  readonly letter: string;
}

const conversionSyntax =
  /%([-+ #0]*)(\*|\d+)?(?:\.(\*|\d*))?(hh|ll|[hljztL])?(.?)/gs;
const fieldLimit = 2 ** 20;
const textLimit = 2 ** 28;
const integerBits: Record<string, number> = { hh: 8, h: 16, "": 32 };

// One character a byte, so that an index into the text is an index into the format.
const decoder = new TextDecoder("latin1");
const encoder = new TextEncoder();

/** Formats the arguments. The format comes without its terminating NUL. */
export function formatC(format: Uint8Array, args: PrintfArguments): Uint8Array {
  const pieces: Uint8Array[] = [];
  let position = 0;
  let length = 0;

  for (const match of decoder.decode(format).matchAll(conversionSyntax)) {
    const conversion = readConversion(match, args);
    const field = convert(conversion, args);
    length += field.length;
    if (length > textLimit)
      throw badFormat(
        `the text of one call is over the limit of ${textLimit} bytes`,
      );

    pieces.push(format.subarray(position, match.index), field);
    position = match.index + match[0].length;
  }

  return concatenate([...pieces, format.subarray(position)]);
}

function readConversion(
  match: RegExpExecArray,
  args: PrintfArguments,
): Conversion {
  const [text, flags = "", widthText, precisionText, length = "", letter = ""] =
    match;
  const read = (field: string): number =>
    Number(field === "*" ? BigInt.asIntN(32, args.next(4)) : field);

  const width = read(widthText ?? "0");
  const precision = read(precisionText ?? "-1");
  if (Math.max(Math.abs(width), precision) > fieldLimit) {
    throw badFormat(
      `the width or precision of \`${text}\` is over the limit of ${fieldLimit}`,
    );
  }

  return {
    text,
    flags: width < 0 ? `${flags}-` : flags,
    width: Math.abs(width),
    precision: precision < 0 ? undefined : precision,
    length,
    letter,
  };
}

function convert(conversion: Conversion, args: PrintfArguments): Uint8Array {
  const { text, length, letter } = conversion;
  const style = letter.toLowerCase();

  if (letter === "")
    throw badFormat(`the format ends inside the conversion \`${text}\``);
  if (letter === "%") return encoder.encode("%");
  if ("diuoxX".includes(letter)) return integer(conversion, args);
  if (style === "f" || style === "e" || style === "g" || style === "a") {
    return float(conversion, style, args.next(8));
  }

  // With a length these would be the wide forms, %lc and %ls.
  switch (length + letter) {
    case "c":
      return justify(conversion, Uint8Array.of(Number(args.next(4) & 0xffn)));
    case "s":
      return justify(conversion, string(conversion, args));
    case "p":
      return pointer(conversion, args.next(8));
    default:
      throw badFormat(`the conversion \`${text}\` is not supported`);
  }
}

function integer(conversion: Conversion, args: PrintfArguments): Uint8Array {
  const { flags, precision, length, letter } = conversion;
  const bits = integerBits[length] ?? 64;
  const raw = args.next(bits === 64 ? 8 : 4);
  const zeroFills = precision === undefined;

  if (letter === "d" || letter === "i") {
    const value = BigInt.asIntN(bits, raw);
    const digits = integerDigits(value < 0n ? -value : value, 10, precision);
    return number(conversion, sign(flags, value < 0n), digits, zeroFills);
  }

  const value = BigInt.asUintN(bits, raw);
  const radix = letter === "u" ? 10 : letter === "o" ? 8 : 16;
  const digits = integerDigits(value, radix, precision);

  let prefix = "";
  if (flags.includes("#")) {
    if (radix === 8 && !digits.startsWith("0")) prefix = "0";
    if (radix === 16 && value !== 0n) prefix = "0x";
  }

  return number(conversion, prefix, digits, zeroFills);
}

function pointer(conversion: Conversion, address: bigint): Uint8Array {
  const { flags, precision } = conversion;
  const digits = address.toString(16).padStart(precision ?? 0, "0");
  const prefix = `${sign(flags, false)}0x`;

  return number(conversion, prefix, digits, precision === undefined);
}

function integerDigits(value: bigint, radix: number, precision = 1): string {
  return (value === 0n ? "" : value.toString(radix)).padStart(precision, "0");
}

function float(
  conversion: Conversion,
  style: FloatStyle,
  bits: bigint,
): Uint8Array {
  const { flags, precision } = conversion;
  const prefix = sign(flags, BigInt.asIntN(64, bits) < 0n);

  const value = toNumber(formats.fp64, bits);
  if (!Number.isFinite(value)) {
    const word = Number.isNaN(value) ? "nan" : "inf";
    return number(conversion, prefix, word, false);
  }

  const digits = floatDigits(bits, style, precision, flags.includes("#"));
  const base = style === "a" ? "0x" : "";
  return number(conversion, prefix + base, digits, true);
}

function string(conversion: Conversion, args: PrintfArguments): Uint8Array {
  const limit = conversion.precision ?? Infinity;
  const address = args.next(8);
  if (address !== 0n) return args.string(address, limit);

  const placeholder = "(null)";
  return encoder.encode(limit < placeholder.length ? "" : placeholder);
}

function sign(flags: string, negative: boolean): string {
  if (negative) return "-";
  if (flags.includes("+")) return "+";
  return flags.includes(" ") ? " " : "";
}

/** Lays out a number, with any zeros between its prefix and its digits. */
function number(
  conversion: Conversion,
  prefix: string,
  digits: string,
  zeroFills: boolean,
): Uint8Array {
  const { flags, width, letter } = conversion;
  const fills = zeroFills && flags.includes("0") && !flags.includes("-");
  const text = prefix + digits.padStart(fills ? width - prefix.length : 0, "0");
  const cased = letter === letter.toUpperCase() ? text.toUpperCase() : text;

  return justify(conversion, encoder.encode(cased));
}

function justify({ flags, width }: Conversion, bytes: Uint8Array): Uint8Array {
  const spaces = encoder.encode(" ".repeat(Math.max(width - bytes.length, 0)));
  return concatenate(flags.includes("-") ? [bytes, spaces] : [spaces, bytes]);
}
