/** A `.npz` file is a zip archive that has a member `NAME.npy` for each array. */
import { DataError } from "@linx/tensors";
import { zipMembers } from "./unzip.ts";

/** As much as a program and its arrays may take together. */
const maxMemberBytes = 2 ** 30;

/** The signature of a member, and that of the end of an empty archive. */
const signatures = ["PK\x03\x04", "PK\x05\x06"];

export function isNpz(file: Uint8Array): boolean {
  return signatures.includes(String.fromCharCode(...file.subarray(0, 4)));
}

/** The `.npy` file of one array. */
export function npzMember(file: Uint8Array, name: string): Uint8Array {
  const members = unzipping(() => zipMembers(file));
  const member = members.find((each) => each.name === `${name}.npy`);
  if (!member) {
    const names = members.flatMap(
      (each) => /.*(?=\.npy$)/.exec(each.name) ?? [],
    );
    throw new DataError(
      `it has no array \`${name}\``,
      `it holds ${names.map((each) => `\`${each}\``).join(", ") || "no arrays"}`,
    );
  }

  if (member.size > maxMemberBytes) {
    throw new DataError(
      `its array \`${name}\` inflates to ${member.size} bytes, and the limit is 1 GiB`,
    );
  }
  return unzipping(member.read);
}

function unzipping<Result>(action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw new DataError(
      `its zip archive is damaged (${(error as Error).message})`,
    );
  }
}
