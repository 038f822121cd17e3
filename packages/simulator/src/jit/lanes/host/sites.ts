/** The translations of each hot body, and which one serves a launch from a given header. */
import type { Body } from "@linx/blocks";
import { getOrInsert } from "@linx/diagnostics";
import { boundLimits, ggpr, memoize } from "@linx/isa";
import type { Grid } from "../../../state/grid.ts";
import type { Launch } from "../../../state/launch.ts";
import type { LoadedBlock } from "../../../state/program.ts";
import { showsItsFlags } from "../../float-hazards.ts";
import type { JitContext, Translated } from "../../host.ts";
import { chunk } from "../../simd/graph.ts";
import type { Stubs } from "../../tiles/stub.ts";
import { Assumptions } from "../assumptions.ts";
import { type BodyShape, shapeOf } from "../body.ts";
import { type TranslatedBody, translateBody } from "../translate.ts";
import type { LogReader, Runtime, SideExit } from "../translation.ts";

/** Interpreting this many iterations costs about as much as interpreting one scalar block. */
const iterationsPerVisit = 2;

interface KnownBody {
  readonly shape: BodyShape;
  readonly assumptions: Assumptions;
  iterations: number;
  /** By variant. Undefined where the body cannot be translated. */
  readonly translations: Map<string, TranslatedBody | undefined>;
  /** How often they have been thrown away. */
  epoch: number;
  /** The header whose launches its counters now hold. */
  counted?: Site;
  /** Whether one header has had to empty those counters for another. */
  isShared?: boolean;
}

/** A separated block that has a body fit for translation. */
export interface Site {
  readonly block: LoadedBlock;
  readonly known: KnownBody;
  /** Divides the size of every group that it has had. */
  sizeUnit: number;
  /** The length of a row, and then the inputs. Each is undefined once two launches have differed in it. */
  constants?: (number | undefined)[];
  /** What its last launch ran, and a number for all that the choice depended on. */
  translated?: TranslatedBody;
  choice?: number;
  /** If scalar code launches it directly: the function for that, and either its stubs or its place in the table. */
  directRun?: Translated;
  stubs?: Stubs;
  /** Headers with tiles share a translation and its counters, unless this is set. */
  ownsCounters?: boolean;
  tableIndex?: number;
}

export function hasFixedBounds({ bindings }: LoadedBlock): boolean {
  return bindings.dimensions.every(({ register }) => register === ggpr.zero);
}

export function hasTiles({ bindings }: LoadedBlock): boolean {
  return bindings.inputTiles.length + bindings.outputTiles.length > 0;
}

/** A small input of a body with a loop may be its number of trips, which lets it be unrolled. */
function constantsOf(
  { grid, inputs }: Launch,
  { hasLoop }: BodyShape,
): (number | undefined)[] {
  const sizes = (hasLoop ? [...inputs] : []).map((input) =>
    input >= 0n && input <= boundLimits.largest ? Number(input) : undefined,
  );
  return [grid.rowLength, ...sizes];
}

