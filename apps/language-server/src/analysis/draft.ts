/** An object assembled despite errors, without its bad statements, and its memoised findings. */
import { Image, type Recovery, recover } from "@linx/blocks";
import { type ObjectFile, writeElf } from "@linx/elf";
import { type Policy, type RatedFinding, validate } from "@linx/validator";

export class Draft {
  readonly image: Image;
  readonly #bytes: Uint8Array;
  #recovery: Recovery | undefined;
  #findings: readonly RatedFinding[] | undefined;

  /** A keystroke in a comment or a half-typed line leaves the object as it was, and so its findings. */
  constructor(object: ObjectFile, earlier?: Draft) {
    this.image = new Image(object);
    this.#bytes = writeElf(object);
    if (!earlier || !areEqual(this.#bytes, earlier.#bytes)) return;

    this.#recovery = earlier.#recovery;
    this.#findings = earlier.#findings;
  }

  get recovery(): Recovery {
    this.#recovery ??= recover(this.image);
    return this.#recovery;
  }

  /** `policy` is the same for all versions of a source. */
  findings(policy: Policy): readonly RatedFinding[] {
    this.#findings ??= validate(this.image, policy, this.recovery);
    return this.#findings;
  }
}

function areEqual(a: Uint8Array, b: Uint8Array): boolean {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  return same === a.length && same === b.length;
}
