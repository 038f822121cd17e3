/**
 * The host's part in the launches that translated scalar code makes (see scalar/launch.ts).
 *
 * A region calls a plain body itself. For one that has tiles, a loop or visible floating-point flags
 * it calls a service, which binds the tiles, calls the body and commits them, until a stub takes that
 * over. None builds a `Launch`, unless the body stops early and the driver has to go on with it.
 */
import type { BoundTiles } from "../../../execute/separated.ts";
import { bindLaunch, bindTiles } from "../../../execute/separated.ts";
import { commitTiles, discardTiles } from "../../../execute/tiles/binding.ts";
import { BodyCounts } from "../../../state/body-counts.ts";
import type { Launch } from "../../../state/launch.ts";
import type { LoadedBlock } from "../../../state/program.ts";
import { isTrap, type JitContext, type Translated } from "../../host.ts";
import { exchange } from "../../layout.ts";
import { Stubs } from "../../tiles/stub.ts";
import { slot } from "../layout.ts";
import { writeLaunch } from "./launch-stub.ts";
import type { ProofSearch, Proofs } from "./proofs.ts";
import { hasFixedBounds, hasTiles, type Site, type Sites } from "./sites.ts";
import type { Slots } from "./slots.ts";

/** How a region reaches a body: an index in the table of functions, and the number of a service if that is not the body's own. */
export interface LaunchTarget {
  readonly index: number;
  readonly service?: number;
  readonly hasLoop: boolean;
  /** Present if the launch needs a proof. */
  readonly search?: ProofSearch;
}

/** A launch of fewer instructions gets counters of its own. Beside a longer one, sharing them costs little. */
const shortLaunch = 1000;

const noTiles: BoundTiles = { inputs: [], outputs: [], scratch: undefined };

function usesTiles({ block, known }: Site): boolean {
  return known.shape.accessesTiles || hasTiles(block);
}

export class DirectLaunches {
  readonly #context: JitContext;
  readonly #sites: Sites;
  readonly #slots: Slots;
  readonly #proofs: Proofs;
  readonly #targets = new Map<Site, LaunchTarget>();
  /** Of the launch that a service has left unfinished: its tiles, and what a safepoint has thrown. */
  #tiles: BoundTiles | undefined;
  #stop: unknown;

  constructor(context: JitContext, sites: Sites, slots: Slots, proofs: Proofs) {
    this.#context = context;
    this.#sites = sites;
    this.#slots = slots;
    this.#proofs = proofs;
  }

  allows(block: LoadedBlock): boolean {
    const { schedule, observers } = this.#context;
    const { kind, illegal, bindings } = block;
    return (
      kind.model === "lanes" &&
      !illegal &&
      !bindings.trapsAfterCommit &&
      (!bindings.flatGroups || hasFixedBounds(block)) &&
      (schedule === "forward" || !kind.isParallel) &&
      observers.allowDirectLaunches(block) &&
      this.#sites.of(block) !== undefined
    );
  }

  /** Until the body is translated, the target runs no group. */
  targetOf(block: LoadedBlock): LaunchTarget {
    const site = this.#sites.of(block) as Site;
    const target = this.#targets.get(site) ?? this.#newTarget(site);
    this.#targets.set(site, target);
    this.#sites.publish(site);
    return { ...target, search: this.#proofs.searchFor(block) };
  }

  /** After a side exit at `block`: the launch, if a service has begun it. */
  takeLaunch(block: LoadedBlock): Launch | undefined {
    const tiles = this.#tiles;
    this.#tiles = undefined;
    if (!tiles || block.kind.model !== "lanes") return undefined;
    return bindLaunch(this.#context, block, block.kind, tiles);
  }

  /** Throws what has stopped the body of that launch, if something has. */
  readonly rethrow = (): void => {
    const stop = this.#stop;
    this.#stop = undefined;
    if (stop) throw stop;
  };

  /**
   * Headers with tiles share the counters of their body, so what another has left there is reported first.
   * Its stubs go, since they would not claim the counters back.
   */
  claimCounters(site: Site): void {
    const { known } = site;
    if (known.counted === site || site.ownsCounters) return;
    if (known.counted?.directRun && this.#context.observers.areCounting) {
      this.#report(known.counted);
      known.counted.stubs?.clear();
      known.isShared = true;
    }
    known.counted = site;
  }

  reportCounts(): void {
    for (const site of this.#targets.keys()) {
      this.claimCounters(site);
      this.#report(site);
    }
  }

  #report({ block, translated }: Site): void {
    const { observers } = this.#context;
    if (!translated || !observers.areCounting) return;
    const counts = new BodyCounts();
    this.#slots.takeCounts(translated.counters, counts);
    observers.notify?.countLaunches(block, counts);
  }

  #newTarget(site: Site): LaunchTarget {
    const { host, floatFlags } = this.#context;
    const { hasLoop, floats } = site.known.shape;
    const hasFlags = floatFlags && floats.length > 0;
    if (hasLoop || hasFlags || usesTiles(site)) {
      site.stubs = new Stubs(this.#context, site.block, () =>
        this.#serve(site),
      );
      return { index: site.stubs.index, service: site.stubs.service, hasLoop };
    }

    site.tableIndex = host.table.grow(1);
    return { index: site.tableIndex, hasLoop };
  }

