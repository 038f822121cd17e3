/** CUBE: the twelve products, which write ACC, and the move out of it. */
import {
  accumulatorTypes,
  allTypes,
  type DataType,
  dataTypes,
  isInteger,
  isUnsigned,
  typesNamed,
} from "./data-types.ts";
import type { SourceRole } from "./operands.ts";
import type { ProductWork, TileOperation } from "./operation.ts";

const wide = "FP64 FP32 TF32 HF32 FP16 BF16 S64 S32 S16 U64 U32 U16";
const narrow = "E4M3 E5M2 E2M1x2 E1M2x2 S8 U8 S4x2 U4x2";

interface Family {
  readonly name: string;
  /** That of the plain product. `.BIAS` has this plus 1, and `.ACC` this plus 2. */
  readonly selector: number;
  readonly summary: string;
  readonly isVector: boolean;
  readonly isScaled: boolean;
  readonly types: readonly DataType[];
  readonly secondTypes?: TileOperation["secondTypes"];
}

// biome-ignore format: a table
const families: readonly Family[] = [
  {
    name: "TMATMUL", selector: 0, summary: "Multiply two matrices", isVector: false, isScaled: false,
    types: typesNamed(`${wide} ${narrow} E3M2 E2M3`),
  },
  {
    name: "TGEMV", selector: 16, summary: "Multiply a row by a matrix", isVector: true, isScaled: false,
    types: typesNamed(`${wide} ${narrow} HiF8 HiF4x2`),
  },
  {
    name: "TMATMULMX", selector: 4, summary: "Scale and multiply two matrices", isVector: false, isScaled: true,
    types: typesNamed("FP16 BF16 E4M3 E5M2 E2M1x2 E1M2x2 HiF4x2 S4x2 U4x2"),
  },
  {
    name: "TGEMVMX", selector: 20, summary: "Scale and multiply a row and a matrix", isVector: true, isScaled: true,
    types: typesNamed("FP16 BF16 E4M3 E5M2 E2M1x2 E1M2x2"),
    secondTypes: ({ bits }) => typesNamed(`E2M1x2 E1M2x2 ${bits === 8 ? "E4M3 E5M2" : ""}`),
  },
];

const suffixes = ["", ".BIAS", ".ACC"] as const;

function product(
  { name, selector, summary, isVector, isScaled, types, secondTypes }: Family,
  suffix: (typeof suffixes)[number],
): TileOperation {
  const factors: SourceRole[] = isScaled
    ? ["left matrix", "left scales", "right matrix", "right scales"]
    : ["left matrix", "right matrix"];
  const alike = (first: DataType): DataType[] =>
    types.filter((type) => isScaled || isInteger(type) === isInteger(first));

  // In the manual, TMATMULMX.BIAS starts each sum from the bias. The other three `.BIAS` products add it last.
  const variants: Record<typeof suffix, [string, ProductWork["start"]]> = {
    "": ["into ACC", "zero"],
    ".BIAS": ["and add a row", isScaled && !isVector ? "bias" : "zero"],
    ".ACC": ["and add to ACC", "accumulator"],
  };
  const [ending, start] = variants[suffix];
  const code = selector + suffixes.indexOf(suffix);

  return {
    name: name + suffix,
    summary: `${summary}, ${ending}`,
    engine: "CUBE",
    selectors: { manual: code, catalog: code },
    types,
    secondTypes: secondTypes ?? alike,
    attributes: ["type"],
    bounds: ["M", "N", "K"],
    sources: suffix === ".BIAS" ? [...factors, "bias"] : factors,
    outputs: { least: 1, most: 1, isAccumulator: true },
    registers: [],
    work: { kind: "product", isVector, isScaled, start },
  };
}

export const products: readonly TileOperation[] = [
  ...families.flatMap((family) =>
    suffixes.map((suffix) => product(family, suffix)),
  ),
  {
    name: "ACCCVT",
    summary: "Scale and convert ACC into a tile, and perhaps its row maxima",
    engine: "CUBE",
    selectors: { manual: 8, catalog: 8 },
    types: accumulatorTypes,
    secondTypes: () => allTypes,
    attributes: ["layout", "canon", "type", "padding", "rounding", "saturate"],
    layouts: ["NORM", "NZ2ND", "NZ2DN", "NZ2ZZ", "NZ2ZN", "NZ2NN"],
    bounds: ["rows", "columns"],
    sources: [],
    outputs: { least: 1, most: 2 },
    registers: ["scale"],
    work: { kind: "drain" },
  },
];

/** The layout changes with which ACCCVT may have its second output. */
export const rowMaximaLayouts = ["NZ2ND", "NZ2DN"];

/** Both factors are converted to this before they are multiplied. */
export function productType(
  { work }: TileOperation,
  left: DataType,
  right: DataType,
): DataType {
  const isScaled = work.kind === "product" && work.isScaled;
  if (isScaled || !isInteger(left)) return dataTypes.FP32;
  return isUnsigned(left) && isUnsigned(right) ? dataTypes.U32 : dataTypes.S32;
}

/** In an MX product, a side of 16-bit elements has no scales. */
export function hasScales({ bits }: DataType): boolean {
  return bits < 16;
}

/** In an MX product with an 8-bit side, K is a multiple of this. */
export const scaledDepthUnit = 64;

/** Why an MX product of this type has no defined result, if it has none. */
export function undefinedScales(type: DataType): string | undefined {
  return type === dataTypes.HiF4x2
    ? "the manual leaves the scales of HiF4x2 undefined: it gives neither the bias of E6M2 nor the order of the bits"
    : undefined;
}
