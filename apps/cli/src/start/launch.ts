/**
 * The command's entry point. A short job spends most of its time loading, so `as`, `ld`, `check`
 * and `run` have bundles that hold nothing else, and each bundle's bytecode is cached.
 */
import { loadBundle } from "./code-cache.ts";

const bundleOf = new Map([
  ["as", "as"],
  ["ld", "ld"],
  ["check", "ld"],
  ["run", "run"],
]);

const words = process.argv.slice(2);
const name = bundleOf.get(words[0] ?? "") ?? "all";
const bundle = loadBundle(__dirname, name);
// The assembler spends its time in a few loops, which gain from being optimised early.
if (name === "run" || name === "ld") optimiseLater();
bundle.main(words);

// These have written all their output by now, and need not wait for Node to tear its heap down.
// One turn of the event loop delivers a signal that came while they wrote.
if (name !== "all") setImmediate(() => process.exit());

/**
 * Node 20 optimises a function early. In a job of a second, that takes more processor time than
 * the job itself, mostly for functions that have done their work. This waits five times as long.
 * It comes after the loading, because V8 refuses cached bytecode once a flag has changed.
 * Later versions of Node lack the flag.
 */
function optimiseLater(): void {
  if (!process.version.startsWith("v20.")) return;
  const v8 = process.getBuiltinModule("node:v8");
  v8.setFlagsFromString("--interrupt-budget=350000");
}
