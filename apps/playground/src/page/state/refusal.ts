/** Why the page cannot do what the user asked. The message is shown as it is. */
export class Refusal extends Error {}
