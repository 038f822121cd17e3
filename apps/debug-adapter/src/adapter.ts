/**
 * One session with an editor. A moving program keeps the thread busy, and takes in requests at its
 * safepoints. Most of them must wait until it stands still, so a `continue` stops for them and
 * then goes on.
 */
import { Refusal, refuse, Scope, type Stop } from "@linx/debugger";
import { type Diagnostic, formatDiagnostic } from "@linx/toolchain";
import type { Debugged } from "@linx/toolchain/debug";
import {
  DebugSession,
  InitializedEvent,
  InvalidatedEvent,
  OutputEvent,
  Response,
} from "@vscode/debugadapter";
import type { DebugProtocol as Dap } from "@vscode/debugprotocol";
import {
  eventsOf,
  farewell,
  type Motion,
  motions,
  thread,
} from "./execution.ts";
import { type Handlers, inspectionOf } from "./inspection.ts";
import { type Launch, type Launcher, launchOf } from "./launch.ts";
import { Sources } from "./sources.ts";
import { Variables } from "./variables.ts";

const capabilities: Dap.Capabilities = {
  supportsConfigurationDoneRequest: true,
  supportsConditionalBreakpoints: true,
  supportsHitConditionalBreakpoints: true,
  supportsFunctionBreakpoints: true,
  supportsInstructionBreakpoints: true,
  supportsDataBreakpoints: true,
  supportsStepBack: true,
  supportsSteppingGranularity: true,
  supportsSetVariable: true,
  supportsSetExpression: true,
  supportsEvaluateForHovers: true,
  supportsValueFormattingOptions: true,
  supportsDisassembleRequest: true,
  exceptionBreakpointFilters: [
    {
      filter: "exit",
      label: "Program exit",
      description: "Stop at the end, to look at memory and go back",
    },
  ],
};

/** These are answered even while the program moves. */
const urgent = new Set(["pause", "threads", "disconnect"]);

interface Program {
  readonly launch: Launch;
  readonly scope: Scope;
  readonly variables: Variables;
  readonly diagnose: Debugged["diagnose"];
}

export class Adapter extends DebugSession {
  readonly #launcher: Launcher;
  readonly #receiveWaiting: () => void;
  #editor: Partial<Dap.InitializeRequestArguments> = {};
  #program: Program | undefined;
  #stopsAtExit = false;

  /** Set from the request for a motion until it has ended. */
  #motion: Motion | undefined;
  #wantsPause = false;
  #isPaused = false;
  readonly #waiting: Dap.Request[] = [];
  /** The events that are to follow the response that is being made. */
  readonly #afterResponse: Dap.Event[] = [];

