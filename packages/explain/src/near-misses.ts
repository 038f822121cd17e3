/** Suggestions for a misspelt name, by Damerau-Levenshtein distance: `v.fmdad` is one swap from `v.fmadd`. */
import { either } from "@linx/isa";

const mostSuggestions = 4;

/** "did you mean ...?", if any of the names is close. Letter case counts for nothing. */
export function didYouMean(
  written: string,
  names: Iterable<string>,
): string | undefined {
  const word = written.toLowerCase();
  const tolerance = Math.min(2, Math.ceil((word.length - 1) / 4));
  const scored = [...new Set(names)].map((name) => ({
    name,
    score: scoreOf(word, name.toLowerCase(), tolerance),
  }));

  const best = scored.reduce(
    (low, { score }) => Math.min(low, score),
    tolerance,
  );
  const nearest = scored
    .filter(({ score }) => score === best)
    .slice(0, mostSuggestions)
    .map(({ name }) => `\`${name}\``);
  return nearest.length > 0 ? `did you mean ${either(nearest)}?` : undefined;
}

/** A name that goes on from the word, as `A6.1` does from `A6`, is nearer than any slip. */
function scoreOf(word: string, name: string, tolerance: number): number {
  if (name.startsWith(`${word}.`) || name.startsWith(`${word}-`)) return 0.5;
  if (Math.abs(word.length - name.length) > tolerance) return Infinity;

  // Each letter that the name lacks takes an edit, which rules most names out.
  let lacking = 0;
  for (const letter of word) lacking += Number(!name.includes(letter));
  return lacking > tolerance ? Infinity : editDistance(word, name);
}

/** Insertions, deletions, replacements and swaps of neighbours count one each. */
function editDistance(a: string, b: string): number {
  const width = b.length + 1;
  const table: number[] = [];
  const cost = (i: number, j: number): number => table[i * width + j] as number;

  for (let j = 0; j <= b.length; j++) table.push(j);
  for (let i = 1; i <= a.length; i++) {
    table.push(i);
    for (let j = 1; j <= b.length; j++) {
      const isSwap =
        i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const best = Math.min(
        cost(i - 1, j) + 1,
        cost(i, j - 1) + 1,
        cost(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]),
      );
      table.push(isSwap ? Math.min(best, cost(i - 2, j - 2) + 1) : best);
    }
  }
  return cost(a.length, b.length);
}
