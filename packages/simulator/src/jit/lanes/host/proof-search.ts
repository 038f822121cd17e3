/**
 * Proofs as data in the WebAssembly memory, and the one small function that searches a list of them
 * for one whose conditions the slots meet.
 *
 * A proof is a header, the terms of the conditions on inputs and bounds, its scans, and the terms
 * of the conditions on what those find. All fields have 64 bits.
 */
import {
  type Condition,
  distinctLimit,
  type LaunchOperand,
  type Proof,
  type Sum,
} from "../../../execute/launch-guard.ts";
import { scannedIndexes } from "../../layout.ts";
import { FunctionWriter, type Label, op, types } from "../../wasm.ts";
import { area, slot } from "../layout.ts";

/** A list ends where `next` is zero. `early`, `scans` and `late` are where each part ends. */
// biome-ignore format: a line
const header = { next: 0, number: 8, early: 16, scans: 24, late: 32, isAnnounced: 40, size: 48 } as const;

/**
 * A term adds `coefficient × operand + constant` to a sum, which must then be at most `limit`, and
 * saves it at `result`. `kept` masks the sum for the next term. `operand` and `result` are addresses.
 */
// biome-ignore format: a line
const term = { operand: 0, coefficient: 8, constant: 16, limit: 24, kept: 32, result: 40, size: 48 } as const;

/** Terms fill in `first` and `last`, and read the last two. `wantsRepeats` is zero if none reads `repeats`. */
// biome-ignore format: a line
const scan = { first: 0, last: 8, stride: 16, mask: 24, wantsRepeats: 32, greatest: 40, repeats: 48, size: 56 } as const;

/** Of an input or a bound. */
export function slotAddressOf({ file, index }: LaunchOperand): number {
  return 8 * ((file === "input" ? slot.inputs : slot.bounds) + index);
}

/** The fields of a proof that is to lie at `start`. `bias` takes a guest's address into the WebAssembly memory. */
export function encodeProof(
  { conditions, scans, announce }: Proof,
  place: { start: number; next: number; number: number; bias: number },
): BigInt64Array {
  const isLate = ({ terms }: Condition): boolean =>
    terms.some(({ operand }) => operand.file in scan);
  const early = conditions.filter((each) => !isLate(each));
  const sums = [...early, ...scans.flatMap(({ first, last }) => [first, last])];
  const count = sums.reduce(
    (all, { terms }) => all + Math.max(terms.length, 1),
    0,
  );
  const firstScan = place.start + header.size + count * term.size;
  const scanAt = (index: number): number => firstScan + index * scan.size;

  const addressOf = ({ file, index }: LaunchOperand): number =>
    file === "greatest" || file === "repeats"
      ? scanAt(index) + scan[file]
      : slotAddressOf({ file, index });
  const needsRepeats = (at: number): boolean =>
    conditions.some(({ terms }) =>
      terms.some(
        ({ operand }) => operand.file === "repeats" && operand.index === at,
      ),
    );
  const encode = (
    { terms, constant }: Sum,
    limit: bigint,
    result: number,
  ): (bigint | number)[] => {
    const products = terms.map(({ operand, coefficient }) => [
      addressOf(operand),
      coefficient,
    ]);
    const last = products.pop() ?? [0, 0];
    return [
      ...products.flatMap((product) => [...product, 0, -1, -1, area.sink]),
      ...[...last, constant, limit, 0, result],
    ];
  };
  const test = (condition: Condition): (bigint | number)[] =>
    encode(condition, condition.limit, area.sink);
  const locate = (
    { terms, constant }: Sum,
    result: number,
  ): (bigint | number)[] =>
    encode({ terms, constant: constant + BigInt(place.bias) }, -1n, result);

  const parts = [
    ...early.flatMap(test),
    ...scans.flatMap(({ first, last }, at) => [
      ...locate(first, scanAt(at) + scan.first),
      ...locate(last, scanAt(at) + scan.last),
    ]),
    ...scans.flatMap(({ stride, size }, at) => {
      const mask = 256n ** BigInt(size) - 1n;
      return [0, 0, stride, mask, +needsRepeats(at), 0, 0];
    }),
    ...conditions.filter(isLate).flatMap(test),
  ];
  const ends = [
    firstScan,
    scanAt(scans.length),
    place.start + header.size + 8 * parts.length,
  ];
  return BigInt64Array.from(
    [place.next, place.number, ...ends, +!!announce, ...parts],
    BigInt,
  );
}

