/** The dependency file of `linx as --MD` and `linx ld --dependency-file`. */

/** As with `gcc -MP`, each included file gets an empty rule, so that Make does not fail once it is deleted. */
export function makeRule(
  object: string,
  source: string,
  read: readonly string[],
): string {
  const included = read.filter((path) => path !== source);
  const needed = [...(source === "-" ? [] : [source]), ...included];
  const lines = [
    [`${escaped(object)}:`, ...needed.map(escaped)].join(" "),
    ...included.map((path) => `${escaped(path)}:`),
  ];
  return `${lines.join("\n")}\n`;
}

function escaped(path: string): string {
  return path.replace(/[ \t#:]/g, "\\$&").replaceAll("$", "$$$$");
}
