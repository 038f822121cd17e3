/** Moving the program, and telling the editor where it has stopped. */
import {
  accessText,
  type Debugger,
  type Scope,
  type Stop,
} from "@linx/debugger";
import { formatDiagnostic } from "@linx/toolchain";
import type { Debugged } from "@linx/toolchain/debug";
import {
  Event,
  ExitedEvent,
  OutputEvent,
  TerminatedEvent,
} from "@vscode/debugadapter";
import type { DebugProtocol } from "@vscode/debugprotocol";

/** A program has one thread. Groups and lanes are variables. */
export const thread = { id: 1, name: "program" };

export interface Motion {
  readonly move: (target: Debugger, unit: "instruction" | "line") => Stop;
  readonly isBackward?: boolean;
}

/** By the command of their request. */
// biome-ignore format: a table
export const motions = {
  continue:        { move: (target) => target.resume() },
  next:            { move: (target, unit) => target.stepOver(unit) },
  stepIn:          { move: (target, unit) => target.step(unit) },
  stepOut:         { move: (target) => target.finish() },
  stepBack:        { move: (target, unit) => target.stepBack(unit), isBackward: true },
  reverseContinue: { move: (target) => target.resumeBackward(), isBackward: true },
} satisfies Record<string, Motion>;

const reasons = {
  arrived: "step",
  hit: "breakpoint",
  start: "entry",
  interrupted: "pause",
} as const;

/** An exit ends the session unless `stopsAtExit`. A trap never does, so that the user can go back from it. */
export function eventsOf(
  scope: Scope,
  diagnose: Debugged["diagnose"],
  stop: Stop,
  stopsAtExit: boolean,
): DebugProtocol.Event[] {
  const { reason, hits, ending } = stop;
  const accesses = hits.flatMap((hit) =>
    "by" in hit ? accessText(scope, hit) : [],
  );
  const remarks = [...accesses, scope.failure ?? []].flat().map(remark);
  scope.failure = undefined;

  if (!ending) {
    const hitBreakpointIds = hits.map(({ point }) => point.number);
    const cause =
      accesses.length > 0
        ? "data breakpoint"
        : reasons[reason as keyof typeof reasons];
    return [...remarks, stopped(cause, { hitBreakpointIds })];
  }
  if (ending.kind !== "exit") {
    const text = formatDiagnostic(diagnose(ending.finding));
    return [
      ...remarks,
      new OutputEvent(`${text}\n`, "stderr"),
      stopped("exception", { text: ending.finding.message }),
    ];
  }

  const description =
    ending.returned === undefined
      ? `The program exited with status ${ending.status}.`
      : `The function returned ${ending.returned}.`;
  const last = stopsAtExit
    ? [stopped("exit", { description })]
    : farewell(scope);
  return [...remarks, remark(description), ...last];
}

/** For a program that has ended, and will not go back. */
export function farewell({ state: { ending } }: Scope): DebugProtocol.Event[] {
  const exited =
    ending?.kind === "exit" ? [new ExitedEvent(ending.status)] : [];
  return [...exited, new TerminatedEvent()];
}

function remark(text: string): DebugProtocol.Event {
  return new OutputEvent(`${text}\n`, "console");
}

function stopped(
  reason: string,
  more: Partial<DebugProtocol.StoppedEvent["body"]>,
): DebugProtocol.Event {
  return new Event("stopped", {
    reason,
    threadId: thread.id,
    allThreadsStopped: true,
    ...more,
  });
}