/**
 * `slot.proof` takes the address of a `next` field, and gives the number of the proof, or zero.
 * `announce` is a helper, which takes such a number and returns zero if the proof declines.
 */
export function translateSearch(announce: number): Uint8Array<ArrayBuffer> {
  const code = new FunctionWriter();
  const word = (): number => code.local(types.i32);
  const wide = (): number => code.local(types.i64);
  const [proof, at, end] = [word(), word(), word()];
  const [element, last, stride, byte] = [word(), word(), word(), word()];
  const [sum, mask, value, result] = [wide(), wide(), wide(), wide()];
  const nextProof: Label = {};
  const ofProof = (load: number, offset: number): FunctionWriter =>
    code.get(proof).access(load, offset);
  const field = (offset: number): FunctionWriter =>
    code.get(at).access(op.load64, offset);
  const address = (offset: number): FunctionWriter =>
    code.get(at).access(op.load32, offset);

  const testTerm = (): void => {
    address(term.operand).access(op.load64, 0);
    field(term.coefficient).emit(op.mul);
    field(term.constant).emit(op.add).get(sum).emit(op.add).tee(sum);
    field(term.limit).emit(op.gtU).branch(nextProof, op.brIf);
    address(term.result).get(sum).access(op.store64, 0);
    field(term.kept).get(sum).emit(op.and).set(sum);
  };

  const forEachValue = (body: () => void): void => {
    const nextElement: Label = {};
    address(scan.first).set(element);
    code.within(op.loop, nextElement, () => {
      code.get(element).access(op.load64, 0).get(mask).emit(op.and).set(value);
      body();
      code.get(element).get(stride).emit(op.add32).tee(element);
      code.get(last).emit(op.leU32).branch(nextElement, op.brIf);
    });
  };

  const findGreatest = (): void => {
    code.i64(0).set(result);
    forEachValue(() => {
      code.get(value).get(result).emit(op.gtU);
      code.when(() => code.get(value).set(result));
    });
    code.get(at).get(result).access(op.store64, scan.greatest);
  };

  /** It collects the bits that it finds set already, and then clears them all. */
  const findRepeats = (): void => {
    const byteOfValue = (): FunctionWriter =>
      code.getLow(value).i32(3).emit(op.shrU32);
    const bit = (): FunctionWriter =>
      code.i64(1).get(value).i64(7).emit(op.and, op.shl);
    const bits = (): FunctionWriter =>
      code.get(byte).load(1, false, scannedIndexes);
    code.i64(0).set(result);
    forEachValue(() => {
      byteOfValue().set(byte);
      bits();
      bit().emit(op.and).get(result).emit(op.or).set(result).get(byte);
      bits();
      bit().emit(op.or).store(1, scannedIndexes);
    });
    forEachValue(() => byteOfValue().i64(0).store(1, scannedIndexes));
  };

  const runScan = (): void => {
    address(scan.last).set(last);
    address(scan.stride).set(stride);
    field(scan.mask).set(mask);
    findGreatest();
    address(scan.wantsRepeats).when(() => {
      // A greatest element that is too great stays as the result, which is then not zero.
      code.get(result).i64(distinctLimit).emit(op.ltU).when(findRepeats);
      code.get(at).get(result).access(op.store64, scan.repeats);
    });
  };

  const part = (
    ofEnd: number,
    size: number,
    body: () => void,
  ): FunctionWriter =>
    ofProof(op.load32, ofEnd).set(end).count(at, size, end, body);

  code.loadSlot(slot.proof).emit(op.wrap).set(proof);
  code.storeSlot(slot.proof, () => code.i64(0));
  code.within(op.loop, nextProof, () => {
    ofProof(op.load32, header.next).tee(proof);
    code.when(() => {
      code.get(proof).i32(header.size).emit(op.add32).set(at).i64(0).set(sum);
      part(header.early, term.size, testTerm);
      part(header.scans, scan.size, runScan);
      part(header.late, term.size, testTerm);
      ofProof(op.load32, header.isAnnounced).when(() => {
        code.i32(announce);
        ofProof(op.load64, header.number).i64(0).i64(0).emit(op.call, 0);
        code.emit(op.eqz).branch(nextProof, op.brIf);
      });
      code.storeSlot(slot.proof, () => ofProof(op.load64, header.number));
    });
  });
  return code.codeSection();
}
