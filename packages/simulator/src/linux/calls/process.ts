/** The calls about the process itself and the world around it, which is the same on every run. */
import { timeOf } from "../../state/machine.ts";
import { Exit } from "../../state/traps.ts";
import { Failure, notServed } from "../errors.ts";
import type { Process } from "../process.ts";
import {
  type CallTable,
  cString,
  int,
  put,
  type SystemCall,
  unsigned,
} from "./parameters.ts";

/** Of the one process, and of its one thread. */
const processId = 1;
const nanosecondsPerSecond = 1_000_000_000n;
/** SIGABRT, SIGKILL and SIGTERM. */
const fatalSignals = [6, 9, 15];
/** Linux gives no more in one call. */
const maxRandomBytes = 2 ** 25 - 1;
const randomFlags = { nonBlocking: 1, random: 2, insecure: 4 } as const;
const lastSignal = 64;
const signalSetBytes = 8n;

const exit: SystemCall = (_, status) => {
  throw new Exit(int(status) & 0xff);
};

/** The status is the one that a shell would report. */
const tkill: SystemCall = (_, target, signal) => {
  if (int(target) <= 0) throw new Failure("EINVAL");
  if (int(target) !== processId) throw new Failure("ESRCH");
  if (int(signal) < 0 || int(signal) > lastSignal) throw new Failure("EINVAL");
  if (int(signal) === 0) return 0;
  if (fatalSignals.includes(int(signal))) throw new Exit(128 + int(signal));
  throw notServed(`signal ${int(signal)}`, "EINVAL");
};

/** Zero is the caller's own group, and a negative target means other processes. */
const kill: SystemCall = (process, target, signal) => {
  if (int(target) < 0) throw new Failure("ESRCH");
  return tkill(process, BigInt(int(target) || processId), signal);
};

/** C libraries block signals around `abort` and the like. */
const sigprocmask: SystemCall = (process, how, change, result, size) => {
  if (size !== signalSetBytes) throw new Failure("EINVAL");

  const old = process.blockedSignals;
  if (change !== 0n) {
    const signals = process.memory.load(change, 8);
    const blocked = [old | signals, old & ~signals, signals][int(how)];
    if (blocked === undefined) throw new Failure("EINVAL");
    process.blockedSignals = blocked;
  }
  if (result !== 0n) process.memory.store(result, 8, old);
  return 0;
};

/** Seconds, and then the rest in units of so many nanoseconds. */
function putTime(
  { memory }: Process,
  result: bigint,
  time: bigint,
  unit = 1n,
): number {
  memory.store(result, 8, time / nanosecondsPerSecond);
  memory.store(result + 8n, 8, (time % nanosecondsPerSecond) / unit);
  return 0;
}

/**
 * The fixed clocks are 0 to 11, less 10, which Linux has retired. A negative number is a clock
 * of CPU time: the complement of a process or thread, above three bits for its kind.
 */
function checkClock(clock: number): void {
  const exists =
    clock < 0
      ? ~(clock >> 3) <= processId && (clock & 3) !== 3
      : clock <= 11 && clock !== 10;
  if (!exists) throw new Failure("EINVAL");
}

/** Every clock starts at zero, and takes a nanosecond for each tick of TIME. */
const clockGettime: SystemCall = (process, clock, result) => {
  checkClock(int(clock));
  return putTime(process, result, timeOf(process.machine));
};

const clockGetres: SystemCall = (process, clock, result) => {
  checkClock(int(clock));
  return result === 0n ? 0 : putTime(process, result, 1n);
};

const gettimeofday: SystemCall = (process, result) =>
  result === 0n ? 0 : putTime(process, result, timeOf(process.machine), 1000n);

const uname: SystemCall = (process, result) => {
  const fields = ["Linux", "linx", "6.0.0", "", "linx64", ""];
  const width = 65;

  for (const [index, text] of fields.entries())
    put(process, result + BigInt(width * index), cString(text));
  return 0;
};

/** Marsaglia's xorshift, which goes on from one call to the next. */
const getrandom: SystemCall = (process, result, length, flags) => {
  const source = int(flags) & ~randomFlags.nonBlocking;
  if (![0, randomFlags.random, randomFlags.insecure].includes(source))
    throw new Failure("EINVAL");

  const count = Math.min(unsigned(length), maxRandomBytes);
  const bytes = process.memory.writableBytes(result, count);

  for (let at = 0; at < count; at++) {
    process.randomState ^= process.randomState << 13;
    process.randomState ^= process.randomState >>> 17;
    process.randomState ^= process.randomState << 5;
    bytes[at] = process.randomState >>> 24;
  }
  return count;
};

const reboot: SystemCall = () => {
  throw new Failure("EPERM");
};

// biome-ignore format: a table
export const processCalls: CallTable = [
  [93,  exit],
  [94,  exit],            // exit_group
  [96,  () => processId], // set_tid_address
  [113, clockGettime],
  [114, clockGetres],
  [129, kill],
  [130, tkill],
  [135, sigprocmask],
  [142, reboot],
  [160, uname],
  [169, gettimeofday],
  [172, () => processId], // getpid
  [173, () => 0],         // getppid
  [174, () => 0],         // getuid
  [175, () => 0],         // geteuid
  [176, () => 0],         // getgid
  [177, () => 0],         // getegid
  [178, () => processId], // gettid
  [278, getrandom],
];
