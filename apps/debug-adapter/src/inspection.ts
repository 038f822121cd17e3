/** The requests that look at a stopped program, or change it where it stands. */
import { type Scope, splitAssignment } from "@linx/debugger";
import { hex } from "@linx/diagnostics";
import type { DebugProtocol as Dap } from "@vscode/debugprotocol";
import { EditorBreakpoints } from "./breakpoints.ts";
import { Disassembly } from "./disassembly.ts";
import { hovered } from "./hover.ts";
import type { Sources } from "./sources.ts";
import type { Variables } from "./variables.ts";

/** By command. Each takes the arguments of its request, and gives the body of the response. */
export type Handlers = Readonly<Record<string, (given: never) => unknown>>;

/** `onChange` is called when values other than the one that was set may have changed. */
export function inspectionOf(
  scope: Scope,
  sources: Sources,
  variables: Variables,
  onChange: () => void,
): Handlers {
  const breakpoints = new EditorBreakpoints(scope, sources);
  const disassembly = new Disassembly(scope.code, sources);
  const set = (
    expression: string,
    value: string,
  ): ReturnType<Variables["set"]> => {
    const shown = variables.set(expression, value);
    onChange();
    return shown;
  };

  return {
    setBreakpoints: (given: Dap.SetBreakpointsArguments) =>
      breakpoints.atLines(given),
    setFunctionBreakpoints: (given: Dap.SetFunctionBreakpointsArguments) =>
      breakpoints.atFunctions(given),
    setInstructionBreakpoints: (
      given: Dap.SetInstructionBreakpointsArguments,
    ) => breakpoints.atInstructions(given),
    setDataBreakpoints: (given: Dap.SetDataBreakpointsArguments) =>
      breakpoints.onData(given),
    dataBreakpointInfo({
      variablesReference,
      name,
    }: Dap.DataBreakpointInfoArguments) {
      const text = variablesReference
        ? variables.expressionOf(variablesReference, name)
        : name;
      return variables.isInMemory(text)
        ? {
            dataId: text,
            description: text,
            accessTypes: ["write", "read", "readWrite"],
          }
        : { dataId: null, description: "only memory can be watched" };
    },

    stackTrace({ startFrame = 0, levels }: Dap.StackTraceArguments) {
      const frames = framesOf(scope, sources);
      const end = levels ? startFrame + levels : undefined;
      return {
        stackFrames: frames.slice(startFrame, end),
        totalFrames: frames.length,
      };
    },
    source: ({ sourceReference }: Dap.SourceArguments) => ({
      content: sources.textOf(sourceReference),
    }),
    disassemble: (given: Dap.DisassembleArguments) => ({
      instructions: disassembly.around(given),
    }),

    scopes: ({ frameId }: Dap.ScopesArguments) => ({
      scopes: variables.scopes(frameId === innermost),
    }),
    variables: (given: Dap.VariablesArguments) => ({
      variables: variables.children(given),
    }),
    setVariable: ({
      variablesReference,
      name,
      value,
    }: Dap.SetVariableArguments) =>
      set(variables.expressionOf(variablesReference, name), value),
    setExpression: ({ expression, value }: Dap.SetExpressionArguments) =>
      set(expression, value),
    evaluate({ expression, context, line, format }: Dap.EvaluateArguments) {
      const sides = context === "repl" && splitAssignment(expression);
      const isHere =
        line === undefined ||
        line === sources.placeOf(scope.state.address)?.line;
      const text =
        context === "hover" ? hovered(scope, expression, isHere) : expression;
      const { value, ...shown } = sides
        ? set(...sides)
        : variables.show(text, format);
      return { ...shown, result: value };
    },
  };
}

const innermost = 1;

function framesOf({ state, code }: Scope, sources: Sources): Dap.StackFrame[] {
  const hasExited = state.ending?.kind === "exit";
  const addresses = hasExited ? [state.address] : state.callStack().frames;
  const group = state.group()?.number;
  return addresses.map((address, at) => {
    const place = sources.placeOf(address);
    const inGroup = at === 0 && group !== undefined ? `, group ${group}` : "";
    return {
      id: innermost + at,
      name: (code.nameOf(address) ?? hex(address)) + inGroup,
      instructionPointerReference: hex(address),
      line: 0,
      column: place ? 1 : 0,
      ...place,
    };
  });
}
