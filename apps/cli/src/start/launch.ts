/**
 * The first code of the command. A short job spends most of its time loading, so the
 * commands that builds repeat have bundles with nothing else in them, and each
 * bundle is compiled only once.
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
if (name === "as" || name === "ld") process.exit();
