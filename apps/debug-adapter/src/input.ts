/**
 * Standard input, read by a thread of its own. The simulator keeps the main thread busy, and must
 * still learn of a request to pause.
 */
import {
  MessageChannel,
  receiveMessageOnPort,
  Worker,
} from "node:worker_threads";

const reader = `
  const { workerData: port } = require("node:worker_threads");
  new (require("node:net").Socket)({ fd: 0, writable: false })
    .on("data", (bytes) => port.postMessage(bytes))
    .on("error", () => {})
    .on("close", () => port.postMessage(undefined));`;

/**
 * `take` gets the bytes as they come, and nothing at the end. The function that is returned passes
 * on those that are waiting, with no need of the event loop. Standard input must be a pipe.
 */
export function readStandardInput(
  take: (bytes: Uint8Array | undefined) => void,
): () => void {
  const { port1: ours, port2: theirs } = new MessageChannel();
  new Worker(reader, {
    eval: true,
    workerData: theirs,
    transferList: [theirs],
  });
  ours.on("message", take);

  return () => {
    const waiting = receiveMessageOnPort(ours);
    if (waiting) take(waiting.message);
  };
}
