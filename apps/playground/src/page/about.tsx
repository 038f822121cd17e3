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
            at an instruction to have it explained. The manual is in the{" "}
            <code>docs</code> folder of linx-toolchain.
          </p>
        </Dialog>
      )}
    </>
  );
}
