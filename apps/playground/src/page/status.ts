/** Where a run stands, in a few words. */
import type { Snapshot } from "../protocol/machine-views.ts";
import type { RunState } from "./state/run-control.ts";
import { counted } from "./widgets/wording.tsx";

export interface StatusLine {
  readonly tone: "quiet" | "busy" | "paused" | "good" | "bad";
  readonly text: string;
  /** It may change too often to be read aloud. */
  readonly detail?: string;
}

export const loading: StatusLine = {
  tone: "busy",
  text: "Loading the toolchain",
};

export function statusOf(
  { phase, motion, snapshot, isStopping }: RunState,
  isCurrent: boolean,
): StatusLine {
  const blocks = snapshot?.machine?.blocks;
  const detail =
    blocks === undefined ? undefined : `${counted(blocks, "block")} committed`;

  if (isStopping) return { tone: "busy", text: "Stopping", detail };
  if (phase === "moving") {
    const text = isCurrent ? "Running" : "Running an earlier version";
    return { tone: "busy", text, detail };
  }
  if (phase === "killed")
    return { tone: "paused", text: "Stopped by force, so the machine is lost" };
  if (!snapshot) return { tone: "quiet", text: "Ready" };
  if (!isCurrent)
    return {
      tone: "quiet",
      text: "Changed since the last run, so the next starts anew",
    };

  const { tone, text } = outcomeOf(snapshot);
  const foundNothing =
    motion?.kind === "seek" && snapshot.status.kind === "exited";
  return {
    tone,
    text: foundNothing ? `${text}. There was no next ${motion.goal}.` : text,
    detail,
  };
}

function outcomeOf({ status, machine, problems }: Snapshot): StatusLine {
  const { line, library } = machine?.position ?? {};
  const group = machine?.group ? `, in group ${machine.group.number}` : "";
  const call = line ? `, called from line ${line}` : "";
  const inSource = line ? `at line ${line}${group}` : "at the end";
  const where = library ? `in ${library}${call}` : inSource;

  switch (status.kind) {
    case "running":
      return { tone: "paused", text: `Stopped ${where}` };
    case "paused":
      return { tone: "paused", text: `Paused ${where}` };
    case "flooded":
      return { tone: "paused", text: `Paused ${where}, after 1 MB of output` };
    case "refused":
      return { tone: "bad", text: "Not run, as the program has errors" };
    case "trapped":
      return { tone: "bad", text: `Trapped ${where}` };
    case "exited": {
      const errors = problems.filter(
        ({ severity }) => severity === "error",
      ).length;
      const tone = status.code === 0 && errors === 0 ? "good" : "bad";
      const found =
        errors > 0
          ? `, and the sanitizer found ${counted(errors, "error")}`
          : "";
      return { tone, text: `Exited with status ${status.code}${found}` };
    }
  }
}
