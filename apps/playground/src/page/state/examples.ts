/** The repository's examples, which its tests hold to what they say. */
import type { Entry } from "./catalog.ts";

const files = import.meta.glob<string>(
  "../../../../../fixtures/{examples,mistakes}/*.s",
  { query: "?raw", import: "default", eager: true },
);

/** A file that is not named here comes last, under "More". */
const sections: Readonly<Record<string, string>> = {
  Lanes:
    "dot-product saxpy histogram prefix-sum softmax stencil mandelbrot transpose",
  Tiles: "gemm gemm-int8 layer-norm flash-attention",
  Mistakes: "illegal-block race endless-loop",
};

const blank = `        .text
        .globl  main
main:   FENTRY  [ra ~ s0], sp!, 16

        BSTART.STD FALL
        addi    zero, 0, ->a0                   # the exit status

        FRET.STK [ra ~ s0], sp!, 16
`;

/** What a fixture expects is for the tests, and would give the answer away. */
function withoutExpectations(text: string): string {
  return text
    .replace(/\r\n/g, "\n")
    .replace(/^(#\n)?(# (stdout|exit|legal):.*\n)+/m, "")
    .replace(/ +# (error|sanitizer): .*/g, "");
}

const listed = Object.entries(sections).flatMap(([section, names]) =>
  names.split(" ").map((name) => ({ section, title: `${name}.s` })),
);

const ranked = Object.entries(files).map(([path, text]) => {
  const title = path.slice(path.lastIndexOf("/") + 1);
  const rank = listed.findIndex((each) => each.title === title);
  const section = listed[rank]?.section ?? "More";
  const original = withoutExpectations(text);
  const summary = /^# (.+?)(?:[.:]\s|, and |$)/m.exec(original)?.[1];
  const entry = { id: title, section, title, summary, original };
  return { rank: rank < 0 ? listed.length : rank, entry };
});

export const examples = [
  ...ranked.sort((a, b) => a.rank - b.rank).map(({ entry }) => entry),
  { id: "scratch.s", section: "Your own", title: "scratch.s", original: blank },
] as Entry[] as [Entry, ...Entry[]];
