/** A field value that has no spelling is reserved, and does not decode. Most forms have no such value. */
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
export function constrainedFields(form: Form): Field[] {
  const constraints = [
    ...(form.suffix ? constraintsOfSpelling(form, form.suffix) : []),
    ...constraintsOf(form, form.syntax),
  ].flat();
  return [...form.layout.fields.values()].filter(({ name }) =>
    constraints.includes(name),
  );
}

/** One reason why a syntax may not fit, given as the fields that it depends on. A refusal depends on none. */
type Constraint = readonly string[];

function constraintsOf(form: Form, syntax: Syntax): Constraint[] {
  switch (syntax.kind) {
    case "immediate":
    case "keyword":
    case "writeback":
      return [];
    case "word":
    case "arrow":
      return constraintsOfSpelling(form, syntax.spelling);
    case "range":
      return [syntax.first, syntax.last].flatMap((end) =>
        constraintsOfSpelling(form, end),
      );
    case "sequence":
    case "brackets":
    case "anyOrder":
      return syntax.items.flatMap((item) => constraintsOf(form, item));
    case "choice": {
      // A choice has no constraint if one of its options has none.
      const options = syntax.items.map((item) => constraintsOf(form, item));
      return options.some(({ length }) => length === 0) ? [] : options.flat();
    }
    case "implied":
      return Object.keys(syntax.values).map((name) => [name]);
    case "refusal":
      return [[]];
  }
}

function constraintsOfSpelling(
  { layout }: Form,
  spelling: Spelling,
): Constraint[] {
  const widths = spelling.fields.map(
    (name) => layout.fields.get(name)?.width ?? 0,
  );
  return spelling.covers(widths) ? [] : [spelling.fields];
}
