/** The page's side of a run, against workers that answer only when they are told to. */
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { Connection } from "../src/page/state/connection.ts";
import { RunControl } from "../src/page/state/run-control.ts";
import { statusOf } from "../src/page/status.ts";

class ObedientWorker extends EventTarget {
  requests = [];
  isEnded = false;

  postMessage(request) {
    this.requests.push(request);
  }

  terminate() {
    this.isEnded = true;
  }

  async answer(kind) {
    const { id } = this.requests.at(-1);
    const data = { id, result: { status: { kind }, machine: {} } };
    this.dispatchEvent(new MessageEvent("message", { data }));
    await vi.advanceTimersByTimeAsync(0);
  }
}

const program = { source: "", lanes: 64, sanitize: false };
const run = { kind: "run" };
const methodsOf = ({ requests }) => requests.map(({ method }) => method);

function running() {
  const workers = [];
  const spawn = () => workers[workers.push(new ObedientWorker()) - 1];
  const control = new RunControl(new Connection(spawn));
  control.move(program, run);
  return { control, workers };
}

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

it("stops at the end of a slice, and goes on from there", async () => {
  const { control, workers } = running();
  await workers[0].answer("running");
  control.stop();
  expect(statusOf(control.state, true).text).toBe("Stopping");
  await workers[0].answer("running");
  await vi.runAllTimersAsync();
  expect(statusOf(control.state, true).text).toMatch(/^Stopped/);

  control.move(program, run);
  expect(workers.map(methodsOf)).toEqual([["start", "proceed", "move"]]);
});

it("ends a worker that does not answer, and starts afresh in another", async () => {
  const { control, workers } = running();
  await workers[0].answer("running");
  control.stop();
  await vi.runAllTimersAsync();
  expect(control.state).toMatchObject({
    phase: "killed",
    snapshot: { machine: undefined },
  });

  control.move(program, run);
  expect(workers.map(({ isEnded }) => isEnded)).toEqual([true, false]);
  expect(methodsOf(workers[1])).toEqual(["start"]);
});

it("makes the steps that are asked for during a step, with the breakpoints of the time", async () => {
  const { control, workers } = running();
  await workers[0].answer("paused");
  const step = { kind: "step", unit: "block" };
  control.move(program, step);
  control.move(program, step);
  control.breakpoints = () => [7];
  await workers[0].answer("paused");

  expect(workers[0].requests.slice(1).map((at) => at.parameters)).toEqual([
    [step, []],
    [step, [7]],
  ]);
});

it("starts again once the source has changed", async () => {
  const { control, workers } = running();
  await workers[0].answer("paused");
  control.move({ ...program, source: "#" }, run);
  expect(methodsOf(workers[0])).toEqual(["start", "start"]);
});

it("gives up a running program for a changed one, and not for the same", async () => {
  const { control, workers } = running();
  await workers[0].answer("running");
  control.move(program, run);
  control.move({ ...program, source: "#" }, run);

  expect(workers.map(({ isEnded }) => isEnded)).toEqual([true, false]);
  expect(workers.map(methodsOf)).toEqual([["start", "proceed"], ["start"]]);
  await workers[1].answer("exited");
  expect(control.state.phase).toBe("idle");
});
