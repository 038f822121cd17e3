/** Response files: a word `@FILE` of a command line stands for the words in that file. */
import { isUtf8 } from "node:buffer";
import { existsSync } from "node:fs";
import { FileError, protectInput, readBytes } from "./files.ts";

/** Without it, files that each name the next one twice would expand for ever. */
const maxFiles = 2000;

/** An escape, a quotation, a quote that is never closed, white space, or plain text. */
const tokens =
  /\\\r\n|\\.?|'(?:\\.|[^\\'])*'|"(?:\\.|[^\\"])*"|['"]|[\t-\r ]+|[^\t-\r \\'"]+/gs;

/** As in GNU's tools, a word that names no file stays as it is, and every path starts at the working directory. */
export function expandResponseFiles(words: readonly string[]): string[] {
  let count = 0;

  const expand = (word: string, chain: readonly string[]): string[] => {
    const path = word.slice(1);
    if (!word.startsWith("@") || !existsSync(path)) return [word];

    const longer = [...chain, word];
    if (chain.includes(word))
      throw new FileError(
        `the response file ${path} names itself: ${longer.join(" -> ")}`,
      );
    if (++count > maxFiles)
      throw new FileError(
        `cannot read ${path}: a command reads at most ${maxFiles} response files`,
      );
    return wordsOf(textOf(path), path).flatMap((each) => expand(each, longer));
  };

  return words.flatMap((word) => expand(word, []));
}

function textOf(path: string): string {
  protectInput(path);
  const bytes = readBytes(path);
  if (bytes.includes(0) || !isUtf8(bytes))
    throw new FileError(`cannot read ${path}: it is not text in UTF-8`);
  return new TextDecoder().decode(bytes);
}

/** A backslash escapes the next character, within quotes too, and one before a line break joins the lines. */
function wordsOf(text: string, path: string): string[] {
  const words: string[] = [];
  let isInWord = false;

  for (const { 0: token, index } of text.matchAll(tokens)) {
    if (token === "'" || token === '"') {
      const line = text.slice(0, index).split("\n").length;
      throw new FileError(`${path}:${line}: this ${token} is never closed`, {
        help: `write \\${token} for a quote that is part of a name`,
      });
    }

    if (/^[\t-\r ]/.test(token)) {
      isInWord = false;
    } else if (!/^\\(?:\r?\n)?$/.test(token)) {
      const inner = /^['"]/.test(token) ? token.slice(1, -1) : token;
      const start = isInWord ? words.pop() : "";
      words.push(start + inner.replace(/\\(?:\r?\n|(.))/gs, "$1"));
      isInWord = true;
    }
  }
  return words;
}
