/** The descriptors that follow a BSTART, and complete its header. */
import type { Dialect } from "../../dialects.ts";
import type { Form } from "../../encoding/form.ts";
import { layout } from "../../encoding/layout.ts";
import { attributeRows } from "./attributes.ts";
import { bindingRows } from "./bindings.ts";

export function descriptorForms(dialect: Dialect): Form[] {
  const rows = [...bindingRows(dialect), ...attributeRows(dialect)];
  return rows.map(({ bits, fixed, meaning, ...row }) => ({
    ...row,
    layout: layout(bits, fixed),
    role: { kind: "descriptor", meaning },
  }));
}
