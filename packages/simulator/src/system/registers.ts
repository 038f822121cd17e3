/** Reading and writing system registers. Most only hold what was written to them. */
import { hex } from "@linx/diagnostics";
import {
  fieldIn,
  type ManagingRing,
  mayReach,
  packFields,
  registerFields,
  type SystemRegister,
  savedRegisterBytes,
  systemRegisters,
} from "@linx/isa";
import { type Machine, timeOf } from "../state/machine.ts";
import { type Bank, commonStateOf, setCommonState } from "../state/system.ts";
import { Trap, unsupported } from "../state/traps.ts";
import { tooLowFor } from "./privilege.ts";
import { isPending, timerOf, topInterrupt } from "./timers.ts";

const { IPENDING, LCFR, MMCONFIG } = registerFields;

export function readSystemRegister(machine: Machine, number: bigint): bigint {
  const register = find(machine, number, "reading");
  return BigInt.asIntN(64, systemRegisterValue(machine, register));
}

/** Reads without a check of privilege, as a debugger does. */
export function systemRegisterValue(
  machine: Machine,
  register: SystemRegister,
): bigint {
  const owner = register.ring as ManagingRing;
  // biome-ignore format: a table
  switch (register.name) {
    case "TIME":
    case "SYSCNT":     return timeOf(machine);
    case "CYCLE":      return BigInt(machine.instructions);
    case "CSTATE":     return commonStateOf(machine.system);
    case "LCFR":
    case "LCFR_EN":    return packFields(LCFR, { LaneNum: Math.log2(machine.lanes) });
    case "TIMER_TIME": return timerOf(machine, owner);
    case "IPENDING":   return packFields(IPENDING, { T: isPending(machine, owner) });
    case "TOPEI":      return BigInt(topInterrupt(machine, owner));
    case "ACR_PARAM":  return BigInt(savedRegisterBytes / 8);
    default:           return bankOf(machine, register)[register.name] ?? 0n;
  }
}

/** Returns the register that `number` names. */
export function writeSystemRegister(
  machine: Machine,
  number: bigint,
  value: bigint,
): SystemRegister {
  const register = find(machine, number, "writing");
  const { name, fullName } = register;

  if (name === "MMCONFIG" && fieldIn(value, MMCONFIG.EN) === 1) {
    throw new Trap(
      "unsupported",
      `this write to ${fullName} turns on address translation, which the simulator does not have`,
    );
  }

  if (name === "CSTATE") {
    setCommonState(machine.system, value);
  } else {
    bankOf(machine, register)[name] =
      name === "TIMER_TIME" ? value - timeOf(machine) : value;
  }
  return register;
}

function bankOf({ system }: Machine, { ring }: SystemRegister): Bank {
  return ring === undefined ? system.common : system.banks[ring];
}

function find(
  { system }: Machine,
  number: bigint,
  access: "reading" | "writing",
): SystemRegister {
  const refusal = (trap: Trap): Trap => trap.raising("systemRegister", number);
  const register = systemRegisters.get(Number(number));
  if (!register)
    throw refusal(unsupported(`${access} system register ${hex(number)}`));

  const { fullName } = register;
  if (!mayReach(system.ring, register))
    throw refusal(tooLowFor(system, `reach ${fullName}`));
  if (access === "writing" && register.access === "RO")
    throw refusal(new Trap("privilege", `${fullName} is read-only`));
  if (access === "reading" && register.access === "WO")
    throw refusal(new Trap("privilege", `${fullName} is write-only`));
  return register;
}
