/** What stands between the angle brackets of a one-line header. */
import { type HeaderSetting, isAmong, type OneLineHeader } from "@linx/isa";
import type { Angles, Expression, Labelled, Name, Operand } from "@linx/parser";
import { expected, Fault } from "../../matching/mismatch.ts";

export interface Settings {
  /** By dimension. One that is not given is a gap. */
  readonly bounds: readonly (Labelled | undefined)[];
  /** The words that go to one instruction. */
  wordsFor(instruction: HeaderSetting["goesTo"]): Name[];
}

export function listIn(operands: readonly Operand[]): Angles | undefined {
  const [list, another] = operands.filter((each) => each.kind === "angles");
  if (another) throw new Fault(another, "a header has one list in `<>`");
  return list;
}

export function readSettings(
  header: OneLineHeader,
  items: Angles["items"],
): Settings {
  const bounds: (Labelled | undefined)[] = [];
  const chosen = new Map<HeaderSetting, Name>();

  for (const item of items) {
    if (item.kind !== "labelled") {
      chosen.set(...settingOf(header, item, [...chosen.keys()]));
      continue;
    }

    const dimension = dimensionOf(header, item.label);
    if (bounds[dimension])
      throw new Fault(item, `LB${dimension} is given twice`);
    bounds[dimension] = item;
  }

  return {
    bounds: withStandIn(header, bounds),
    wordsFor: (instruction) =>
      [...chosen]
        .filter(([{ goesTo }]) => goesTo === instruction)
        .filter(([{ silent = [] }, word]) => !isAmong(word.name, silent))
        .map(([, word]) => word),
  };
}

export function takes({ words }: HeaderSetting, word: Name): boolean {
  return isAmong(word.name, words);
}

function dimensionOf({ boundLabels }: OneLineHeader, label: Name): number {
  const dimension = boundLabels.findIndex((labels) =>
    isAmong(label.name, labels),
  );
  if (dimension >= 0) return dimension;

  const choices = boundLabels.map(
    ([first, ...others]) => `${first} (${others.join(", ")})`,
  );
  throw expected(label, ...choices);
}

function withStandIn(
  { standIn }: OneLineHeader,
  bounds: Settings["bounds"],
): Settings["bounds"] {
  if (bounds[0] || !standIn) return bounds;

  const first = bounds.find(
    (each) => each && isAmong(each.label.name, [standIn]),
  );
  const others = bounds.map((each) => (each === first ? undefined : each));
  return [first, ...others.slice(1)];
}

/** The first setting that takes the word and is not yet made. So of two types, the first goes to the BSTART. */
function settingOf(
  { settings, objection }: OneLineHeader,
  item: Expression,
  made: readonly HeaderSetting[],
): [HeaderSetting, Name] {
  const open = settings.filter(
    ({ subject }) => !made.some((each) => each.subject === subject),
  );

  if (item.kind === "name") {
    const setting = open.find((each) => takes(each, item));
    if (setting) return [setting, item];

    const reason = objection?.(item.name);
    if (reason) throw new Fault(item, reason);

    const taken = settings.findLast((each) => takes(each, item));
    if (taken) throw new Fault(item, `the ${taken.subject} is given twice`);
  }

  const choices = open.flatMap(({ choices, words }) => choices ?? words);
  throw expected(item, "a bound such as LB0:64", ...new Set(choices));
}
