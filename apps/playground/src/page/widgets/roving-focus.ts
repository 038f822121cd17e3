/** For a list of buttons that is one stop of Tab. Moves the focus as an arrow key says, and presses what it reaches. */
export function rove(event: KeyboardEvent, back: string, on: string): void {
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
