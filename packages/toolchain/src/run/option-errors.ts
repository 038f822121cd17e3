/** Gathers what is wrong with the options that name symbols, so that all of it shows at once. */

import type { Diagnostic } from "@linx/diagnostics";
import { DataError } from "@linx/tensors";
import { fileError } from "../file-error.ts";

export class Refusals {
  readonly diagnostics: Diagnostic[] = [];

  /** The action's one result, or none if it is refused. */
  attempt<Result>(verb: string, name: string, action: () => Result): Result[] {
    try {
      return [action()];
    } catch (error) {
      if (!(error instanceof DataError)) throw error;

      const message = `cannot ${verb} \`${name}\`: ${error.message}`;
      this.diagnostics.push(
        fileError("option", message, undefined, error.help),
      );
      return [];
    }
  }
}
