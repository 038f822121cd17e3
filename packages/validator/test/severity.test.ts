import { dialects } from "@linx/isa";
import { describe, expect, it } from "vitest";
import { severityOf } from "../src/index.ts";

const imageIn = (dialect) => ({ isa: { dialect }, allowances: new Map() });
const [manual, llvm] = [dialects.manual, dialects.llvm].map(imageIn);
const broken = (code) => ({ code, message: "", marks: [[0]] });
const advice = { ...broken("A10.1"), isAdvice: true };

describe("the severity of a finding", () => {
  it("is an error for a broken rule", () => {
    expect(severityOf(broken("A14"), manual, {})).toBe("error");
  });

  it("is a warning only for the rules that the dialect's compiler breaks", () => {
    expect(severityOf(broken("A14"), llvm, {})).toBe("warning");
    expect(severityOf(broken("A15"), llvm, {})).toBe("error");
  });

  it("is a warning for advice", () => {
    expect(severityOf(advice, manual, {})).toBe("warning");
  });

  it("is an error for every warning when strict", () => {
    expect(severityOf(broken("A14"), llvm, { strict: true })).toBe("error");
    expect(severityOf(advice, manual, { strict: true })).toBe("error");
  });

  it("is none for a rule that is allowed, even when strict", () => {
    const policy = { allow: ["A14", "A10.1"], strict: true };

    expect(severityOf(broken("A14"), manual, policy)).toBeUndefined();
    expect(severityOf(broken("A14"), llvm, policy)).toBeUndefined();
    expect(severityOf(advice, manual, policy)).toBeUndefined();
  });

  it("is not changed by allowing a rule with a similar number", () => {
    const policy = { allow: ["A3", "A1"] };

    expect(severityOf(broken("A3.4"), manual, policy)).toBe("error");
    expect(severityOf(broken("A14"), manual, policy)).toBe("error");
  });
});
