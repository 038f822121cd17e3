/** A worker's entry. Both workers load this, and each is asked for one half of it. */
import type { Reply, Request, Service } from "../protocol/messages.ts";
import { createAnalyst } from "./analyst.ts";
import { createRunner } from "./running/runner.ts";

const service: Service = { ...createAnalyst(), ...createRunner() };

function answer({ id, method, parameters }: Request): Reply {
  try {
    return { id, result: Reflect.apply(service[method], service, parameters) };
  } catch (error) {
    return { id, failure: String(error) };
  }
}

self.addEventListener("message", ({ data }: MessageEvent<Request>) =>
  self.postMessage(answer(data)),
);
