/** The bars of a timeline: when each block held its unit. */
import type { SiteJob } from "./model.ts";
import type { CodePlace, Locate } from "./report.ts";
import { byUnit, type Entry, type Unit, type Wait } from "./unit.ts";

/** Times are whole cycles. */
export interface TimelineBar extends CodePlace {
  readonly operation: string;
  readonly unit: Unit;
  /** The unit's name, or `vector 2` and so on where its blocks run side by side. The bars of one track never overlap. */
  readonly track: string;
  readonly start: number;
  readonly end: number;
  /** When its result came. */
  readonly done: number;
  /** Why the unit was idle before it, if it was. */
  readonly waitedFor?: Wait;
}

/** Returns a listener for the jobs that leave their units. */
export function timeline(
  locate: Locate,
  onBar: (bar: TimelineBar) => void,
): (entry: Entry<SiteJob>) => void {
  const trackEnds = byUnit((): number[] => []);
  return ({ job, start, end, idle, waitedFor }) => {
    if (job.cycles === 0) return;

    const ends = trackEnds[job.unit];
    const free = ends.findIndex((last) => last <= start);
    const track = free < 0 ? ends.length : free;
    ends[track] = end;
    onBar({
      operation: job.site.operation,
      unit: job.unit,
      track: track === 0 ? job.unit : `${job.unit} ${track + 1}`,
      start: Math.round(start),
      end: Math.round(end),
      done: Math.round(end + job.latency),
      ...(idle > 0 && { waitedFor }),
      ...locate(job.site.address),
    });
  };
}
