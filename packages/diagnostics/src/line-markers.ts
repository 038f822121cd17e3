/** The lines by which the C preprocessor says where its output comes from. */

/** The preprocessor's output opens with a line marker. In any other text, a marker is a comment. */
export function isPreprocessorOutput(text: string): boolean {
  return /^# [01] "/.test(text);
}

/** `# 12 "file.S" 1` says where the next line of the preprocessor's output comes from. */
export interface LineMarker {
  readonly offset: number;
  readonly file: string;
  readonly line: number;
  /** Whether an `#include` starts here, or has ended. */
  readonly step?: "enter" | "return";
}

const marker =
  /^# (\d{1,9}) "((?:[^"\\\r\n]|\\.){0,4096})"(?: ([12]))?[ 34]*$/gm;
const steps: Readonly<Record<string, LineMarker["step"]>> = {
  1: "enter",
  2: "return",
};

export function findLineMarkers(text: string): LineMarker[] {
  return Array.from(text.matchAll(marker), (found) => {
    const [, line, name = "", flag = ""] = found;
    return {
      offset: found.index,
      file: withoutEscapes(name),
      line: Number(line),
      step: steps[flag],
    };
  });
}

/** Some preprocessors write each byte beyond ASCII in octal. */
function withoutEscapes(name: string): string {
  return name.replace(/(?:\\[0-7]{3})+|\\(.)/g, (run, character?: string) => {
    if (character) return character;
    const digits = run.split("\\").slice(1);
    const bytes = Uint8Array.from(digits, (each) => Number.parseInt(each, 8));
    return new TextDecoder().decode(bytes);
  });
}
