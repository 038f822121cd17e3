/** The text of `--cycles`. Its layout may change. */
import {
  aligned,
  numberText,
  percentText,
  shortenNames,
} from "@linx/diagnostics";
import type { Advice, CodePlace, Cycles, UnitCycles } from "@linx/toolchain";

/** The JSON has all the rows. */
const maxLines = 10;
const maxWaits = 3;

export function cyclesText(cycles: Cycles): string {
  const { total, lowerBound, boundBy, uncalibrated } = cycles;
  const paragraphs = [
    [
      `estimated cycles: ${numberText(total)}`,
      `lower bound: ${numberText(lowerBound)}, set by the ${boundBy} unit`,
    ],
    unitTable(cycles),
    lineTable(cycles),
    ...cycles.advice.map((advice) => adviceText(advice, total)),
    [
      "This is a model's estimate, not a measurement.",
      ...(uncalibrated.length > 0
        ? [`It is uncalibrated for: ${uncalibrated.join(", ")}.`]
        : []),
    ],
  ];
  return paragraphs.map((lines) => `${lines.join("\n")}\n`).join("\n");
}

function unitTable({ units }: Cycles): string[] {
  const used = units.filter(({ work }) => work > 0);
  const figures = aligned(
    [
      ["unit", "work", "utilisation"],
      ...used.map(({ unit, work, utilisation }) => [
        unit,
        numberText(work),
        percentText(utilisation),
      ]),
    ],
    1,
  );
  return withLastColumn(figures, ["waited for", ...used.map(waitsText)]);
}

function waitsText({ waitedFor }: UnitCycles): string {
  return Object.entries(waitedFor)
    .slice(0, maxWaits)
    .map(([cause, cycles]) => `${cause} ${numberText(cycles)}`)
    .join(", ");
}

function lineTable({ lines }: Cycles): string[] {
  const shown = lines.slice(0, maxLines);
  const figures = aligned(
    [
      ["line", "block", "unit", "times", "cycles"],
      ...shown.map((row) => [
        placeText(row),
        row.operation,
        row.unit,
        numberText(row.count),
        numberText(row.cycles),
      ]),
    ],
    3,
  );
  const causes = shown.map(
    (row) => `${numberText(row.amount)} ${row.quantity}`,
  );
  const hidden = lines.length - shown.length;
  return [
    ...withLastColumn(figures, ["because of", ...causes]),
    ...(hidden > 0 ? [`and ${hidden} more, which --format json lists`] : []),
  ];
}

function adviceText(advice: Advice, total: number): string[] {
  const { kind, message, help, saves, others } = advice;
  const more = others > 0 ? `, and ${others} more like it` : "";
  return [
    `advice[${kind}]: ${message}`,
    `  --> ${placeText(advice)}${more}`,
    `   = help: ${help}`,
    `   = gain: about ${numberText(saves)} cycles, ${percentText(saves / total)} of the run`,
  ];
}

function placeText({ file, line, symbol }: CodePlace): string {
  const text = file === undefined ? shortenNames(symbol) : `${file}:${line}`;
  return text.replace(/\p{Cc}/gu, "?");
}

function withLastColumn(rows: string[], cells: readonly string[]): string[] {
  return rows.map((row, at) => `${row}  ${cells[at]}`.trimEnd());
}
