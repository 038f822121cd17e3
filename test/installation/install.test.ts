/** Installs the package as users do, outside the checkout. It takes minutes, and needs the registry. */
import { spawnSync } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { runInNewContext } from "node:vm";
import { buildSync } from "esbuild";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { checkOut, newProject, node, npm, root } from "./checkout.ts";

const minutes = 60_000;
// The space is one that a script could trip over.
const scratch = mkdtempSync(join(tmpdir(), "linx install-"));
const repository = join(scratch, "repository");
const url = `git+${pathToFileURL(repository)}`;

beforeAll(() => checkOut(repository), 5 * minutes);
afterAll(() => rmSync(scratch, { recursive: true }), 5 * minutes);

const read = (...path) => readFileSync(join(...path), "utf8");
const kernel = "fixtures/examples/dot-product.s";
const product = "x . y = 999000\n";

function expectWhole(installed) {
  const parts = [
    "LICENSE",
    "dist/THIRD-PARTY-NOTICES.txt",
    "dist/index.d.ts",
    "dist/lsp.cjs",
    "dist/playground/index.html",
    "dist/playground/manual/docs/guides/kernels.html",
    "docs/guides/kernels.md",
  ];
  expect(parts.filter((part) => !existsSync(join(installed, part)))).toEqual(
    [],
  );
  expect(existsSync(join(installed, "node_modules"))).toBe(false);
}

describe("released and packed in a fresh clone", () => {
  const clone = join(scratch, "clone");
  const project = join(scratch, "from tarball");
  const installed = join(project, "node_modules/linx-toolchain");
  const linx = (...words) =>
    npm(project, "exec", "--no", "--", "linx", ...words);

  beforeAll(() => {
    checkOut(clone);
    writeFileSync(
      join(clone, ".changeset/test.md"),
      '---\n"@linx/cli": major\n---\n\nBe tested.\n',
    );
    npm(clone, "run", "release");
    npm(clone, "pack", "--pack-destination", scratch);
    rmSync(clone, { recursive: true });

    const tarball = readdirSync(scratch).find((name) => name.endsWith(".tgz"));
    newProject(project);
    npm(project, "install", join(scratch, tarball));
    copyFileSync(
      join(import.meta.dirname, "consumer.ts"),
      join(project, "consumer.ts"),
    );
  }, 10 * minutes);

  it("has every part, and no dependency", () => {
    expectWhole(installed);
    expect(
      readdirSync(join(project, "node_modules")).filter(
        (name) => !name.startsWith("."),
      ),
    ).toEqual(["linx-toolchain"]);
    expect(read(installed, "dist/THIRD-PARTY-NOTICES.txt")).toMatch(
      /^chevrotain [\d.]+ \(Apache-2\.0\)\n\s+Apache License/m,
    );
  });

  it("has the next version, and its changelog", () => {
    const [major] = JSON.parse(read(root, "package.json")).version.split(".");
    const next = `${Number(major) + 1}.0.0`;

    expect(JSON.parse(read(installed, "package.json")).version).toBe(next);
    expect(linx("--version")).toBe(`${next}\n`);

    const [title, newest, ...older] = read(installed, "CHANGELOG.md").split(
      /^## /m,
    );
    expect(newest).toMatch(`${next}\n`);
    expect(newest).toContain("Be tested.");
    expect([title, ...older].join("## ")).toBe(read(root, "CHANGELOG.md"));
  });

  it("runs a kernel, in one step and in three", () => {
    expect(linx("run", join(installed, kernel))).toBe(product);

    linx("as", join(installed, kernel), "-o", "dot.o");
    linx("ld", "dot.o", "-o", "dot");
    expect(linx("run", "dot")).toBe(product);
  });

  it("has types that stand alone, for a strict user who imports it in Node", () => {
    const types = read(installed, "dist/index.d.ts");
    expect(types).not.toMatch(/@linx|^import |import\(/m);
    expect(types).toContain("/** Lanes in a group");

    const tsc = join(root, "node_modules/typescript/bin/tsc");
    const flags = "--strict --module nodenext --target es2022 --lib es2022,dom";
    node(project, tsc, ...flags.split(" "), "consumer.ts");
    expect(node(project, "consumer.js")).toBe("45n\n");
  });

  it("is bundled for a browser, and runs with nothing of Node's", () => {
    const { outputFiles } = buildSync({
      entryPoints: [join(project, "consumer.ts")],
      bundle: true,
      platform: "browser",
      write: false,
    });

    const logged = [];
    const console = { log: (...values) => logged.push(values) };
    runInNewContext(outputFiles[0].text, { console, TextDecoder, TextEncoder });
    expect(logged).toEqual([[45n]]);
  });
});

describe("from a git URL", { timeout: 10 * minutes }, () => {
  it("installs in a project", () => {
    const project = join(scratch, "from git");
    const installed = join(project, "node_modules/linx-toolchain");
    newProject(project);
    npm(project, "install", url);

    expectWhole(installed);
    expect(
      npm(
        project,
        "exec",
        "--no",
        "--",
        "linx",
        "run",
        join(installed, kernel),
      ),
    ).toBe(product);
  });

  it("installs globally, with --install-links", () => {
    const prefix = join(scratch, "global");
    const globally = ["--global", "--prefix", prefix];
    npm(scratch, "install", ...globally, "--install-links", url);

    const installed = join(
      npm(scratch, "root", ...globally).trim(),
      "linx-toolchain",
    );
    expectWhole(installed);

    // On Windows, the command is a file that only a shell can run.
    const shell = process.platform === "win32";
    const binary = shell
      ? `"${join(prefix, "linx")}"`
      : join(prefix, "bin/linx");
    const options = { cwd: installed, encoding: "utf8", shell };
    expect(spawnSync(binary, ["run", kernel], options).stdout).toBe(product);
  });
});
