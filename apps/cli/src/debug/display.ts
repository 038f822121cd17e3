/** `display`: expressions that are printed at each stop. */
import { parseExpression, Refusal, refuse } from "@linx/debugger";
import type { Context } from "./context.ts";
import { printValue, splitPrint } from "./examine.ts";

export function addDisplay(context: Context, text: string): void {
  if (!text) {
    showDisplays(context);
    return;
  }

  parseExpression(context, splitPrint(text).expression);
  const number = context.nextDisplay++;
  context.displays.set(number, text);
  show(context, number, text);
}

export function removeDisplays({ displays }: Context, text: string): void {
  if (!text) displays.clear();
  for (const word of text.match(/\S+/g) ?? [])
    if (!displays.delete(Number(word)))
      refuse(`there is no display \`${word}\``);
}

export function listDisplays(context: Context): void {
  const lines = Array.from(
    context.displays,
    ([number, text]) => `${number}: ${text}`,
  );
  context.print(...(lines.length > 0 ? lines : ["Nothing is displayed."]));
}

export function showDisplays(context: Context): void {
  for (const [number, text] of context.displays) show(context, number, text);
}

/** What has no value here, such as a vector outside a body, is left out. */
function show(context: Context, number: number, text: string): void {
  try {
    printValue(context, text, `${number}: `);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}
