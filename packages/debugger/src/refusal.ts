/** What the user has asked for cannot be done. The message says why. */
export class Refusal extends Error {}

export function refuse(message: string): never {
  throw new Refusal(message);
}
