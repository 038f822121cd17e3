/** Data that cannot be used. Its message completes a sentence such as "cannot load `x`: ...". */
export class DataError extends Error {
  readonly help: string | undefined;

  constructor(message: string, help?: string) {
    super(message);
    this.help = help;
  }
}
