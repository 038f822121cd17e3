/** Why the page cannot do what the user asked. The message is shown as it is. */
export class Refusal extends Error {}

/** Hands a refusal to the page's notice. Left uncaught, Firefox would log it as a fault of the page. */
export function announce(error: unknown): void {
  if (error instanceof Refusal)
    dispatchEvent(new ErrorEvent("error", { error }));
  else reportError(error);
}