  /** The region has described the launch in the slots, but for its tiles. A stub may have begun it. */
  #serve(site: Site): boolean {
    const slots = this.#slots;
    const { block, directRun } = site;
    const groups = slots.get(slot.endGroup);
    const number = slots.get(slot.proof);
    const proof = this.#proofs.takeFound();
    if (slots.get(slot.isUnderway) > 0) {
      this.#tiles = bindTiles(this.#context.machine, block, groups, true);
      proof?.admits(this.#tiles.inputs, this.#tiles.outputs);
      return false;
    }

    if (!directRun || !this.#sites.isSteady(site)) return false;
    const tiles = usesTiles(site) ? this.#tryToBind(block, groups) : noTiles;
    if (!tiles) return false;
    if (proof && !proof.admits(tiles.inputs, tiles.outputs)) {
      discardTiles(this.#context.machine, block, tiles.outputs);
      return false;
    }

    this.claimCounters(site);
    if (tiles !== noTiles)
      slots.describeTiles(tiles.inputs, tiles.outputs, tiles.scratch);
    this.#call(directRun);

    const isDone =
      slots.get(slot.group) === groups &&
      slots.get(slot.instructions) <= slots.get(exchange.launchBudget);
    if (isDone) {
      if (tiles !== noTiles)
        commitTiles(this.#context, block, tiles.inputs, tiles.outputs);
      if (site.stubs?.isDue()) this.#addStub(site, tiles, groups, number);
    } else {
      this.#tiles = tiles;
      slots.set(slot.isUnderway, 1);
    }
    return isDone;
  }

  /** What the safepoint of a loop throws must not unwind the region, whose registers would be lost. */
  #call(body: Translated): boolean {
    try {
      body(0);
    } catch (stop) {
      this.#stop = stop;
    }
    return true;
  }

  #addStub(site: Site, tiles: BoundTiles, groups: number, proof: number): void {
    const context = this.#context;
    const { known, stubs } = site;
    const body = site.directRun as Translated;
    const { hasLoop } = known.shape;
    if (hasLoop && tiles === noTiles) return;
    if (known.isShared && !site.ownsCounters) {
      if (this.#slots.get(slot.instructions) < shortLaunch)
        this.#giveCounters(site);
      return;
    }

    stubs?.add((writer) => {
      const callBody = (): void =>
        hasLoop
          ? writer.callService(context.host.addService(() => this.#call(body)))
          : writer.call(body);
      writeLaunch(writer, context, site, tiles, groups, proof, callBody);
    });
  }

  /** The next launch goes to the driver, which translates the body for this header alone. */
  #giveCounters(site: Site): void {
    this.#report(site);
    site.known.counted = undefined;
    site.ownsCounters = true;
    site.choice = undefined;
    site.translated = undefined;
    site.directRun = undefined;
  }

  #tryToBind(block: LoadedBlock, groups: number): BoundTiles | undefined {
    try {
      return bindTiles(this.#context.machine, block, groups);
    } catch (stop) {
      if (isTrap(stop)) return undefined;
      throw stop;
    }
  }
}
