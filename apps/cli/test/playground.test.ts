/** The server of `linx playground`. Its page is tested in a browser, by `npm run test:browser`. */
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";

const command = [join(import.meta.dirname, "../bin/linx.cjs"), "playground"];
const playground = (...flags) =>
  spawnSync(process.execPath, [...command, ...flags], { encoding: "utf8" });

const server = spawn(process.execPath, [...command, "--port", "0"]);
const [line] = await once(server.stdout, "data");
const url = new URL(/http\S+/.exec(line)[0]);
afterAll(() => server.kill());

it("serves the page on the loopback address, and each file that it names relatively", async () => {
  const page = await (await fetch(url)).text();
  const paths = [...page.matchAll(/(?:src|href)="([^"]+)"/g)].map(
    (at) => at[1],
  );
  const responses = await Promise.all(
    paths.map((path) => fetch(new URL(path, url), { method: "HEAD" })),
  );

  expect(url.hostname).toBe("127.0.0.1");
  expect(page).toContain("default-src 'none'");
  expect(paths.filter((path) => !path.startsWith("./"))).toEqual([]);
  expect(
    responses
      .map(({ headers }) => headers.get("content-type").split(";")[0])
      .sort(),
  ).toEqual(["image/svg+xml", "text/css", "text/javascript"]);
});

it("serves the manual, in which each link leads to a page and a heading", async () => {
  const pages = new Map();
  const links = new Set([new URL("manual/README.html", url).href]);
  const broken = [];
  for (const link of links) {
    const [path, heading] = link.split("#");
    if (!pages.has(path)) pages.set(path, await (await fetch(path)).text());

    const page = pages.get(path);
    const lacksHeading = heading && !page.includes(`id="${heading}"`);
    if (lacksHeading || page.includes("has no such file")) broken.push(link);
    for (const [, target] of page.matchAll(/(?:src|href)="([^":]+)"/g))
      links.add(new URL(target, path).href);
  }

  expect(pages.has(`${url}manual/docs/guides/kernels.html`)).toBe(true);
  expect(broken).toEqual([]);
});

it.each(["linx.cjs", "..%2findex.js", "%"])("has no file %s", async (path) => {
  expect((await fetch(url.href + path)).status).toBe(404);
});

it("takes no uploads", async () => {
  expect((await fetch(url, { method: "POST" })).status).toBe(405);
});

it("says that a port is in use", () => {
  const { status, stderr } = playground("--port", url.port);
  expect(status).toBe(1);
  expect(stderr).toContain(`cannot listen on port ${url.port}: it is in use`);
});

it("refuses what is no port", () => {
  const { status, stderr } = playground("--port", "65536");
  expect(status).toBe(2);
  expect(stderr).toContain("A port is a number from 0 to 65535.");
});
