/** Turns the files that users give into objects and executables, assembling what is source. */
import { assemble } from "@linx/assembler";
import { type Diagnostic, SourceFile } from "@linx/diagnostics";
import { type Executable, isElf, readElf } from "@linx/elf";
import { isDialectName, isRuleCode } from "@linx/isa";
import type { LinkInput } from "@linx/linker";
import type { BuildOptions, InputFile } from "./options.ts";

export interface NamedExecutable {
  readonly name: string;
  readonly executable: Executable;
}

export interface Inputs {
  readonly objects: LinkInput[];
  readonly executables: NamedExecutable[];
  readonly diagnostics: Diagnostic[];
}

export function fileError(
  code: string,
  message: string,
  file?: string,
): Diagnostic {
  return {
    severity: "error",
    code,
    message,
    labels: file === undefined ? [] : [{ location: { file } }],
  };
}

export function isBinary(
  contents: InputFile["contents"],
): contents is Uint8Array {
  return typeof contents !== "string" && isElf(contents);
}

export function readInputs(
  files: readonly InputFile[],
  options: BuildOptions,
): Inputs {
  const inputs: Inputs = {
    objects: [],
    executables: [],
    diagnostics: checkOptions(options),
  };
  if (inputs.diagnostics.length > 0) return inputs;

  for (const { name, contents } of files) {
    if (isBinary(contents)) addBinary(inputs, name, contents);
    else addSource(inputs, name, contents, options);
  }
  return inputs;
}

function checkOptions({ dialect, allow = [] }: BuildOptions): Diagnostic[] {
  const problems = [
    ...(dialect === undefined || isDialectName(dialect)
      ? []
      : [`there is no dialect \`${dialect}\``]),
    ...allow
      .filter((code) => !isRuleCode(code))
      .map((code) => `there is no rule \`${code}\` to allow`),
  ];
  return problems.map((message) => fileError("option", message));
}

function addBinary(inputs: Inputs, name: string, bytes: Uint8Array): void {
  const result = readElf(bytes);
  if ("error" in result)
    inputs.diagnostics.push(fileError("input", result.error, name));
  else if (result.file.kind === "object")
    inputs.objects.push({ name, object: result.file });
  else inputs.executables.push({ name, executable: result.file });
}

function addSource(
  inputs: Inputs,
  name: string,
  contents: string | Uint8Array,
  options: BuildOptions,
): void {
  const source = new SourceFile(
    name,
    typeof contents === "string"
      ? contents
      : new TextDecoder().decode(contents),
  );
  const symbols = Object.entries(options.symbols ?? {}).map(
    ([symbol, value]) => [symbol, BigInt(value)] as const,
  );
  const { object, spanAt, diagnostics } = assemble(source, {
    dialect: options.dialect,
    symbols: new Map(symbols),
  });

  for (const diagnostic of diagnostics)
    inputs.diagnostics.push(
      options.strict ? { ...diagnostic, severity: "error" } : diagnostic,
    );
  if (!object) return;
  inputs.objects.push({
    name,
    object,
    locate(section, offset) {
      const span = spanAt(section, offset);
      return span && source.locate(span);
    },
  });
}
