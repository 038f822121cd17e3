import { parse } from "../src/index.ts";

export function statements(text) {
  const all = [];
  parse(text, (statement) => all.push(statement));
  return all;
}

/** A node as a short text, in which every grouping is explicit. */
export function outline(node) {
  const list = (nodes) => nodes.map(outline).join(" | ");
  switch (node.kind) {
    case "instruction":
      return `${node.mnemonic.name}{${list(node.operands)}}`;
    case "directive":
      return `${node.name.name}{${list(node.arguments)}}`;
    case "label":
      return `${node.name.name}:`;
    case "numericLabel":
      return `${node.label}:${node.direction ?? ""}`;
    case "assignment":
      return `${node.name.name} := ${outline(node.value)}`;
    case "malformed":
      return `!${node.problem.code}`;
    case "number":
      return `${node.value}`;
    case "name":
      return node.name;
    case "unary":
      return `(${node.operator}${outline(node.operand)})`;
    case "binary":
      return `(${outline(node.left)} ${node.operator} ${outline(node.right)})`;
    case "modified":
      return `${node.modifier}(${outline(node.operand)})`;
    case "brackets":
      return `[${list(node.items)}]`;
    case "destination":
      return `to ${node.register.name}${node.size ? ` of "${outline(node.size)}"` : ""}`;
    case "destinations":
      return `to [${list(node.items)}]`;
    case "sized":
      return `${node.register.name} of "${outline(node.size)}"`;
    case "angles":
      return `<${list(node.items)}>`;
    case "labelled":
      return `${node.label.name}: ${outline(node.value)}`;
    case "range":
      return `${node.first.name} through ${node.last.name}`;
    case "writeback":
      return `update ${node.register.name}`;
    case "keyword":
      return `${node.key} is ${outline(node.value)}`;
    case "string":
      return `bytes ${node.bytes.join(" ")}`;
    case "tag":
      return `tag ${node.name}`;
    case "word":
      return `word ${node.text}`;
    case "omitted":
      return "_";
  }
}

export function read(text) {
  return statements(text).map(outline).join("; ");
}
