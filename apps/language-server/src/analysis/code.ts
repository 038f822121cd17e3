/** The instructions that a source has made: where each is written, and what it is part of. */
import type { Assembled } from "@linx/assembler";
import {
  type Block,
  type BlockNode,
  type BlockTable,
  type Body,
  bodyAddressOf,
  descriptorsOf,
  Graph,
  type Image,
} from "@linx/blocks";
import {
  getOrInsert,
  groupBy,
  isInSource,
  lastAtOrBefore,
  type SourceLocation,
} from "@linx/diagnostics";
import type { Instruction } from "@linx/isa";
import type { Draft } from "./draft.ts";

/** An instruction, in a block or else in the bodies that reach it. */
export interface Site {
  readonly instruction: Instruction;
  readonly place: SourceLocation;
  /** The line of the main file that led to it. */
  readonly line: number;
  readonly block?: Block;
  readonly bodies: Body[];
}

/** Where the bytes are written: in a source, or in a listing that stands in for one. */
type Origin = Pick<Assembled, "locate" | "diagnostics">;

/** The place in the main file that led to another, through macros and includes. */
export function rootOf(place: SourceLocation): SourceLocation {
  return place.chain?.at(-1)?.location ?? place;
}

/** Of the statement that made the byte at an address. */
export function placeAt(
  image: Image,
  { locate }: Origin,
  address: number,
): SourceLocation | undefined {
  const code = image.sectionAt(address);
  return code && locate(code.section, address - code.address);
}

/** The statements that are wrong, and so are missing or incomplete. */
export function badStatementsOf({ diagnostics }: Origin): SourceLocation[] {
  return diagnostics.flatMap(({ severity, labels: [culprit] }) =>
    severity === "error" && culprit && isInSource(culprit.location)
      ? culprit.location
      : [],
  );
}

/** The block whose `B.TEXT` the site is. */
export function blockNamingBody(site: Site | undefined): Block | undefined {
  const [text] = site?.block ? descriptorsOf(site.block, "body") : [];
  return text?.instruction === site?.instruction ? site?.block : undefined;
}

export function partsOf(block: Block): Instruction[] {
  const { header, descriptors, instructions, stop } = block;
  return [
    ...(header && header !== instructions[0] ? [header] : []),
    ...descriptors.map(({ instruction }) => instruction),
    ...instructions,
    ...(stop ? [stop] : []),
  ];
}

export class Code {
  readonly image: Image;
  readonly table: BlockTable;
  readonly bodies: readonly Body[];
  /** In the order of the main file. */
  readonly sites: readonly Site[];
  readonly badStatements: readonly SourceLocation[];
  readonly #byAddress = new Map<number, Site>();
  readonly #headers = new Map<number | undefined, Block[]>();
  #graph: BlockNode[] | undefined;
  #byPlace: SiteIndex | undefined;
  #byRoot: SiteIndex | undefined;
  #importers: Map<string, Block[]> | undefined;

