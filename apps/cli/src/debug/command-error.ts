/** A command cannot be carried out. The message says why. */
export class CommandError extends Error {}

export function refuse(message: string): never {
  throw new CommandError(message);
}
