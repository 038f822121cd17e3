/** Times the sides of a benchmark in turns, so that a busy machine slows all alike. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Contender, Trial } from "./contender.ts";
import { measure, type Sample } from "./processes.ts";

export interface Comparison {
  /** For each side, the run that took the median time, less that of its baseline. */
  readonly medians: ReadonlyMap<Contender, Sample>;
  /** By the name of each side that has one, the checksum of its work. */
  readonly results: readonly { name: string; result: string }[];
}

interface Entrant extends Trial {
  readonly side: Contender;
  readonly folder: string;
  readonly samples: Sample[];
}

/** The oracle runs once, for its result alone. */
export function compare(
  sides: readonly Contender[],
  runs: number,
  oracle?: Contender,
): Comparison {
  const root = mkdtempSync(join(tmpdir(), "linx-bench-"));
  const enter = (side: Contender): Entrant => {
    const folder = mkdtempSync(join(root, "side-"));
    return { ...side.prepare(folder), side, folder, samples: [] };
  };
  const run = ({ command, status, folder, samples }: Entrant): void => {
    samples.push(measure(command, folder, status));
  };

  try {
    const timed = sides.map(enter);
    const baselines = sides.map(({ baseline }) => baseline && enter(baseline));
    const all = [...timed, ...baselines].filter((each) => each !== undefined);
    for (let turn = 0; turn < runs; turn++) all.forEach(run);

    const oracles = oracle ? [enter(oracle)] : [];
    oracles.forEach(run);

    return {
      medians: new Map(
        timed.map(({ side, samples }, at) => {
          const baseline = baselines[at];
          const whole = median(samples);
          return [
            side,
            baseline ? minus(whole, median(baseline.samples)) : whole,
          ];
        }),
      ),
      results: [...timed, ...oracles].flatMap(resultsOf),
    };
  } finally {
    rmSync(root, { recursive: true });
  }
}

function resultsOf({ side, samples, result }: Entrant): Comparison["results"] {
  const outputs = new Set(samples.map(({ output }) => output));
  return result
    ? [...outputs].map((output) => ({
        name: side.name,
        result: result(output),
      }))
    : [];
}

function median(samples: readonly Sample[]): Sample {
  const sorted = samples.toSorted((a, b) => a.seconds - b.seconds);
  return sorted[sorted.length >> 1] as Sample;
}

/** The peak memory stays that of the whole run. */
function minus({ output, seconds, usage }: Sample, part: Sample): Sample {
  return {
    output,
    seconds: seconds - part.seconds,
    usage: usage &&
      part.usage && { ...usage, seconds: usage.seconds - part.usage.seconds },
  };
}
