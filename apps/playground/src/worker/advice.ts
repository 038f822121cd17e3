/** The toolchain's advice is written for the command, and a page has no flags. */

const commandOrFlag = /`(linx |--[a-z]|-I )/;

/** `--allow` becomes the directive, which only a source can be given. Other clauses with a flag are left out. */
export function forPage(advice: string, isSource: boolean): string | undefined {
  const reworded = isSource
    ? advice.replace(/`--allow (\S+)`(?: or `\.allow \S+`)?/g, "`.allow $1`")
    : advice;
  const kept = reworded
    .split(/(?<=[.;]) /)
    .filter((clause) => !commandOrFlag.test(clause));
  return kept.join(" ").replace(/;$/, "") || undefined;
}

/** The explanation of a rule says who finds a breach. */
export function explanationForPage(text: string): string {
  return text.replace(/`linx\s+run\s+--sanitize`/, "the sanitizer");
}
