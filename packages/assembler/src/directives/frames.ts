/** `.cfi_*` describes frames for an unwinder. The directives are read, and no table is written. */
import type { Directive } from "./call.ts";

/** With the least and the most arguments that each takes. */
// biome-ignore format: a table
const table: [names: string, least: number, most: number][] = [
  ["endproc remember_state restore_state signal_frame",   0, 0],
  ["startproc",                                           0, 1],
  ["def_cfa_offset adjust_cfa_offset def_cfa_register",   1, 1],
  ["same_value return_column",                            1, 1],
  ["personality lsda",                                    1, 2],
  ["def_cfa offset rel_offset val_offset register",       2, 2],
  ["restore undefined escape",                            1, Infinity],
  ["sections",                                            0, Infinity],
];

export const frameDirectives = table.map(
  ([names, least, most]): [string, Directive] => [
    names.replace(/\w+/g, ".cfi_$&"),
    (call) => {
      const what = least > 1 ? `${least} arguments` : "an argument";
      for (let n = 0; n < least || (n < most && call.hasMore); n++)
        call.expression(what);
    },
  ],
);
