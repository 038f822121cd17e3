/** The Markdown tables: a row for each measurement as it comes, and then the mean and the worst of each group. */
import type { Sample } from "./processes.ts";
import type { Row } from "./rows.ts";

/** Ours over the peer's. NaN if either was too short to measure. */
interface Ratios {
  readonly name: string;
  readonly wall: number;
  readonly cpu: number;
}

/** The benchmarks of one group that compare the same two sides. */
interface Series {
  readonly title: readonly string[];
  readonly members: Ratios[];
}

export class Report {
  private readonly series = new Map<string, Series>();
  private readonly printRow = table({
    Benchmark: 27,
    Ours: 19,
    "Our cost": 28,
    Peer: 27,
    "Its cost": 28,
    Ratio: 7,
    "In CPU": 7,
  });

  add(benchmark: string, { ours, peer, costs }: Row): void {
    if (typeof costs === "string") {
      this.printRow([benchmark, ours, "", peer, costs]);
      return;
    }

    const [our, their] = costs;
    const wall = ratioOf(our.seconds, their.seconds);
    const cpu = ratioOf(our.usage?.seconds, their.usage?.seconds);
    this.printRow([
      benchmark,
      ours,
      costOf(our),
      peer,
      costOf(their),
      figure(wall),
      figure(cpu),
    ]);

    const [group = "", name = ""] = benchmark.split("/");
    const title = [group, ours, peer];
    const series = this.series.get(title.join()) ?? { title, members: [] };
    series.members.push({ name, wall, cpu });
    this.series.set(title.join(), series);
  }

  summarise(): void {
    const groups = [...this.series.values()].filter(
      ({ members }) => members.length > 1,
    );
    if (groups.length === 0) return;

    const printRow = table({
      Group: 12,
      Ours: 19,
      Peer: 27,
      "Geometric mean": 14,
      Worst: 24,
      "Mean in CPU": 11,
      "Worst in CPU": 24,
    });
    for (const { title, members } of groups) {
      printRow([
        ...title,
        ...meanAndWorst(members, "wall"),
        ...meanAndWorst(members, "cpu"),
      ]);
    }
  }
}

/** Prints the head of a table, from its columns' titles and widths. The result prints a row. */
function table(
  columns: Record<string, number>,
): (cells: readonly string[]) => void {
  const widths = Object.values(columns);
  const printRow = (cells: readonly string[]): void => {
    const padded = widths.map((width, at) => (cells[at] ?? "").padEnd(width));
    console.log(`| ${padded.join(" | ")} |`);
  };

  console.log();
  printRow(Object.keys(columns));
  printRow(widths.map((width) => "-".repeat(width)));
  return printRow;
}

/** A group has neither unless all its members were measured. */
function meanAndWorst(
  members: readonly Ratios[],
  clock: "wall" | "cpu",
): string[] {
  const ratios = members.map((member) => member[clock]);
  const logarithm = ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0);
  const worst = Math.max(...ratios);
  const name = members[ratios.indexOf(worst)]?.name ?? "";
  return [
    figure(Math.exp(logarithm / ratios.length)),
    `${figure(worst)} ${name}`,
  ];
}

/** In a small job, noise can make a time less than its baseline's. */
function ratioOf(ours = 0, theirs = 0): number {
  return ours > 0 && theirs > 0 ? ours / theirs : NaN;
}

function figure(ratio: number): string {
  return Number.isNaN(ratio) ? "-" : `${Number(ratio.toPrecision(3))}`;
}

function costOf({ seconds, usage }: Sample): string {
  const time = `${seconds.toPrecision(3)} s`;
  if (!usage) return time;
  return `${time} (CPU ${usage.seconds.toFixed(2)}), ${usage.megabytes.toFixed(0)} MB`;
}
