/** Every command, in the order of `linx --help`. */
import { defineAr } from "./ar.ts";
import { defineAs, defineCheck, defineLd } from "./building.ts";
import { defineCompare } from "./compare.ts";
import { defineDap } from "./dap.ts";
import { defineDebug } from "./debug.ts";
import type { Definition } from "./definition.ts";
import { defineExplain } from "./explain.ts";
import { defineLsp } from "./lsp.ts";
import { defineObjdump } from "./objdump.ts";
import { definePlayground } from "./playground.ts";
import { defineRun } from "./run.ts";

export const allCommands: readonly Definition[] = [
  defineAs,
  defineLd,
  defineAr,
  defineCheck,
  defineRun,
  defineCompare,
  defineDebug,
  defineObjdump,
  defineExplain,
  defineLsp,
  defineDap,
  definePlayground,
];
