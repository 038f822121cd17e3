/** The groups of variables that an editor shows. Each variable is an expression. */
import type { GroupView, Scope } from "@linx/debugger";
import { ggprNames } from "@linx/isa";

export interface Entry {
  readonly name: string;
  readonly expression: string;
}

export interface VariableGroup {
  readonly name: string;
  readonly entries: readonly Entry[];
}

/** Only the innermost frame has registers that are known. */
export function groupsOf(scope: Scope, isInnermost: boolean): VariableGroup[] {
  const { state } = scope;
  const group = state.group();
  const vectors = group?.vectors() ?? [];
  const tiles = [...(group?.tiles() ?? []), ...state.liveTiles()];
  const registers: Record<string, string[]> = {
    Names: scope.code.namesAt(state.address).map(({ name }) => name),
    Vectors: vectors.map(({ name }) => name),
    Group: group ? namesIn(group) : [],
    Registers: [...ggprNames.slice(1), "pc"],
    Queues: state.queues().map(([name]) => name),
    Tiles: tiles.map(({ name }) => name),
  };

  const groups = Object.entries(isInnermost ? registers : {}).map(
    ([name, names]) => ({
      name,
      entries: names.map((name) => ({
        name,
        expression: expressionOf(name),
      })),
    }),
  );
  return [...groups, { name: "Data", entries: dataOf(scope) }].filter(
    ({ entries }) => entries.length > 0,
  );
}

/** Of a register, an alias or a named value, as the source writes it. */
export function expressionOf(name: string): string {
  return name.startsWith("%") ? name : `$${name}`;
}

function namesIn({ grid, inputs, outputs }: GroupView): string[] {
  const numbered = (prefix: string, { length }: readonly unknown[]): string[] =>
    Array.from({ length }, (_, at) => `${prefix}${at}`);
  return [
    ...["group", "lane", "p"],
    ...numbered("lc", grid.bounds),
    ...numbered("lb", grid.bounds),
    ...numbered("ri", inputs),
    ...numbered("ro", outputs),
  ];
}

function dataOf({ code }: Scope): Entry[] {
  const names = code.executable.symbols
    .filter(({ section }) => typeof section !== "string" && section.flags.write)
    .map(({ name }) => name)
    .filter((name) => /^[a-z]\w*$/i.test(name));
  return [...new Set(names)].map((name) => ({ name, expression: name }));
}
