/** Values that have no spelling are reserved. Most forms have none, and need not be asked. */
import type { Field, FieldValues, Form, Spelling, Syntax } from "@linx/isa";

/** Whether every field has a spelling. */
export function isSpelled(
  { suffix, syntax }: Form,
  fields: FieldValues,
): boolean {
  const hasSuffix = !suffix || suffix.spell(fields) !== undefined;
  return hasSuffix && fits(syntax, fields);
}

export function fits(syntax: Syntax, fields: FieldValues): boolean {
  switch (syntax.kind) {
    case "immediate":
    case "keyword":
    case "writeback":
      return true;
    case "word":
    case "arrow":
      return syntax.spelling.spell(fields) !== undefined;
    case "range":
      return [syntax.first, syntax.last].every(
        (end) => end.spell(fields) !== undefined,
      );
    case "sequence":
    case "brackets":
    case "anyOrder":
      return syntax.items.every((item) => fits(item, fields));
    case "choice":
      return syntax.items.some((item) => fits(item, fields));
    case "implied":
      return Object.entries(syntax.values).every(
        ([name, value]) => (fields[name] ?? 0) === value,
      );
    case "refusal":
      return false;
  }
}

/** The fields that `isSpelled` depends on. */
export function fieldsInDoubt(form: Form): Field[] {
  const doubts = [
    ...(form.suffix ? doubtsOfSpelling(form, form.suffix) : []),
    ...doubtsOf(form, form.syntax),
  ].flat();
  return [...form.layout.fields.values()].filter(({ name }) =>
    doubts.includes(name),
  );
}

/** A way in which a syntax may not fit, as the names of the fields that decide. */
type Doubt = readonly string[];

function doubtsOf(form: Form, syntax: Syntax): Doubt[] {
  switch (syntax.kind) {
    case "immediate":
    case "keyword":
    case "writeback":
      return [];
    case "word":
    case "arrow":
      return doubtsOfSpelling(form, syntax.spelling);
    case "range":
      return [syntax.first, syntax.last].flatMap((end) =>
        doubtsOfSpelling(form, end),
      );
    case "sequence":
    case "brackets":
    case "anyOrder":
      return syntax.items.flatMap((item) => doubtsOf(form, item));
    case "choice":
      return doubtsOfChoice(form, syntax.items);
    case "implied":
      return Object.keys(syntax.values).map((name) => [name]);
    case "refusal":
      return [[]];
  }
}

/** One option that always fits is enough. */
function doubtsOfChoice(form: Form, options: readonly Syntax[]): Doubt[] {
  const doubts: Doubt[] = [];
  for (const option of options) {
    const own = doubtsOf(form, option);
    if (own.length === 0) return [];
    doubts.push(...own);
  }
  return doubts;
}

function doubtsOfSpelling({ layout }: Form, spelling: Spelling): Doubt[] {
  const widths = spelling.fields.map(
    (name) => layout.fields.get(name)?.width ?? 0,
  );
  return spelling.covers(widths) ? [] : [spelling.fields];
}
