/** The whole page: it holds the source and the run, and hands each part what it shows. */
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Problem } from "../protocol/source-views.ts";
import { About } from "./about.tsx";
import { Console } from "./console.tsx";
import { Editor, type EditorHandle } from "./editor/editor.tsx";
import { FileOpener } from "./file-opener.tsx";
import { useAnswer } from "./hooks/use-answer.ts";
import { useDocument } from "./hooks/use-document.ts";
import { useRun } from "./hooks/use-run.ts";
import { useSettings } from "./hooks/use-settings.ts";
import { Inspector } from "./inspector.tsx";
import { Notice } from "./notice.tsx";
import { Share } from "./share.tsx";
import { SourcePicker } from "./source-picker.tsx";
import type { Catalog, Entry } from "./state/catalog.ts";
import type { Analyst } from "./state/connection.ts";
import { addFile } from "./state/files.ts";
import { hasEnded, isRunning, type RunControl } from "./state/run-control.ts";
import type { Store } from "./state/store.ts";
import { loading, statusOf } from "./status.ts";
import { ThemeSwitch } from "./theme-switch.tsx";
import { Toolbar } from "./toolbar.tsx";
import { KeyList } from "./widgets/key-list.tsx";
import { Split } from "./widgets/split.tsx";

interface Props {
  readonly analyst: Analyst;
  readonly control: RunControl;
  readonly catalog: Catalog;
  readonly store: Store;
}

export function App({ analyst, control, catalog, store }: Props): JSX.Element {
  const editor = useRef<EditorHandle>(null);
  const [cursorLine, setCursorLine] = useState(1);
  const [settings, setSettings] = useSettings(store);

  const { entry, text, pick, edit, revert, undoRevert } = useDocument(catalog);
  const source = entry.executable ?? text;
  const { state, isCurrent, current, perform } = useRun(
    control,
    { source, ...settings },
    () => editor.current?.breakpoints() ?? [],
  );
  useLayoutEffect(() => control.clear(), [entry.id, control]);

  const analysed = useAnswer(
    async () => ({
      id: entry.id,
      source,
      ...(await analyst.ask("annotate", source)),
    }),
    [entry.id, source],
  );
  const problems = useMemo(
    () =>
      merged(
        current?.problems,
        analysed?.id === entry.id ? analysed.problems : [],
      ),
    [current, analysed, entry.id],
  );

  const isMoving = state.phase === "moving";
  const isInFlight = isMoving && current?.status.kind === "running";
  const position = isInFlight ? undefined : current?.machine?.position;
  const status = analysed ? statusOf(state, isCurrent) : loading;

  return (
    <div class="app">
      <header>
        <h1>
          <img src="./icon.svg" alt="" width="22" height="22" />
          Linx <span>playground</span>
        </h1>
        <SourcePicker
          catalog={catalog}
          open={entry}
          onPick={pick}
          onRevert={revert}
          onUndoRevert={undoRevert}
        >
          <FileOpener
            onFile={async (file) => pick(await addFile(file, analyst, catalog))}
          />
        </SourcePicker>
        <About />
        <KeyList />
        <ThemeSwitch store={store} />
        <Share source={source} />
      </header>

      <Toolbar
        isMoving={isMoving}
        canMove={!isRunning(state) || !isCurrent}
        canContinue={!!current?.machine && !hasEnded(current)}
        canGoBack={!!current?.machine}
        settings={settings}
        onSettings={setSettings}
        onCommand={perform}
      />
      <Notice />

      <main>
        <Split direction="row" label="Width of the editor" share={56}>
          <Split direction="column" label="Height of the editor" share={72}>
            <Editor
              id={entry.id}
              handle={editor}
              analyst={analyst}
              text={text}
              executable={entry.executable}
              annotations={analysed?.source === source ? analysed : undefined}
              problems={problems}
              currentLine={position?.line}
              onEdit={edit}
              onCursor={setCursorLine}
            />
            <Console
              run={state}
              problems={problems}
              onPlace={(place) => editor.current?.goTo(place)}
            />
          </Split>
          <Inspector
            analyst={analyst}
            runner={control.runner}
            source={source}
            lanes={settings.lanes}
            cursorLine={cursorLine}
            problems={problems}
            machine={current?.machine}
            position={position}
            onLine={(line) => editor.current?.reveal(line)}
            onCommand={perform}
          />
        </Split>
      </main>

      <footer>
        <output data-tone={status.tone}>{status.text}</output>
        <span>{status.detail}</span>
        <span class="storage" data-failed={store.hasUnsaved || undefined}>
          {storageNote(store, entry)}
        </span>
      </footer>
    </div>
  );
}

function storageNote({ hasUnsaved }: Store, { executable }: Entry): string {
  if (hasUnsaved)
    return "This browser is not keeping your edits: use Share to save them";
  return executable
    ? "This listing is read-only, and a reload closes it"
    : "Edits are kept in this browser";
}

/** Removes duplicates, since a build reports again what the editor's analysis has found. */
function merged(...lists: (readonly Problem[] | undefined)[]): Problem[] {
  const byKey = lists
    .flatMap((list) => list ?? [])
    .map((problem): [string, Problem] => [JSON.stringify(problem), problem]);
  return [...new Map(byKey).values()];
}
