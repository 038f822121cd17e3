/** The real `linx playground`, and a visit to it in the Chromium on PATH. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";

/** No test is timed. This only ends a wait for what will never come. */
const timeout = 60_000;

const executablePath = process.env.PATH.split(delimiter)
  .flatMap((folder) =>
    ["chromium", "chromium-browser"].map((name) => join(folder, name)),
  )
  .find(existsSync);
if (!executablePath) throw new Error("these tests need `chromium` on PATH");

const browser = await chromium.launch({
  executablePath,
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ],
});

const linx = join(import.meta.dirname, "../../cli/bin/linx.cjs");
const server = spawn(process.execPath, [linx, "playground", "--port", "0"]);
const [announcement] = await once(server.stdout, "data");
export const [served] = /http\S+/.exec(announcement);

afterAll(async () => {
  server.kill();
  await browser.close();
});

export const eventually = (read) => expect.poll(read, { timeout });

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
  return {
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
      await page.keyboard.insertText(source);
    },
  };
}
