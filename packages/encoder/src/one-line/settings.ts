/** What stands between the angle brackets of a one-line header. */
import type { HeaderSetting, OneLineHeader } from "@linx/isa";
import type { Angles, Expression, Labelled, Name } from "@linx/parser";
import { expected, Fault } from "./fault.ts";

export interface Settings {
  /** By dimension. One that is not given is a gap. */
  readonly bounds: readonly (Labelled | undefined)[];
  /** The words that go to one instruction. */
  wordsFor(instruction: HeaderSetting["goesTo"]): Name[];
}

export function readSettings(
  header: OneLineHeader,
  list: Angles | undefined,
): Settings {
  const bounds: (Labelled | undefined)[] = [];
  const chosen = new Map<HeaderSetting, Name>();

  for (const item of list?.items ?? []) {
    if (item.kind === "labelled") {
      const dimension = dimensionOf(header, item.label);
      if (bounds[dimension])
        throw new Fault(item, `LB${dimension} is given twice`);
      bounds[dimension] = item;
      continue;
    }

    const [setting, word] = settingOf(header, item);
    if (chosen.has(setting))
      throw new Fault(item, `the ${setting.subject} is given twice`);
    chosen.set(setting, word);
  }

  return {
    bounds,
    wordsFor: (instruction) =>
      [...chosen]
        .filter(([{ goesTo }]) => goesTo === instruction)
        .filter(([{ silent }, word]) => !(silent && spells(word, silent)))
        .map(([, word]) => word),
  };
}

function spells({ name }: Name, word: string): boolean {
  return name.toLowerCase() === word.toLowerCase();
}

function dimensionOf({ boundLabels }: OneLineHeader, label: Name): number {
  const dimension = boundLabels.findIndex((labels) =>
    labels.some((word) => spells(label, word)),
  );
  if (dimension >= 0) return dimension;

  const choices = boundLabels.map(
    ([first, ...others]) => `${first} (${others.join(", ")})`,
  );
  throw expected(label, ...choices);
}

function settingOf(
  { settings }: OneLineHeader,
  item: Expression,
): [HeaderSetting, Name] {
  if (item.kind === "name") {
    const setting = settings.find(({ words }) =>
      words.some((word) => spells(item, word)),
    );
    if (setting) return [setting, item];
  }

  const words = settings.flatMap(({ words }) => words);
  throw expected(item, "a bound such as LB0:64", ...words);
}
