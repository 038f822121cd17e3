/** The one pass over the source. */
import { type DirectiveStatement, parse, type Statement } from "@linx/parser";
import type { Assembly } from "./assembly.ts";
import { Call } from "./directives/call.ts";
import { assign } from "./directives/symbols.ts";
import { directives } from "./directives/table.ts";
import { readInstruction } from "./instructions.ts";
import { Refusal } from "./problems.ts";
import { UnsupportedFilter } from "./unsupported.ts";

/** Returns whether all of the source was read, so that no definition is missing. */
export function read(text: string, assembly: Assembly): boolean {
  const { problems } = assembly;
  const unsupported = new UnsupportedFilter(text, (problem) =>
    problems.add(problem),
  );

  const visit = (statement: Statement): void => {
    if (unsupported.absorbs(statement)) return;
    try {
      readStatement(statement, assembly);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problems.add(error.problem);
    }
  };
  parse(text, visit, () => problems.isFull);

  assembly.sharedCodes.finish();
  return !problems.isFull && !unsupported.hasSkipped;
}

function readStatement(statement: Statement, assembly: Assembly): void {
  const { symbols, section } = assembly;
  switch (statement.kind) {
    case "instruction":
      readInstruction(statement, assembly);
      break;
    case "directive":
      readDirective(statement, assembly);
      break;
    case "label":
      symbols.define(statement.name, { kind: "place", place: section.here() });
      break;
    case "numericLabel":
      symbols.defineNumbered(statement.label, section.here());
      break;
    case "assignment":
      assign(assembly, statement.name, statement.value, true);
      break;
    case "malformed":
      assembly.problems.add(statement.problem);
      break;
    default:
      statement satisfies never;
  }
}

function readDirective(
  statement: DirectiveStatement,
  assembly: Assembly,
): void {
  const call = new Call(statement, assembly);
  const { name } = statement.name;
  const directive = directives.get(name.toLowerCase());
  if (!directive) throw call.refusal(`unknown directive \`${name}\``);

  directive(call, assembly);
  call.end();
}
