/** The tabs under the editor. Problems is selected when there are errors, and otherwise Output. */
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
  const { snapshot } = run;

  const errors = problems.filter(({ severity }) => severity === "error").length;
  const isRefused = snapshot?.status.kind === "refused";
  useLayoutEffect(
    () => select(errors > 0 ? "Problems" : "Output"),
    [errors, isRefused],
  );

  const tabs = {
    Output: { panel: <OutputPanel output={snapshot?.output} /> },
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