  /** If `blocks` are given, the others have no sites. */
  constructor(
    { image, recovery }: Pick<Draft, "image" | "recovery">,
    assembled: Origin,
    blocks = recovery.blocks,
  ) {
    const { table, bodies } = recovery;
    this.image = image;
    this.table = table;
    this.bodies = bodies;

    const add = (instruction: Instruction, block?: Block): Site | undefined => {
      const { address } = instruction;
      const place = placeAt(image, assembled, address);
      if (!place) return undefined;

      const { line } = rootOf(place);
      const site = { instruction, place, line, block, bodies: [] };
      this.#byAddress.set(address, site);
      return site;
    };
    for (const block of blocks) {
      for (const instruction of partsOf(block)) add(instruction, block);
    }
    for (let row = 0; row < table.length; row++) {
      if (table.isPredecoded(row)) continue;
      const block = this.siteAt(table.address(row))?.block ?? table.block(row);
      const body = bodyAddressOf(image, block);
      if (body !== undefined) append(this.#headers, body, block);
    }
    for (const body of bodies) {
      for (const [address, { instruction }] of body.steps)
        (this.siteAt(address) ?? add(instruction))?.bodies.push(body);
    }

    this.sites = [...this.#byAddress.values()].sort((a, b) => a.line - b.line);
    this.badStatements = badStatementsOf(assembled);
  }

  get graph(): readonly BlockNode[] {
    const { table } = this;
    this.#graph ??= Graph.of(table).nodes([...Array(table.length).keys()]);
    return this.#graph;
  }

  siteAt(address: number): Site | undefined {
    return this.#byAddress.get(address);
  }

  /** What a statement has made: in a macro, something for each call. */
  sitesOf(statement: SourceLocation): Site[] {
    this.#byPlace ??= new SiteIndex(this.sites, ({ place }) => place);
    return this.#byPlace.within(statement);
  }

  /** What a statement of the main file has led to, through macros and includes. */
  sitesFrom(statement: SourceLocation): Site[] {
    this.#byRoot ??= new SiteIndex(this.sites, ({ place }) => rootOf(place));
    return this.#byRoot.within(statement);
  }

  /** The last site before a line of the main file, those of the line, and the first after it. */
  around(line: number): { before?: Site; within: Site[]; after?: Site } {
    const first = lastAtOrBefore(this.sites, line - 1, (at) => at.line) + 1;
    const next = lastAtOrBefore(this.sites, line, (at) => at.line) + 1;
    const { sites } = this;
    return {
      before: sites[first - 1],
      // A line may hold thousands of statements.
      get within() {
        return sites.slice(first, next);
      },
      after: sites[next],
    };
  }

  /** For a line with no code, a site of the block or body that encloses it, if any does. */
  enclosingSite(line: number): Site | undefined {
    const { before } = this.around(line);
    const role = before?.instruction.form.role.kind;
    const isOpen = role && role !== "stop" && role !== "template";
    return isOpen ? before : this.bodySiteAfter(line);
  }

  bodySiteAfter(line: number): Site | undefined {
    const { after } = this.around(line);
    return after?.bodies.length ? after : undefined;
  }

  /** The blocks that run a site as part of their body. */
  headersOf({ bodies }: Site): Block[] {
    return bodies.flatMap(({ address }) => this.#headers.get(address) ?? []);
  }

  /** The names by which a header in another file may run a site. */
  exportsOf({ bodies }: Site): string[] {
    return bodies.flatMap(({ address }) => {
      const symbol = this.image.symbolBefore(address);
      return symbol?.isGlobal && symbol.address === address ? symbol.name : [];
    });
  }

  /** The blocks whose body is a symbol that is left to the linker. */
  headersImporting(name: string): Block[] {
    this.#importers ??= this.#findImporters();
    return this.#importers.get(name) ?? [];
  }

  #findImporters(): Map<string, Block[]> {
    const importers = new Map<string, Block[]>();
    for (const { section, address } of this.image.sections) {
      for (const { offset, symbol, addend } of section.relocations) {
        const block = blockNamingBody(this.siteAt(address + offset));
        const isImport = symbol?.section === "undefined" && addend === 0n;
        if (block && isImport) append(importers, symbol.name, block);
      }
    }
    return importers;
  }
}

/** Sites by line, and within a line by column. */
class SiteIndex {
  readonly #byLine: Map<string, Site[]>;
  readonly #columnOf: (site: Site) => number;

  constructor(sites: readonly Site[], placeOf: (site: Site) => SourceLocation) {
    this.#columnOf = (site) => placeOf(site).column;
    this.#byLine = groupBy(
      sites.toSorted((a, b) => this.#columnOf(a) - this.#columnOf(b)),
      (site) => `${placeOf(site).line} ${placeOf(site).file}`,
    );
  }

  within({ file, line, column, length }: SourceLocation): Site[] {
    const sites = this.#byLine.get(`${line} ${file}`) ?? [];
    const firstFrom = (start: number): number =>
      lastAtOrBefore(sites, start - 1, this.#columnOf) + 1;
    return sites.slice(firstFrom(column), firstFrom(column + length));
  }
}

export function append<Key, Item>(
  lists: Map<Key, Item[]>,
  key: Key,
  item: Item,
): void {
  getOrInsert(lists, key, () => []).push(item);
}
