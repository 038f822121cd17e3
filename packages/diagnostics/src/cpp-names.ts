/** Demangling. Values and JSON keep the mangled ("raw") names, which are demangled only for display. */
import { runDemangler } from "./demangler.ts";

/** A longer name is shown without its template arguments and parameters. */
const maxWholeName = 48;

/** By raw name. A trace or a listing repeats a few names many times. */
const shortNames = new Map<string, string>();

/** `_Z5scalePfi` is `scale(float*, int)`. Any other name stays as it is. */
export function demangle(name: string): string {
  return name.startsWith("_Z") ? runDemangler(name) : name;
}

/** Replaces each raw C++ name in a text by one that fits in a line, such as `gemm<...>`. */
export function shortenNames(text: string): string {
  return text.replace(/(?<![\w$/])_Z[\w$]+/g, (raw) => {
    const name = shortNames.get(raw) ?? shorten(demangle(raw));
    shortNames.set(raw, name);
    return name;
  });
}

function shorten(name: string): string {
  if (name.length <= maxWholeName) return name;
  return elide(name, "<...>", "(...)").replace(/(?<=<\.\.\.>)\(\.\.\.\)$/, "");
}

/** Whether `given` is a C++ symbol's name: whole, shortened, or without its parameters or template arguments. */
export function isNameOf(raw: string, given: string): boolean {
  const whole = demangle(raw);
  if (whole === raw) return false;

  const unspaced = (name: string): string => name.replaceAll(" ", "");
  return [
    whole,
    shorten(whole),
    elide(whole, undefined, ""),
    elide(whole, "", ""),
  ]
    .map(unspaced)
    .includes(unspaced(given));
}

/** One character, or a name such as `operator<<` whose brackets open no list. */
const tokenPattern =
  /\boperator ?(?:\(\)|<=>|<<=?|>>=?|[<>]=?|->\*?)|\(anonymous namespace\)|./gs;

/** Replaces the outermost lists of template arguments and of parameters. Undefined keeps them. */
function elide(
  name: string,
  templateArguments: string | undefined,
  parameters: string,
): string {
  const open: string[] = [];
  let kept = "";
  let list = "";

  for (const [token] of name.matchAll(tokenPattern)) {
    // Within parentheses, `<` and `>` may be comparisons.
    if (token === "(" || (token === "<" && open.at(-1) !== "("))
      open.push(token);
    if (open.length === 0) {
      kept += token;
      continue;
    }

    list += token;
    if (token !== (open.at(-1) === "(" ? ")" : ">")) continue;
    open.pop();
    if (open.length > 0) continue;

    kept += token === ")" ? parameters : (templateArguments ?? list);
    list = "";
  }
  return kept + list;
}
