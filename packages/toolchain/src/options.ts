/** What the public functions take. */
import type { Diagnostic } from "@linx/diagnostics";
import type { Part } from "@linx/disassembler";
import type { TraceLevel, TraceRecord } from "@linx/simulator";
import type { Data, Layout } from "@linx/tensors";
import type { Machine, TimelineBar } from "@linx/timing";

/** Assembly source, an object, an archive or an executable: the contents tell which. */
export interface InputFile {
  /** For diagnostics. */
  readonly name: string;
  /** Source may be text, or its bytes in UTF-8. */
  readonly contents: string | Uint8Array;
  /** Whether all members of an archive are linked, and not just those that are needed. */
  readonly wholeArchive?: boolean;
}

export interface BuildOptions {
  /** Of source that has no `.dialect` line. The default is `manual`. */
  readonly dialect?: "manual" | "linxv5" | "llvm";
  /** Absolute symbols that every source file starts with, and that a link defines for objects. */
  readonly symbols?: Readonly<Record<string, bigint | number>>;
  /** The macros that the C preprocessor was given. It is an error if a directive such as `.ifdef` tests one. */
  readonly preprocessorNames?: readonly string[];
  /** Finds what `.include`, `.incbin` or a thin archive names in the file `from`, or gives undefined. */
  readonly include?: (path: string, from: string) => InputFile | undefined;
  /** Takes the text of each `.print`. */
  readonly onPrint?: (text: string) => void;
  /** Whether the instructions of scalar blocks take their shortest encodings. */
  readonly compress?: boolean;
  /** Whether source gets a DWARF line table. */
  readonly debugInfo?: boolean;
  /** Whether blocks are checked before they are written or run. The default is true. */
  readonly check?: boolean;
  /** Rules to ignore, by code. */
  readonly allow?: readonly string[];
  /** Whether warnings are errors. */
  readonly strict?: boolean;
}

export interface AssembleOptions extends BuildOptions {
  readonly file: InputFile;
  /** Whether to make a listing. */
  readonly listing?: boolean;
}

export interface CheckOptions extends Omit<BuildOptions, "check"> {
  readonly files: readonly InputFile[];
}

export interface LinkOptions extends BuildOptions {
  readonly files: readonly InputFile[];
  /** The symbol at which execution starts. The default is `_start`. */
  readonly entry?: string;
  /** Whether the runtime library supplies what the files lack. The default is true. */
  readonly runtime?: boolean;
  /** Linker scripts, which act as one. */
  readonly scripts?: readonly InputFile[];
  /** Whether the sections that nothing reaches are left out. */
  readonly gcSections?: boolean;
  /** Is told of each section that `gcSections` leaves out. */
  readonly onUnused?: (file: string, section: string) => void;
  /** Symbols that count as used: archives supply them, and `gcSections` keeps them. */
  readonly keep?: readonly string[];
  /** For each of these, an undefined `NAME` means `__wrap_NAME`, and an undefined `__real_NAME` means `NAME`. */
  readonly wrap?: readonly string[];
  /** Hashes the program into the identifier of a `.note.gnu.build-id`. It gives as many bytes whatever it is given. */
  readonly buildId?: (contents: readonly Uint8Array[]) => Uint8Array;
  /** Whether identical separated bodies are stored once. The default is true. */
  readonly fold?: boolean;
  /** The default is `elf`. */
  readonly outputFormat?: "elf" | "binary" | "verilog";
  /** Whether the executable goes without names and debugging information. */
  readonly strip?: boolean;
  /** Whether it goes without debugging information only. */
  readonly stripDebug?: boolean;
  /** Whether to make an object that can be linked again, in place of an executable. */
  readonly relocatable?: boolean;
  /** Whether to make a map. */
  readonly map?: boolean;
}

