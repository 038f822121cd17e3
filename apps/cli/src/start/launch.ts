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
loadBundle(__dirname, bundleOf.get(words[0] ?? "") ?? "all").main(words);
