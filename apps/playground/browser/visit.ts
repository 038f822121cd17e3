/** The real `linx playground`, and a visit to it in a browser. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, expect, onTestFinished } from "vitest";
import { launch } from "./browser.ts";

/** No test is timed. This only ends a wait for what will never come. */
const timeout = 60_000;

const browser = await launch();

const linx = join(import.meta.dirname, "../../cli/bin/linx.cjs");
const server = spawn(process.execPath, [linx, "playground", "--port", "0"]);
const [announcement] = await once(server.stdout, "data");
export const [served] = /http\S+/.exec(announcement);

afterAll(async () => {
  server.kill();
  await browser.close();
});

export const eventually = (read) => expect.poll(read, { timeout });
export const textOf = (locator) => eventually(() => locator.textContent());

export const main = (code, rest = "") => `.globl main
main: FENTRY [ra ~ s0], sp!, 16
${code}
FRET.STK [ra ~ s0], sp!, 16
${rest}`;

export const linkTo = (source) =>
  `${served}#source=${gzipSync(source).toString("base64url")}`;

/** Whatever a test does, the page may raise no error, and ask for nothing outside its own folder. */
export async function visit(url = served, options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1366, height: 768 },
    ...options,
  });
  context.setDefaultTimeout(timeout);

  const faults = [];
  const folder = new URL(".", url).href;
  context.on("request", (request) => {
    if (!request.url().startsWith(folder)) faults.push(request.url());
  });
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("console", (message) => {
    if (message.type() === "error") faults.push(message.text());
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });

  return openTab(context, url);
}

async function openTab(context, url) {
  const page = await context.newPage();
  await page.goto(url);
  const editor = page.getByRole("textbox", { name: "Source" });
  const tab = (name) => page.getByRole("tab", { name });
  // Playwright's own `insertText` only imitates an edit in Firefox.
  const insert = (text) =>
    page.evaluate((at) => document.execCommand("insertText", false, at), text);
  return {
    insert,
    page,
    editor,
    tab,
    inAnotherTab: () => openTab(context, url),
    panel: (name) => page.getByRole("tabpanel", { name }),
    pick: (name) => page.getByLabel("Example").selectOption(name),
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
    status: (text) =>
      eventually(() => page.getByRole("status").textContent()).toMatch(text),
    async write(source) {
      await editor.press("ControlOrMeta+a");
      await insert(source);
    },
  };
}
