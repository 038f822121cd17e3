/**
 * `acrc` and `acre`. Each leaves a request in BARG, which the block carries out
 * when it commits. So of several in one block, the last one counts (C38).
 */
import {
  fieldIn,
  ggprNames,
  type Ring,
  registerFields,
  serviceRequests,
  userRing,
} from "@linx/isa";
import type { Machine } from "../state/machine.ts";
import {
  hasHandler,
  type SystemState,
  setCommonState,
} from "../state/system.ts";
import { Trap } from "../state/traps.ts";
import { enterHandler, reasonFor, savePosition } from "./handlers.ts";

const { CSTATE, ECSTATE } = registerFields;
const { SCT_SYS, SCT_SEC } = serviceRequests;

export function callHigherLevel(machine: Machine, request: number): void {
  const { system, barg } = machine;
  const ring = request === SCT_SYS ? 1 : 0;
  if (request > SCT_SEC || system.ring <= ring) {
    const message = `ACR${system.ring} has no request \`acrc ${request}\``;
    throw withWayToExit(machine, new Trap("illegal-instruction", message));
  }
  if (!hasHandler(system, ring)) {
    const message = `\`acrc ${request}\` calls ACR${ring}, which has no handler`;
    throw withWayToExit(machine, new Trap("privilege", message));
  }

  const reason = reasonFor({ name: "call", cause: request });
  const at = { instruction: barg.instruction, isInside: true };
  barg.request = () =>
    enterHandler(machine, ring, reason, savePosition(machine, at));
}

/** Start-up code for other simulators ends a program with such a request, once `main` has returned. */
function withWayToExit({ image, system }: Machine, trap: Trap): Trap {
  if (system.ring !== userRing) return trap;

  const register = ggprNames[image.isa.dialect.systemCallRegister];
  return trap
    .noting(
      `if this is meant to end the program: to exit is \`acrc 1\`, with 94 in ${register} and the status in a0`,
    )
    .noting(
      "`--call main` runs `main` without the start-up code, and ends when it returns",
    );
}

export function enterLowerLevel(machine: Machine, request: bigint): void {
  const { system, barg } = machine;
  if (system.ring === userRing)
    throw tooLowFor(system, "use `acre`").raising("permission");
  if (request > 1n)
    throw new Trap("illegal-instruction", `\`acre ${request}\` is reserved`);

  const bank = system.banks[system.ring];
  const { EBPC = 0n, ETPC = 0n, EBPCN = 0n, EBARG = 0n } = bank;
  const state = bank.ECSTATE ?? 0n;
  const restores = request === 1n;
  const ring = fieldIn(state, CSTATE.ACR);
  if (ring < system.ring || ring > userRing) {
    throw new Trap(
      "privilege",
      `ACR${system.ring} cannot enter ACR${ring}, which its ECSTATE names`,
    ).raising("parameter");
  }

  barg.request = () => {
    setCommonState(system, state);
    system.ring = ring as Ring;
    system.caller = undefined;
    system.handlers.pop();
    machine.pc = EBPC;
    if (fieldIn(state, ECSTATE.BI) === 1)
      system.resumption = { EBPC, ETPC, EBPCN, EBARG, restores };
  };
}

export function tooLowFor({ ring }: SystemState, deed: string): Trap {
  const trap = new Trap("privilege", `ACR${ring} may not ${deed}`);
  return ring === userRing
    ? trap.noting("ACR2 is user mode, and `--bare-metal` starts in ACR0")
    : trap;
}