  #handlers: Handlers = {
    initialize: (given: Dap.InitializeRequestArguments) => {
      this.#editor = given;
      return capabilities;
    },
    launch: (given: Record<string, unknown>) => this.#launch(launchOf(given)),
    setExceptionBreakpoints: ({
      filters,
    }: Dap.SetExceptionBreakpointsArguments) => {
      this.#stopsAtExit = filters.includes("exit");
    },
    threads: () => ({ threads: [thread] }),
    pause: () => {
      this.#wantsPause = this.#motion !== undefined;
    },
    disconnect: () => {},
  };

  constructor(launcher: Launcher, receiveWaiting: () => void) {
    super();
    this.#launcher = launcher;
    this.#receiveWaiting = receiveWaiting;
  }

  protected override dispatchRequest(request: Dap.Request): void {
    const { command, arguments: given = {} } = request;
    if (this.#motion && !urgent.has(command)) {
      this.#waiting.push(request);
      return;
    }

    const response: Dap.Response = new Response(request);
    try {
      if (!Object.hasOwn(this.#handlers, command))
        refuse(
          `\`${command}\` is not served${this.#program ? "" : " before `launch`"}`,
        );
      response.body = this.#handlers[command]?.(given as never);
    } catch (error) {
      const { message } = error as Error;
      response.success = false;
      response.message =
        error instanceof Refusal
          ? message
          : `cannot serve \`${command}\`: ${message}`;
    }
    this.sendResponse(response);
    this.#send(this.#afterResponse.splice(0));
    if (command === "disconnect") process.exit();
  }

  #send(events: readonly Dap.Event[]): void {
    for (const event of events) this.sendEvent(event);
  }

  #launch(launch: Launch): void {
    if (this.#program) refuse("a session has one program");

    const errors: Diagnostic[] = [];
    const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
    const { debugger: target, diagnose } =
      this.#launcher(launch, {
        isInterrupted: (wouldLoseWork) => this.#isInterrupted(wouldLoseWork),
        onOutput: (stream, bytes) => {
          const text = decoders[stream].decode(bytes, { stream: true });
          this.sendEvent(new OutputEvent(text, stream));
        },
        onDiagnostic: (diagnostic) => {
          if (diagnostic.severity === "error") errors.push(diagnostic);
          this.sendEvent(
            new OutputEvent(`${formatDiagnostic(diagnostic)}\n`, "stderr"),
          );
        },
      }) ?? refuse(`the program cannot be started: ${errors[0]?.message}`);

    const scope = new Scope(target);
    const variables = new Variables(scope);
    const program = { launch, scope, variables, diagnose };
    const sources = new Sources(
      scope.code,
      this.#editor.linesStartAt1 === false ? 0 : 1,
    );
    const onChange = (): void => {
      if (this.#editor.supportsInvalidatedEvent)
        this.#afterResponse.push(new InvalidatedEvent(["variables"]));
    };

    this.#program = program;
    this.#handlers = {
      ...this.#handlers,
      ...inspectionOf(scope, sources, variables, onChange),
      ...this.#motionHandlers(program),
    };
    this.#afterResponse.push(new InitializedEvent());
  }

  #motionHandlers(program: Program): Handlers {
    const handlerOf =
      (motion: Motion) =>
      ({ granularity }: Dap.NextArguments): object => {
        const unit = granularity === "instruction" ? granularity : "line";
        if (program.scope.state.ending && !motion.isBackward)
          this.#afterResponse.push(...farewell(program.scope));
        else
          this.#begin(program, motion, () =>
            motion.move(program.scope.debugger, unit),
          );
        return {};
      };
    return {
      ...Object.fromEntries(
        Object.entries(motions).map(([command, motion]) => [
          command,
          handlerOf(motion),
        ]),
      ),
      configurationDone: () =>
        this.#begin(program, motions.continue, () => firstStop(program)),
    };
  }

  /** It moves once the response has been sent. */
  #begin(program: Program, motion: Motion, move: () => Stop): void {
    this.#motion = motion;
    setImmediate(() => {
      this.#isPaused = false;
      const stop = move();
      const goesOn =
        stop.reason === "interrupted" && !this.#isPaused && !this.#wantsPause;
      this.#motion = undefined;
      this.#wantsPause = false;

      const { scope, variables, diagnose } = program;
      scope.follow(stop);
      variables.forget();
      if (!goesOn)
        this.#send(eventsOf(scope, diagnose, stop, this.#stopsAtExit));
      for (const request of this.#waiting.splice(0))
        this.dispatchRequest(request);
      if (goesOn && !this.#motion)
        this.#begin(program, motion, () => scope.debugger.resume());
    });
  }

  #isInterrupted(wouldLoseWork: boolean): boolean {
    if (!this.#motion) return false;

    this.#receiveWaiting();
    if (this.#wantsPause) {
      this.#wantsPause = false;
      this.#isPaused = true;
      return true;
    }
    const canGoOnLater = this.#motion === motions.continue && !wouldLoseWork;
    return canGoOnLater && this.#waiting.length > 0;
  }
}

/** The entry is `main`, if the start-up code leads there. */
function firstStop({ launch, scope }: Program): Stop {
  const { debugger: target, code } = scope;
  if (launch.noDebug) return target.resume();

  const stop = target.here();
  if (stop.reason !== "arrived") return stop;
  if (!launch.stopOnEntry) return target.resume();

  const isInStartUp = code.nameOf(scope.state.address) === "_start";
  const entry =
    isInStartUp && code.main !== undefined ? target.runTo([code.main]) : stop;
  return entry.reason === "arrived" ? { ...entry, reason: "start" } : entry;
}
