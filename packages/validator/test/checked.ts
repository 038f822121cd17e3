/** From assembly source to the validator's diagnostics. */
import { assemble } from "@linx/assembler";
import { Image } from "@linx/blocks";
import { SourceFile } from "@linx/diagnostics";
import { toDiagnostic, validate } from "../src/index.ts";

/** The object, and the way back from its bytes to their lines. */
export function assembled(text) {
  const result = assemble(new SourceFile("test.s", text), {});
  if (!result.object) throw new Error(result.diagnostics[0].message);
  return result;
}

export function checkObject({ object, locate }) {
  const image = new Image(object);
  const locateAddress = (address) => {
    const home = image.sections.findLast((each) => each.address <= address);
    return locate?.(home.section, address - home.address) ?? { file: "test.o" };
  };

  return validate(image).map((finding) =>
    toDiagnostic(finding, finding.severity, locateAddress),
  );
}

export const check = (text) => checkObject(assembled(text));
