/** Takes a file from a button, or from a drop anywhere on the page. */
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { useWindowEvent } from "./hooks/use-window-event.ts";
import { announce, Refusal } from "./state/refusal.ts";
import { Icon } from "./widgets/icon.tsx";

interface Props {
  readonly onFile: (file: File) => Promise<void>;
}

export function FileOpener({ onFile }: Props): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  const [isDragging, setDragging] = useState(false);

  const take = ([file, ...others]: File[]): void => {
    if (others.length > 0)
      announce(
        new Refusal("A program here is one file, so drop one at a time."),
      );
    else if (file) onFile(file).catch(announce);
  };

  // The browser would leave the page for the file, and the editor would paste it into the text.
  const claim = (event: DragEvent): boolean => {
    if (!event.dataTransfer?.types.includes("Files")) return false;
    event.preventDefault();
    event.stopPropagation();
    return true;
  };
  useWindowEvent("dragover", (event) => setDragging(claim(event)));
  useWindowEvent("dragleave", () => setDragging(false));
  useWindowEvent("drop", (event) => {
    setDragging(false);
    if (claim(event)) take([...(event.dataTransfer?.files ?? [])]);
  });

  return (
    <>
      <button
        type="button"
        title="Open a source or an executable, or drop one on the page"
        onClick={() => picker.current?.click()}
      >
        <Icon name="open" />
        Open
      </button>
      <input
        type="file"
        hidden
        ref={picker}
        onChange={({ currentTarget }) => {
          take([...(currentTarget.files ?? [])]);
          // The same file may be picked again, after it has been rebuilt.
          currentTarget.value = "";
        }}
      />
      {isDragging && (
        <p class="drop-target">Drop a source or an executable to open it</p>
      )}
    </>
  );
}
