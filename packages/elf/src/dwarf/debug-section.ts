/** A field that the linker fills with where something starts. */
export interface DebugPointer<Target> {
  readonly offset: number;
  readonly size: number;
  /** A code section as the caller knows it, or a debug section by its name. */
  readonly target: Target | string;
  readonly addend: number;
}

/** A debug section while it is being written. */
export class DebugSection<Code = unknown> {
  readonly name: string;
  readonly bytes: number[] = [];
  readonly pointers: DebugPointer<Code>[] = [];

  constructor(name: string) {
    this.name = name;
  }

  byte(...values: number[]): void {
    this.bytes.push(...values);
  }

  integer(size: number, value: number, at = this.bytes.length): void {
    for (let index = 0; index < size; index++)
      this.bytes[at + index] = Math.floor(value / 256 ** index) % 256;
  }

  uleb128(value: number): void {
    let rest = value;
    for (; rest >= 0x80; rest = Math.floor(rest / 0x80))
      this.byte(0x80 | (rest & 0x7f));
    this.byte(rest);
  }

  sleb128(value: number): void {
    let rest = value;
    for (; rest < -0x40 || rest >= 0x40; rest = Math.floor(rest / 0x80))
      this.byte(0x80 | (rest & 0x7f));
    this.byte(rest & 0x7f);
  }

  string(text: string): void {
    for (const byte of new TextEncoder().encode(`${text}\0`)) this.byte(byte);
  }

  /** The field holds the addend too, for readers that do not know our relocations. */
  pointer(size: number, target: Code | string, addend = 0): void {
    this.pointers.push({ offset: this.bytes.length, size, target, addend });
    this.integer(size, addend);
  }

  /** Prefixes what `write` adds with its length in 32 bits. */
  withLength(write: () => void): void {
    const at = this.bytes.length;
    this.integer(4, 0);
    write();
    this.integer(4, this.bytes.length - at - 4, at);
  }
}
