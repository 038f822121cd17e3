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
loadBundle(__dirname, name).main(words);

// These have written all their output by now, and need not wait for Node to tear its heap down.
// One turn of the event loop delivers a signal that came while they wrote.
if (name === "as" || name === "ld") setImmediate(() => process.exit());