export interface RunOptions
  extends Omit<
    LinkOptions,
    "outputFormat" | "buildId" | "strip" | "stripDebug" | "map" | "relocatable"
  > {
  /** A function to run in place of the whole program, which then needs no entry point. */
  readonly call?: string;
  /**
   * What the program finds in `argv`, after its own name. Or the arguments of `call`:
   * integers, floats such as `"f32=0.5"`, and addresses such as `"x"` and `"x+64"`. A name that the
   * program does not define is an array, which is allocated with the size of its `load`, `expect` or `save`.
   */
  readonly arguments?: readonly (string | number | bigint)[];
  /**
   * Data to put in memory before the program starts. Each key is a place: a symbol,
   * `"x+64"`, `"0x50001000"`, `"sp-2048"`, or `"sp-2048@4096"` to round that down.
   */
  readonly load?: Readonly<Record<string, Data>>;
  /** Data to write over the start of places, after `load`. */
  readonly set?: Readonly<Record<string, Data>>;
  /** What places must hold once the program has exited. */
  readonly expect?: Readonly<Record<string, Data>>;
  /** An element may be off by `atol + rtol * abs(expected)`. Both are 0 by default. */
  readonly rtol?: number;
  readonly atol?: number;
  /** Places to read into `saved`. A type or shape may be left to `expect` or `load`. */
  readonly save?: Readonly<Record<string, Layout>>;
  /** The default is `fast`. */
  readonly engine?: "fast" | "reference";
  /** Lanes in a group: a power of two up to 64, which is the default. */
  readonly lanes?: number;
  /** The order in which the groups of a parallel block run. The default is `forward`. */
  readonly schedule?: "forward" | "reverse" | `random:${number}`;
  /** Whether to report races, overruns and reads of what nothing wrote. By default, a run with `expect` does. */
  readonly sanitize?: boolean;
  /** Whether to report A8.13 too. It implies `sanitize`. */
  readonly sanitizeScalarOverlap?: boolean;
  /** Starts the program in ACR0, with no arguments. One that defines `__end_init_stack` always starts so. */
  readonly bareMetal?: boolean;
  /** Stops the program once it has committed this many blocks. */
  readonly maxBlocks?: number;
  /**
   * All of standard input, which is empty by default. Or a function that is called as
   * the program reads, and gives up to `limit` bytes, or none at the end.
   */
  readonly stdin?: string | Uint8Array | ((limit: number) => Uint8Array);
  /** Bytes for the heap and the stack, from 16 MiB to 2 GiB. The default is 256 MiB. */
  readonly memory?: number;
  /** Takes each record of a trace as it comes. */
  readonly onTrace?: (record: TraceRecord) => void;
  /** The default is `block`. */
  readonly traceLevel?: TraceLevel;
  /** Whether to count by block kind. */
  readonly stats?: boolean;
  /** Whether to count by function and by line. */
  readonly profile?: boolean;
  /** Whether to estimate the cycles. `machine` and `onTimeline` turn it on too. */
  readonly cycles?: boolean;
  /** The parameters in which the estimate's machine differs from the official cycle model's. */
  readonly machine?: Partial<Machine>;
  /** Takes each tile block and separated block, as it leaves its unit. */
  readonly onTimeline?: (bar: TimelineBar) => void;
  /** Called very often while the program runs, inside a separated block too. Giving true stops the run. */
  readonly onProgress?: (progress: Progress) => unknown;
  /** Takes output as it comes, which the result then does not collect. */
  readonly onOutput?: (stream: "stdout" | "stderr", bytes: Uint8Array) => void;
  /** Takes each diagnostic as it comes, so warnings arrive before the program runs. */
  readonly onDiagnostic?: (diagnostic: Diagnostic) => void;
}

export interface Progress {
  /** Committed so far. */
  readonly blocks: number;
  readonly instructions: number;
  /** For people, such as `scale+0x8, group 12`. It is valid only during the call. */
  where(): string;
}

export interface DisassembleOptions {
  /** An object, an executable or an archive. */
  readonly file: InputFile;
  /** The default is the code. `assembly` is source that assembles back, and goes with nothing else. */
  readonly show?: readonly Part[];
  /** Finds the files that the line table names, for `source`, and the members of a thin archive. */
  readonly include?: BuildOptions["include"];
}
