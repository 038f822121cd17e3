/** A Vite plugin that builds the README and the docs into the page's folder `manual`, so that they can be read offline. */
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { Marked, type Tokens } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";
import type { Plugin } from "vite";

const root = join(import.meta.dirname, "../..");
const styles = ["tokens", "manual"].map(
  (name) => `apps/playground/src/styles/${name}.css`,
);

const read = (path: string): Buffer => readFileSync(join(root, path));
const builtName = (path: string): string => path.replace(/\.md\b/, ".html");

export function manual(): Plugin {
  return {
    name: "manual",
    generateBundle() {
      const emit = (path: string, source: string | Uint8Array): string =>
        this.emitFile({ type: "asset", fileName: `manual/${path}`, source });
      const docs = readdirSync(join(root, "docs"), { recursive: true })
        .map((name) => `docs/${name}`.replaceAll("\\", "/"))
        .filter((path) => posix.extname(path) !== "");
      const paths = ["README.md", "CHANGELOG.md", ...docs];

      emit("manual.css", styles.map(read).join("\n"));
      for (const path of paths)
        emit(
          builtName(path),
          path.endsWith(".md") ? pageOf(path, paths) : read(path),
        );
    },
  };
}

function pageOf(path: string, paths: readonly string[]): string {
  const folder = posix.dirname(path);
  const top = posix.relative(folder, ".") || ".";

  const marked = new Marked(gfmHeadingId(), {
    renderer: {
      // A link to a file that is no part of the manual, such as an example, keeps only its text.
      link({ href, tokens }: Tokens.Link): string | false {
        const [target = ""] = href.split("#");
        if (target === "" || URL.canParse(href)) return false;

        const text = this.parser.parseInline(tokens);
        return paths.includes(posix.join(folder, target))
          ? `<a href="${builtName(href)}">${text}</a>`
          : text;
      },
    },
  });
  const body = marked.parse(String(read(path)), { async: false });
  const title = /<h1.*?>(.*)<\/h1>/.exec(body)?.[1]?.replace(/<.*?>/g, "");

  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'self'; img-src 'self'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="${top}/../icon.svg">
<link rel="stylesheet" href="${top}/manual.css">
<nav><a href="${top}/README.html">Linx toolchain</a></nav>
<main>${body}</main>
</html>
`;
}
