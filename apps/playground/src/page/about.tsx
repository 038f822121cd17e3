/** What a newcomer needs to know to read an example. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "./widgets/dialog.tsx";

export function About(): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="plain" onClick={() => setOpen(true)}>
        What is Linx?
      </button>
      <ManualLink page="README">Docs</ManualLink>
      {isOpen && (
        <Dialog title="What is Linx?" onClose={() => setOpen(false)}>
          <p class="about">
            Linx is an instruction set whose programs are made of{" "}
            <strong>blocks</strong>. A block starts at a header, such as{" "}
            <code>BSTART.STD</code>, which says what kind of block it is and
            where the program goes after it.
          </p>
          <p class="about">
            A <strong>kernel</strong> is a block whose body stands elsewhere.
            The body runs once for each iteration, in <strong>groups</strong> of{" "}
            <strong>lanes</strong>. A <strong>tile</strong> is an array that
            lives in the core, and passes from one block to another.
          </p>
          <p class="about">
            Pick an example and press Run, or press Kernel and open Lanes. Point
            at any word to have it explained. Drop a compiled executable on the
            page to step through it.
          </p>
          <p class="about">
            Next, read{" "}
            <ManualLink page="docs/guides/kernels">Writing a kernel</ManualLink>
            , or{" "}
            <ManualLink page="docs/guides/playground">
              the guide to this page
            </ManualLink>
            .
          </p>
        </Dialog>
      )}
    </>
  );
}

function ManualLink(props: {
  readonly page: string;
  readonly children: string;
}): JSX.Element {
  return (
    <a href={`./manual/${props.page}.html`} target="_blank" rel="noopener">
      {props.children}
    </a>
  );
}
