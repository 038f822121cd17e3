/**
 * Checks the names and types of a caller's options at run time, since JavaScript does not.
 * Ranges are checked where a value is used.
 */

import type { Diagnostic } from "@linx/diagnostics";
import { didYouMean } from "@linx/explain";
import { fileError } from "./file-error.ts";
import type {
  AssembleOptions,
  CheckOptions,
  DisassembleOptions,
  InputFile,
  LinkOptions,
  RunOptions,
} from "./options.ts";

interface OptionType {
  /** Follows "must be". */
  readonly name: string;
  readonly has: (value: unknown) => boolean;
  readonly isRequired?: boolean;
  /** The errors within a value that has this type. `path` names the value, as in `files[0]`. */
  readonly checkParts?: (value: object, path: string) => Diagnostic[];
}

export type Schema<Options> = Readonly<Record<keyof Options, OptionType>>;

function ofType(type: string, name = `a ${type}`): OptionType {
  return { name, has: (value) => typeof value === type };
}

function listOf(item: OptionType, name: string): OptionType {
  return {
    name,
    has: Array.isArray,
    checkParts: (list, path) =>
      [...(list as unknown[])].flatMap((value, index) =>
        checkValue(value, item, `${path}[${index}]`),
      ),
  };
}

function recordOf(item: OptionType, contents: string): OptionType {
  return {
    name: `a plain object with ${contents}`,
    has: isRecord,
    checkParts: (record, path) =>
      Object.entries(record).flatMap(([key, value]) =>
        checkValue(value, item, `${path}.${key}`),
      ),
  };
}

function objectOf<Fields>(fields: Schema<Fields>, name: string): OptionType {
  return {
    name,
    has: isRecord,
    checkParts: (object, path) => checkFields(object, fields, `${path}.`),
  };
}

/** By its tag, because a test runner's objects may come from another realm. */
function classOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

/** Not a Map, an array or a promise, whose contents are no properties. */
function isRecord(value: unknown): boolean {
  return ["Object", "Module"].includes(classOf(value));
}

const anything: OptionType = { name: "anything", has: () => true };
const flag = ofType("boolean", "true or false");
const text = ofType("string");
const number = ofType("number");
const callback = ofType("function");
const texts = listOf(text, "a list of strings");

const integer: OptionType = {
  name: "a safe integer, or a BigInt of 64 bits",
  has: (value) =>
    typeof value === "bigint"
      ? -(2n ** 63n) <= value && value < 2n ** 64n
      : Number.isSafeInteger(value),
};

const argument: OptionType = {
  name: "a string, a number or a BigInt",
  has: (value) => ["string", "number", "bigint"].includes(typeof value),
};

const contents: OptionType = {
  name: "a string or a Uint8Array",
  has: (value) => text.has(value) || classOf(value) === "Uint8Array",
};

const file = required(
  objectOf<InputFile>(
    { name: required(text), contents: required(contents), wholeArchive: flag },
    "{ name, contents }",
  ),
);
const someFiles = listOf(file, `a list of ${file.name}`);
const files = required(someFiles);

/** What these fields hold is checked once the place is known. */
const layout = { type: text, shape: anything };
const tensor = { ...layout, values: anything, bytes: anything };
const data = recordOf(
  {
    ...anything,
    checkParts: (value, path) =>
      isRecord(value) ? checkFields(value, tensor, `${path}.`) : [],
  },
  "data for each place",
);

function required(type: OptionType): OptionType {
  return { ...type, isRequired: true };
}

const building = {
  dialect: text,
  symbols: recordOf(integer, "an integer for each symbol"),
  preprocessorNames: texts,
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
  wrap: texts,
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
  stripDebug: flag,
  buildId: callback,
  map: flag,
  relocatable: flag,
};

export const disassembleSchema: Schema<DisassembleOptions> = {
  file,
  show: texts,
  include: callback,
};

export const runSchema: Schema<RunOptions> = {
  ...linking,
  call: text,
  arguments: listOf(argument, "a list"),
  load: data,
  set: data,
  expect: data,
  rtol: number,
  atol: number,
  save: recordOf(
    objectOf(layout, "{ type, shape }, where either may be left out"),
    "a layout for each place",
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
    has: (value) => contents.has(value) || callback.has(value),
  },
  memory: number,
  onOutput: callback,
  onDiagnostic: callback,
  onTrace: callback,
  traceLevel: text,
  stats: flag,
  profile: flag,
  cycles: flag,
  machine: recordOf(anything, "a number for each parameter"),
  onTimeline: callback,
  onProgress: callback,
};

/** `options` is usable only if there are no diagnostics. */
export function accept<Options extends object>(
  given: Options,
  schema: Schema<Options>,
): { options: Options; diagnostics: Diagnostic[] } {
  const object = isRecord(given) ? given : {};
  const diagnostics = checkFields(object, schema, "");
  return { options: pickOptions(object, schema), diagnostics };
}

/** The options that a schema names, without those that are `null`. */
export function pickOptions<Options>(
  given: Partial<NoInfer<Options>>,
  schema: Schema<Options>,
): Options {
  const entries = Object.keys(schema)
    .map((key) => [key, Reflect.get(given, key)])
    .filter(([, value]) => !isAbsent(value));
  return Object.fromEntries(entries);
}

function isAbsent(value: unknown): boolean {
  return value === undefined || value === null;
}

function checkFields(
  given: object,
  fields: Readonly<Record<string, OptionType>>,
  prefix: string,
): Diagnostic[] {
  const names = Object.keys(fields);
  const unknown = Object.entries(given)
    .filter(([key, value]) => !names.includes(key) && !isAbsent(value))
    .map(([key]) => unknownOption(prefix, key, names));

  const wrong = Object.entries(fields).flatMap(([key, type]) => {
    const value = Reflect.get(given, key);
    return isAbsent(value) && !type.isRequired
      ? []
      : checkValue(value, type, prefix + key);
  });
  return [...unknown, ...wrong];
}

function checkValue(
  value: unknown,
  { name, has, checkParts }: OptionType,
  path: string,
): Diagnostic[] {
  if (has(value)) return checkParts?.(value as object, path) ?? [];

  const help =
    classOf(value) === "Map"
      ? "`Object.fromEntries` makes an object of a Map"
      : undefined;
  return [fileError("option", `\`${path}\` must be ${name}`, undefined, help)];
}

function unknownOption(
  prefix: string,
  key: string,
  names: readonly string[],
): Diagnostic {
  // A name that is only longer or shorter, as `expectations` is, is too far for a slip.
  const stem = names.find(
    (name) => key.startsWith(name) || name.startsWith(key),
  );
  const help =
    didYouMean(key, names) ??
    (stem
      ? `did you mean \`${stem}\`?`
      : `the names here are ${names.join(", ")}`);
  const message = `this function has no option \`${prefix}${key}\``;
  return fileError("option", message, undefined, help);
}
