/** ARIA's roving tabindex for a list of buttons: an arrow key moves the focus, and clicks the button that it reaches. */
export function moveFocus(
  event: KeyboardEvent,
  back: string,
  on: string,
): void {
  const list = event.currentTarget as HTMLElement;
  const buttons = [...list.querySelectorAll("button")];
  const at = buttons.indexOf(event.target as HTMLButtonElement);
  const to = { [back]: at - 1, [on]: at + 1, Home: 0, End: -1 }[event.key];
  if (to === undefined) return;

  const button = buttons.at(to % buttons.length);
  event.preventDefault();
  button?.focus();
  button?.click();
}
