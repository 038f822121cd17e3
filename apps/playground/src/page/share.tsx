/** Makes a link to the source, copies it, and shows it. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Source } from "../protocol/messages.ts";
import { fragmentOf } from "./state/link.ts";
import { announce, Refusal } from "./state/refusal.ts";
import { Dialog } from "./widgets/dialog.tsx";
import { Icon } from "./widgets/icon.tsx";

export function Share({ source }: { readonly source: Source }): JSX.Element {
  const [link, setLink] = useState<{ url: string; isCopied: boolean }>();

  const share = async (): Promise<void> => {
    if (typeof source !== "string")
      throw new Refusal(
        "A link holds only source. To share an executable, send its file.",
      );

    const url = new URL(await fragmentOf(source), location.href).href;
    // Only a secure origin has a clipboard, and it may be refused even there.
    const isCopied = await navigator.clipboard?.writeText(url).then(
      () => true,
      () => false,
    );
    setLink({ url, isCopied });
  };

  return (
    <>
      <button type="button" onClick={() => share().catch(announce)}>
        <Icon name="link" />
        Share
      </button>
      {link && (
        <Dialog title="Share this source" onClose={() => setLink(undefined)}>
          <p>The link itself holds the source, so nothing is uploaded.</p>
          <input
            type="text"
            aria-label="Link"
            readOnly
            value={link.url}
            onFocus={({ currentTarget }) =>
              currentTarget.setSelectionRange(0, link.url.length, "backward")
            }
          />
          {link.isCopied && (
            <p class="copied">
              <Icon name="check" />
              Copied to the clipboard
            </p>
          )}
        </Dialog>
      )}
    </>
  );
}
