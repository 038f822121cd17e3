/** The commands that move the program, and what they say of where it stops. */

import type { Debugger, Hit, Stop, Unit, WatchHit } from "@linx/debugger";
import { accessText, refuse } from "@linx/debugger";
import { ggpr } from "@linx/isa";
import { formatDiagnostic } from "@linx/toolchain";
import { resultText } from "../run/run.ts";
import type { Action, Context } from "./context.ts";
import { showDisplays } from "./display.ts";
import { placeText, showFrame } from "./listing.ts";
import { mainOf, stopsAt } from "./locations.ts";
import { titleOf } from "./points.ts";

type Motion = (target: Debugger) => Stop;

export function run(context: Context): void {
  const stop = context.debugger.restart();
  showStop(
    context,
    stop.reason === "arrived" ? context.debugger.resume() : stop,
  );
}

export function start(context: Context): void {
  const main = mainOf(context);
  if (main === undefined) {
    showStop(context, context.debugger.restart());
    return;
  }
  context.debugger.breakpoints.breakAt([main], true);
  run(context);
}

/** Repeats a motion N times, or until a breakpoint or the end of the program stops it. */
export function forward(motion: Motion): Action {
  return (context, text) => {
    let left = countIn(text);
    if (context.state.ending)
      refuse(
        "the program has ended: `run` starts it again, and `reverse-stepi` goes back",
      );

    let stop = motion(context.debugger);
    while (--left > 0 && stop.reason === "arrived")
      stop = motion(context.debugger);
    showStop(context, stop);
  };
}

export function backward(unit: Unit): Action {
  return (context, text) =>
    showStop(context, context.debugger.stepBack(unit, countIn(text)));
}

function countIn(text: string): number {
  if (/^([1-9]\d{0,8})?$/.test(text)) return Number(text || 1);
  return refuse(
    `a count of steps is a number from 1 to 999999999, not \`${text}\``,
  );
}

export function finish(context: Context): void {
  const isInBody = context.state.group() !== undefined;
  forward((target) => {
    const stop = target.finish();
    if (stop.reason === "arrived" && !isInBody)
      context.print(
        `Returned with ${resultText(target.state.registers()[ggpr.a0] ?? 0n)}.`,
      );
    return stop;
  })(context, "");
}

export function until(context: Context, text: string): void {
  const addresses = text ? stopsAt(context, text) : undefined;
  forward((target) =>
    addresses ? target.runTo(addresses) : target.leaveLoop(),
  )(context, "");
}

export function showStop(context: Context, stop: Stop): void {
  const { reason, hits, ending } = stop;
  context.follow(stop);
  context.pending = hits.flatMap(
    ({ point }) => context.commands.get(point.number) ?? [],
  );
  context.listing = undefined;

  for (const hit of hits) if ("by" in hit) showAccess(context, hit);
  if (reason === "start") context.print("This is the start of the run.");

  if (!ending) {
    const titles = hits.filter((hit) => !("by" in hit)).map(titleWithLane);
    const causes = reason === "interrupted" ? ["Interrupted"] : titles;
    showFrame(context, causes.map((cause) => `${cause}: `).join(""));
  } else if (ending.kind !== "exit") {
    context.print(formatDiagnostic(context.diagnose(ending.finding)));
  } else if (ending.returned === undefined) {
    context.print(`The program exited with status ${ending.status}.`);
  } else {
    context.print(`${context.called} returned ${resultText(ending.returned)}.`);
  }

  if (ending?.kind !== "exit") showDisplays(context);

  const { failure } = context;
  context.failure = undefined;
  if (failure) refuse(failure);
}

function titleWithLane({ point, lane }: Hit): string {
  return titleOf(point) + (lane === undefined ? "" : `, lane ${lane}`);
}

function showAccess(context: Context, hit: WatchHit): void {
  const { point, by, lane, access } = hit;
  const [instruction] = context.code.instructionsFrom(by.address);
  const inLane = lane === undefined ? "" : `in lane ${lane} of `;
  const verb = access === "store" ? "written" : "read";
  context.print(
    `${titleOf(point)}: ${accessText(context, hit)}`,
    `  ${verb} by ${instruction?.text}`,
    `  ${inLane || "in "}${placeText(context, by.address, by.group)}`,
  );
}
