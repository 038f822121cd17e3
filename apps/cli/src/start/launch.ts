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
if (name === "run") optimiseLater();
bundle.main(words);

// These have written all their output by now, and need not wait for Node to tear its heap down.
// One turn of the event loop delivers a signal that came while they wrote.
if (name !== "all") setImmediate(() => process.exit());

/**
 * Node 20 has no compiler between its quickest and its best, and turns to the best early. On a run
 * of a second or two, the optimiser then takes more time than the program, and a third of a small
 * machine, for functions that have done their work. This waits five times as long. It comes after
 * the loading, because V8 refuses cached bytecode once a flag has changed.
 */
function optimiseLater(): void {
  if (!process.version.startsWith("v20.")) return;
  const v8 = process.getBuiltinModule("node:v8");
  v8.setFlagsFromString("--interrupt-budget=350000");
}
