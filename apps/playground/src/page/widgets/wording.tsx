import { numberText } from "@linx/diagnostics";
import { Fragment, type JSX } from "preact";

/** `1 block`, `1,200 blocks`. */
export function counted(count: number, noun: string): string {
  return `${numberText(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** The toolchain's messages put code between backticks. Nothing else in them is markup. */
export function Prose({ text }: { readonly text: string }): JSX.Element {
  const parts = text
    .split(/`([^`]+)`/)
    .map((part, at) => (at % 2 === 1 ? <code key={at}>{part}</code> : part));
  return <Fragment>{parts}</Fragment>;
}
