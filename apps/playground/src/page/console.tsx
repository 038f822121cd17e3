/** The tabs under the editor. When errors come or go, and for a run, Problems is selected if there are any, and otherwise Output. */
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Problem, TextRange } from "../protocol/source-views.ts";
import { OutputPanel } from "./panels/output.tsx";
import { ProblemsPanel } from "./panels/problems.tsx";
import type { RunState } from "./state/run-control.ts";
import { Tabs } from "./widgets/tabs.tsx";

interface Props {
  readonly run: RunState;
  readonly problems: readonly Problem[];
  readonly onPlace: (place: TextRange) => void;
}

export function Console({ run, problems, onPlace }: Props): JSX.Element {
  const [selected, select] = useState<"Output" | "Problems">("Output");
  const { phase, motion, snapshot } = run;

  const errors = problems.filter(({ severity }) => severity === "error").length;
  const showResult = (): void => select(errors > 0 ? "Problems" : "Output");
  useLayoutEffect(showResult, [errors]);
  useLayoutEffect(() => {
    if (motion?.kind === "run" || snapshot?.status.kind !== "paused")
      showResult();
  }, [phase]);

  const written = snapshot?.output.pieces.map(({ text }) => text).join("");
  const tabs = {
    Output: {
      panel: <OutputPanel output={snapshot?.output} />,
      count: written ? written.trimEnd().split("\n").length : 0,
    },
    Problems: {
      panel: <ProblemsPanel problems={problems} onPlace={onPlace} />,
      count: problems.length,
      isAlarming: errors > 0,
    },
  };
  return (
    <Tabs label="Console" tabs={tabs} selected={selected} onSelect={select} />
  );
}
