/**
 * Checks the types of a caller's options at run time, since JavaScript does not, and drops
 * any that the function does not document. Ranges are checked where a value is used.
 */

import type { Diagnostic } from "@linx/diagnostics";
import { fileError } from "./file-error.ts";
import type {
  AssembleOptions,
  CheckOptions,
  DisassembleOptions,
  LinkOptions,
  RunOptions,
} from "./options.ts";

interface OptionType {
  /** Follows "must be". */
  readonly name: string;
  readonly has: (value: unknown) => boolean;
  readonly isRequired?: boolean;
}

export type Schema<Options> = Readonly<Record<keyof Options, OptionType>>;

function ofType(type: string, name = `a ${type}`): OptionType {
  return { name, has: (value) => typeof value === type };
}

function listOf({ has }: OptionType, name: string): OptionType {
  return { name, has: (value) => Array.isArray(value) && value.every(has) };
}

function recordOf({ has }: OptionType, name: string): OptionType {
  return {
    name,
    has: (value) => isObject(value) && Object.values(value).every(has),
  };
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** By name, because a test runner's arrays may come from another realm. */
function isTextOrBytes(value: unknown): boolean {
  return (
    typeof value === "string" ||
    Object(value)[Symbol.toStringTag] === "Uint8Array"
  );
}

const anything: OptionType = { name: "anything", has: () => true };
const flag = anything;
const text = ofType("string");
const number = ofType("number");
const callback = ofType("function");
const texts = listOf(text, "a list of strings");
const data = recordOf(anything, "an object with data for each place");

const integer: OptionType = {
  name: "an integer",
  has: (value) => typeof value === "bigint" || Number.isInteger(value),
};

const file: OptionType = {
  name: "{ name, contents }, with a string or a Uint8Array for the contents",
  has: (value) =>
    isObject(value) && text.has(value.name) && isTextOrBytes(value.contents),
  isRequired: true,
};
const someFiles = listOf(file, `a list of ${file.name}`);
const files = { ...someFiles, isRequired: true };

const building = {
  dialect: text,
  symbols: recordOf(integer, "an object with an integer for each symbol"),
  include: callback,
  onPrint: callback,
  compress: flag,
  debugInfo: flag,
  allow: texts,
  strict: flag,
};

const linking = {
  ...building,
  files,
  check: flag,
  entry: text,
  runtime: flag,
  scripts: someFiles,
  gcSections: flag,
  onUnused: callback,
  keep: texts,
  fold: flag,
};

export const assembleSchema: Schema<AssembleOptions> = {
  ...building,
  file,
  check: flag,
  listing: flag,
};

export const checkSchema: Schema<CheckOptions> = { ...building, files };

export const linkSchema: Schema<LinkOptions> = {
  ...linking,
  outputFormat: text,
  strip: flag,
  map: flag,
};

export const disassembleSchema: Schema<DisassembleOptions> = {
  file,
  show: texts,
  include: callback,
};

export const runSchema: Schema<RunOptions> = {
  ...linking,
  call: text,
  arguments: listOf(anything, "a list"),
  load: data,
  set: data,
  expect: data,
  rtol: number,
  atol: number,
  save: recordOf(
    { name: "a layout", has: isObject },
    "an object with a layout for each place, such as {} or { type, shape }",
  ),
  engine: text,
  lanes: number,
  schedule: text,
  sanitize: flag,
  sanitizeScalarOverlap: flag,
  bareMetal: flag,
  maxBlocks: number,
  stdin: {
    name: "a string, a Uint8Array or a function",
    has: (value) => isTextOrBytes(value) || callback.has(value),
  },
  memory: number,
  onOutput: callback,
  onDiagnostic: callback,
  onTrace: callback,
  traceLevel: text,
  stats: flag,
  profile: flag,
  onProgress: callback,
};

/** `options` is usable only if there are no diagnostics. `null` counts as absent. */
export function accept<Options>(
  given: Options,
  schema: Schema<Options>,
): { options: Options; diagnostics: Diagnostic[] } {
  const options: Record<string, unknown> = {};
  const diagnostics: Diagnostic[] = [];

  for (const [key, type] of Object.entries<OptionType>(schema)) {
    const value = Object(given)[key] ?? undefined;
    if (value === undefined && !type.isRequired) continue;

    if (type.has(value)) options[key] = value;
    else
      diagnostics.push(fileError("option", `\`${key}\` must be ${type.name}`));
  }
  return { options: options as Options, diagnostics };
}
