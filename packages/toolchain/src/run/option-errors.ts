/** Collects the errors of options such as `load` and `call`, so that all are reported together. */

import type { Diagnostic } from "@linx/diagnostics";
import { DataError } from "@linx/tensors";
import { fileError } from "../file-error.ts";

export class OptionErrors {
  readonly diagnostics: Diagnostic[] = [];

  /** `[result]`, or `[]` after recording the action's `DataError`. */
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
