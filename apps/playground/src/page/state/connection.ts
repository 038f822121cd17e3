/** Remote procedure calls to a web worker, as promises. */
import type {
  AnalystService,
  Method,
  Reply,
  Request,
  RunnerService,
  Service,
} from "../../protocol/messages.ts";

export type Analyst = Connection<keyof AnalystService>;
export type Runner = Connection<keyof RunnerService>;

/** Rejects the calls that were pending when their worker was terminated. */
export class Abandoned extends Error {}

interface Pending {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

export class Connection<Methods extends Method> {
  readonly #spawn: () => Worker;
  readonly #pending = new Map<number, Pending>();
  #worker: Worker;
  #failure: Error | undefined;
  #nextId = 0;

  constructor(spawn: () => Worker) {
    this.#spawn = spawn;
    this.#worker = this.#start();
  }

  ask<Name extends Methods>(
    method: Name,
    ...parameters: Parameters<Service[Name]>
  ): Promise<ReturnType<Service[Name]>> {
    if (this.#failure) return Promise.reject(this.#failure);

    const request: Request<Name> = { id: this.#nextId++, method, parameters };
    return new Promise((resolve, reject) => {
      this.#pending.set(request.id, { resolve, reject });
      this.#worker.postMessage(request);
    });
  }

  /** Ends the worker, whatever it is doing, and starts another. */
  replaceWorker(): void {
    this.#worker.terminate();
    this.#rejectAll(new Abandoned());
    this.#worker = this.#start();
  }

  #start(): Worker {
    const worker = this.#spawn();
    this.#failure = undefined;

    worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => {
      const pending = this.#pending.get(data.id);
      this.#pending.delete(data.id);
      if ("failure" in data) pending?.reject(new Error(data.failure));
      else pending?.resolve(data.result);
    });
    worker.addEventListener("error", ({ message }) => {
      this.#failure = new Error(message || "its worker could not be loaded");
      this.#rejectAll(this.#failure);
    });
    return worker;
  }

  #rejectAll(error: Error): void {
    for (const { reject } of this.#pending.values()) reject(error);
    this.#pending.clear();
  }
}
