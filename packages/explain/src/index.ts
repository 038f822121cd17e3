export {
  type Explanation,
  explain,
  explainCode,
  whyUnexplained,
} from "./explain.ts";
export { type Mnemonic, mnemonicsOf } from "./mnemonics.ts";
export { didYouMean } from "./near-misses.ts";
export { objectionToAllowing } from "./rules.ts";
export { explanationText } from "./text.ts";