export class Sites {
  readonly #context: JitContext;
  readonly #runtime: Runtime;
  /** By address. */
  readonly #sites = new Map<number, Site | undefined>();
  #countersUsed = 0;
  readonly #knownOf = memoize((body: Body): KnownBody | undefined => {
    const shape = shapeOf(body);
    if (
      !shape ||
      (this.#runtime.keepsFlags && !shape.floats.every(showsItsFlags))
    )
      return undefined;
    const assumptions = new Assumptions();
    return {
      shape,
      assumptions,
      iterations: 0,
      translations: new Map(),
      epoch: 0,
    };
  });

  constructor(context: JitContext, runtime: Runtime) {
    this.#context = context;
    this.#runtime = runtime;
  }

  /** Translated code neither checks formals nor rolls an atomic block back. */
  of(block: LoadedBlock): Site | undefined {
    const { address, body, hasIllegalPath, bindings } = block;
    if (!this.#sites.has(address)) {
      const known =
        body && !hasIllegalPath && !bindings.isAtomic && this.#knownOf(body);
      this.#sites.set(
        address,
        known ? { block, known, sizeUnit: chunk } : undefined,
      );
    }
    return this.#sites.get(address);
  }

  /** Counts a launch. The interpreter cannot hand a group over, so a body with a loop is hot at once. */
  isHot({ known }: Site, { groups, lanes }: Grid): boolean {
    known.iterations += groups * lanes;
    return (
      known.shape.hasLoop ||
      known.iterations >= this.#context.hotAfter * iterationsPerVisit
    );
  }

  /** SIMD has neither rounding modes nor flags. So groups are interpreted until the inexact flag is set, and in other modes. */
  isSteady({ known }: Site): boolean {
    const { floatFlags } = this.#context;
    return (
      !floatFlags || floatFlags.isSteady || known.shape.floats.length === 0
    );
  }

  /** With `log`, a translation that logs its accesses. */
  translationOf(
    site: Site,
    launch: Launch,
    log?: LogReader,
  ): TranslatedBody | undefined {
    const { grid, part, counts, inputs } = launch;
    if ((grid.lanes | grid.rowLength) % chunk !== 0) site.sizeUnit = 1;
    site.constants ??= constantsOf(launch, site.known.shape);
    site.constants.forEach((known, at, all) => {
      if (known === undefined) return;
      if (known === (at === 0 ? grid.rowLength : Number(inputs[at - 1])))
        return;
      all[at] = undefined;
      site.choice = undefined;
    });

    // All else that selects a translation, packed into one number, since the full key is slow to build.
    const flags = 8 * +!!part + 4 * +grid.spansRows + 2 * +!!counts + +!!log;
    const choice = (site.known.epoch * 2 * chunk + site.sizeUnit) * 16 + flags;
    if (choice !== site.choice) {
      site.choice = choice;
      site.translated = this.#translate(site, launch, log);
      this.publish(site);
    }
    return site.translated;
  }

  /** Has direct launches call the site's translation, if it suits the observers. Entry zero of the table just returns. */
  publish(site: Site): void {
    const { host, observers } = this.#context;
    const { tableIndex, stubs, translated } = site;
    if (!tableIndex && !stubs) return;
    const suits =
      translated?.isLogged === false &&
      translated.counters.all.length > 0 === observers.areCounting;
    stubs?.clear();
    site.directRun = suits ? translated.run : undefined;
    if (tableIndex)
      host.table.set(tableIndex, site.directRun ?? host.table.get(0));
  }

  /** Drops the assumption that has led to a side exit, if there is one. */
  learn({ known }: Site, { assumption, steps }: SideExit): void {
    if (!assumption) return;
    known.assumptions.drop(assumption, steps);
    known.translations.clear();
    known.epoch += 1;
  }

  #translate(
    { block, known, sizeUnit, ownsCounters, constants = [] }: Site,
    { grid, scratch, schedule, part, counts }: Launch,
    log: LogReader | undefined,
  ): TranslatedBody | undefined {
    const { shape, assumptions, translations } = known;
    const [rowLength, ...inputs] = constants;
    const variant = {
      lanes: grid.lanes,
      isFlat: grid.spansRows,
      sizeUnit,
      rowLength,
      inputs,
      hasScratch: scratch !== undefined,
      isInOrder: schedule === "forward" && !part,
      fixed: hasFixedBounds(block) ? grid : undefined,
    };
    // Counts are by header, and only the host can tell apart those that share counters.
    const owner =
      counts && ((hasTiles(block) && !ownsCounters) || block.address);

    return getOrInsert(
      translations,
      JSON.stringify([variant, owner, !!log]),
      () => {
        const firstCounter = counts && this.#countersUsed;
        const request = { shape, variant, assumptions, firstCounter, log };
        const translated = translateBody(
          request,
          this.#runtime,
          this.#context.host,
        );
        this.#countersUsed += translated?.counters.all.length ?? 0;
        return translated;
      },
    );
  }
}
