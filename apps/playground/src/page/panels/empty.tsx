/** What a panel says when it has nothing to show: why, and what to do about it. */
import type { ComponentChildren, JSX } from "preact";
import { Icon, type IconName } from "../widgets/icon.tsx";

interface Props {
  readonly icon: IconName;
  readonly title: string;
  readonly action?: { readonly label: string; readonly perform: () => void };
  readonly children: ComponentChildren;
}

export function Empty({ icon, title, action, children }: Props): JSX.Element {
  // The button is about to vanish, and would take the focus with it.
  const press = ({ target }: Event): void => {
    (target as Element).closest<HTMLElement>("[role=tabpanel]")?.focus();
    action?.perform();
  };

  return (
    <div class="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      <p>{children}</p>
      {action && (
        <button type="button" onClick={press}>
          {action.label}
        </button>
      )}
    </div>
  );
}
