/**
 * Answers the messages that the protocol forbids with the errors that it prescribes, and passes on
 * the rest. So a handler runs only between `initialize` and `shutdown`, and has its parameters.
 */
import {
  type DataCallback,
  type Disposable,
  ErrorCodes,
  Message,
  type MessageWriter,
  type RequestMessage,
  type ResponseMessage,
  StreamMessageReader,
} from "vscode-languageserver/node";

/** The type of each required field, by its path. */
type Fields = Readonly<
  Record<string, "string" | "number" | "boolean" | "object">
>;
type Refusal = readonly [code: number, message: string];

const position = (path: string): Fields => ({
  [`${path}.line`]: "number",
  [`${path}.character`]: "number",
});
const document: Fields = { "textDocument.uri": "string" };
const place: Fields = { ...document, ...position("position") };

// biome-ignore format: a table
const parameters = new Map<string, Fields>([
  ["initialize",                       { capabilities: "object" }],
  ["completionItem/resolve",           { label: "string" }],
  ["textDocument/completion",          place],
  ["textDocument/definition",          place],
  ["textDocument/documentSymbol",      document],
  ["textDocument/hover",               place],
  ["textDocument/inlayHint",           { ...document, ...position("range.start"), ...position("range.end") }],
  ["textDocument/prepareRename",       place],
  ["textDocument/references",          { ...place, "context.includeDeclaration": "boolean" }],
  ["textDocument/rename",              { ...place, newName: "string" }],
  ["textDocument/semanticTokens/full", document],
]);

export class CheckingReader extends StreamMessageReader {
  readonly #writer: MessageWriter;
  #phase: "starting" | "serving" | "shut down" = "starting";

  constructor(input: NodeJS.ReadableStream, writer: MessageWriter) {
    super(input);
    this.#writer = writer;
    this.onError((error) => {
      if (error instanceof SyntaxError)
        this.#refuse(null, [ErrorCodes.ParseError, error.message]);
    });
  }

  get isShutDown(): boolean {
    return this.#phase === "shut down";
  }

  override listen(callback: DataCallback): Disposable {
    return super.listen((message) => {
      if (this.#admits(message)) callback(message);
    });
  }

  #admits(message: Message): boolean {
    if (Message.isResponse(message)) return true;
    if (Message.isNotification(message))
      return this.#phase === "serving" || message.method === "exit";
    if (!Message.isRequest(message)) {
      const id = (fieldAt(message, "id") ?? null) as ResponseMessage["id"];
      this.#refuse(id, [ErrorCodes.InvalidRequest, "this is not a request"]);
      return false;
    }

    const refusal = this.#outOfTurn(message) ?? missingParameter(message);
    if (refusal) this.#refuse(message.id, refusal);
    else this.#phase = message.method === "shutdown" ? "shut down" : "serving";
    return !refusal;
  }

  #outOfTurn({ method }: RequestMessage): Refusal | undefined {
    const isInitialize = method === "initialize";
    if (this.#phase === "starting" && !isInitialize)
      return [ErrorCodes.ServerNotInitialized, "`initialize` must come first"];
    if (this.#phase === "serving" && isInitialize)
      return [ErrorCodes.InvalidRequest, "the server is already initialized"];
    if (this.isShutDown)
      return [ErrorCodes.InvalidRequest, "only `exit` may follow `shutdown`"];
    return undefined;
  }

  #refuse(id: ResponseMessage["id"], [code, message]: Refusal): void {
    const response = { jsonrpc: "2.0", id, error: { code, message } };
    // An editor that has gone closes standard input too, which ends the server.
    this.#writer.write(response).catch(() => {});
  }
}

function missingParameter({
  method,
  params,
}: RequestMessage): Refusal | undefined {
  const [path, type] =
    Object.entries(parameters.get(method) ?? {}).find(
      ([path, type]) => typeof fieldAt(params, path) !== type,
    ) ?? [];
  return path === undefined
    ? undefined
    : [
        ErrorCodes.InvalidParams,
        `${method} needs \`${path}\`, of type ${type}`,
      ];
}

/** Null counts as absent. */
function fieldAt(value: unknown, path: string): unknown {
  return path
    .split(".")
    .reduce((outer, name) => Object(outer)[name] ?? undefined, value);
}
