/** What a word means in any source, as paragraphs of Markdown. The texts come from the packages that define the words. */
import { directiveSummary } from "@linx/assembler";
import { keywordText, registerText } from "@linx/isa";
import { floatBitsText } from "@linx/parser";
import { routineSummary } from "@linx/runtime";
import { type SourceWord, stemOf, type Words } from "./words.ts";

export function meaningOf(words: Words, word: SourceWord): string[] {
  const { role, text, statement } = word;
  if (role === "directive") return onDirective(text);
  if (role === "label") return onRoutine(text);
  if (/^%b?f\d+\s*\(/i.test(text)) return [floatBitsText];

  const { hasDescriptors } = words.vocabularyOf(statement);
  const name = stemOf(word);
  const tag = statement.rest.some(
    (before) => before.text === "@" && before.end === word.start,
  );
  // A directive's own keywords, such as the name of a section, are not the ISA's.
  const isKeyword = role === "keyword" && !statement.head.text.startsWith(".");
  const keyword = isKeyword ? keywordText(tag ? `@${name}` : name) : undefined;
  const meaning =
    keyword ??
    (isKeyword || role === "register"
      ? registerText(name, hasDescriptors)
      : undefined);
  return meaning ? [meaning] : [];
}

function onDirective(name: string): string[] {
  const summary = directiveSummary(name);
  if (!summary) return [];
  return [fenced(`${name} ${summary.operands}`.trim()), summary.does];
}

function onRoutine(name: string): string[] {
  const summary = routineSummary(name);
  if (!summary) return [];

  const { declaration = name, does } = summary;
  return [fenced(declaration), `${does} It is in the runtime library.`];
}

/** No line starts with source text, so none can close the fence. */
export function fenced(text: string): string {
  return `\`\`\`text\n${text}\n\`\`\``;
}
