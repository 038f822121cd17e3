/** Dropping a file on the page, and opening one with the button. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { link } from "@linx/toolchain";
import { expect, it } from "vitest";
import { eventually, textOf, visit } from "./visit.ts";

const triple = readFileSync(
  join(import.meta.dirname, "../../../fixtures/compiled/triple.s"),
  "utf8",
);
const linked = (contents) =>
  Buffer.from(link({ files: [{ name: "a.s", contents }] }).executable);

/** On the editor, which has a use of its own for files. */
const drop = ({ editor }, name, bytes) =>
  editor.evaluate(
    (target, [name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      const init = { dataTransfer, bubbles: true, cancelable: true };
      target.dispatchEvent(new DragEvent("drop", init));
    },
    [name, [...bytes]],
  );

it("steps a dropped executable in its listing, and loses no text", async () => {
  const tab = await visit();
  const { page, editor, panel, press, status, write } = tab;
  const line = () => textOf(page.locator(".current-line"));
  await write("# mine");
  await drop(tab, "triple.elf", linked(triple));
  await textOf(panel("Blocks")).toContain("triple<float>(float*, float*)");

  await press("Kernel");
  await line().toContain("lui");
  await editor.getByText("v.swi.local").click();
  await page.keyboard.type("zzz");
  await page.keyboard.press("F9");
  await press("Continue");
  await line().toContain("v.swi.local");
  expect(await editor.textContent()).not.toContain("zzz");
  await press("Continue");
  await status("Exited with status 0");

  await press("Share");
  await textOf(page.getByRole("alert")).toContain("send its file");
  await page.reload();
  await textOf(editor).toBe("# mine");
});

it("opens an executable with the button, and shows its names as text", async () => {
  const markup = "<b id=made>";
  const name = "x".repeat(markup.length);
  const buffer = linked(`.globl main\n${name}: BSTART.STD\nmain: ret`);
  buffer.write(markup, buffer.indexOf(name));

  const { page, panel } = await visit();
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Open" }).press("Enter");
  await (await chooser).setFiles({
    name: "a.elf",
    mimeType: "application/x-elf",
    buffer,
  });

  await textOf(panel("Blocks")).toContain(markup);
  expect(await page.locator("#made").count()).toBe(0);
});

it("opens a dropped source beside the edits of an earlier one of its name", async () => {
  const tab = await visit();
  const { page, editor, write } = tab;
  const lines = () =>
    eventually(() => page.locator(".cm-line").allTextContents());
  await drop(tab, "灵犀.s", Buffer.from("\ufeff# one\r\n# two"));
  await lines().toEqual(["# one", "# two"]);
  await write("# edited");
  await drop(tab, "灵犀.s", Buffer.from("# three"));
  await lines().toEqual(["# three"]);

  await page.reload();
  await page.getByLabel("Example").selectOption({ label: "灵犀.s (edited)" });
  await textOf(editor).toBe("# edited");
});

it("says why it cannot open a file, and leaves the text alone", async () => {
  const tab = await visit();
  await tab.write("# mine");
  await drop(tab, "lib.a", Buffer.from("!<arch>\n"));
  await textOf(tab.page.getByRole("alert")).toContain(
    "lib.a was not opened: it is an archive",
  );
  await textOf(tab.editor).toBe("# mine");
});
