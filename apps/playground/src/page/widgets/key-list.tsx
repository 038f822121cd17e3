import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { shortcuts } from "../state/commands.ts";
import { Dialog } from "./dialog.tsx";
import { Icon } from "./icon.tsx";

const sections = {
  Running: Object.values(shortcuts),
  Editing: [
    { keys: "F9", description: "Set or clear a breakpoint" },
    { keys: "F1", description: "Explain the word at the cursor" },
    { keys: "Alt+Enter", description: "Go to a definition, or to a producer" },
    { keys: "Control+Space", description: "Complete" },
    { keys: "F8", description: "Go to the next problem" },
    { keys: "Control+/", description: "Comment lines out, or back in" },
    { keys: "Control+F", description: "Find and replace" },
    { keys: "Tab", description: "Leave the editor" },
  ],
};

export function Keys({ keys }: { readonly keys: string }): JSX.Element {
  const names = keys.replace("Control", "Ctrl").split("+");
  return (
    <span class="keys">
      {names.map((name) => (
        <kbd key={name}>{name}</kbd>
      ))}
    </span>
  );
}

export function KeyList(): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        class="plain"
        aria-label="Keyboard shortcuts"
        title="Keyboard shortcuts"
        onClick={() => setOpen(true)}
      >
        <Icon name="keys" />
      </button>
      {isOpen && (
        <Dialog title="Keyboard shortcuts" onClose={() => setOpen(false)}>
          <div class="key-list">
            {Object.entries(sections).map(([title, rows]) => (
              <section key={title}>
                <h3>{title}</h3>
                {rows.map(({ keys, description }) => (
                  <p key={keys}>
                    {description}
                    <Keys keys={keys} />
                  </p>
                ))}
              </section>
            ))}
          </div>
        </Dialog>
      )}
    </>
  );
}
