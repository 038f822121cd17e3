/** Runs a session to its end, with the tracer, the counter, the timing model and the progress callback that the options ask for. */

import { textOf } from "@linx/blocks";
import { type Diagnostic, hex, shortenNames } from "@linx/diagnostics";
import {
  Counter,
  type Ending,
  type Profile,
  profileOf,
  type Session,
  type Stats,
  stateOf,
  statsOf,
  Tracer,
} from "@linx/simulator";
import type { Cycles } from "@linx/timing";
import { toDiagnostic } from "@linx/validator";
import type { LocatedImage } from "../build/located-image.ts";
import type { RunOptions } from "../options.ts";
import { watchTiming } from "./timing.ts";

export interface Outcome {
  readonly ending: Ending;
  /** Of any ending but an exit. */
  readonly diagnostic?: Diagnostic;
  readonly counts: {
    readonly stats?: Stats;
    readonly profile?: Profile;
    readonly cycles?: Cycles;
  };
}

export function runToEnd(
  session: Session,
  code: LocatedImage,
  options: RunOptions,
): Outcome {
  const { onProgress, stats, profile } = options;
  const { onTrace: emit, traceLevel: level = "block" } = options;
  const tracer =
    emit &&
    new Tracer(session, {
      level,
      schedule: session.schedule,
      emit,
      textOf: (instruction) => textOf(code.image, instruction),
    });
  const timing = watchTiming(session, code, options);
  const counter = stats || profile || timing ? new Counter(session) : undefined;
  if (tracer) session.watch(tracer);
  if (counter) session.watch(counter);
  if (onProgress) reportProgress(session, onProgress);

  const ending = session.finish();
  tracer?.finish(ending);

  const { sourceOf } = code;
  return {
    ending,
    diagnostic:
      ending.kind === "exit"
        ? undefined
        : {
            ...toDiagnostic(ending.finding, "error", code.locate),
            state: stateOf(session, ending.place, sourceOf),
          },
    counts: {
      ...(counter && stats && { stats: statsOf(counter) }),
      ...(counter &&
        profile && { profile: profileOf(counter, code.image, sourceOf) }),
      ...(counter && timing && { cycles: timing.report(counter.sites()) }),
    },
  };
}

function reportProgress(
  session: Session,
  onProgress: NonNullable<RunOptions["onProgress"]>,
): void {
  const { machine } = session;
  session.pollWith((inBody) => {
    const where = (): string => {
      const address = inBody?.address ?? Number(machine.pc);
      const name = shortenNames(machine.image.nameOf(address) ?? hex(address));
      return inBody ? `${name}, group ${inBody.group}` : name;
    };
    const { blocks, instructions } = machine;
    return onProgress({ blocks, instructions, where }) === true;
  });
}
