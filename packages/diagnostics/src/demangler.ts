/// <reference path="./demangler-parts.d.ts" />
/**
 * The Firefox profiler's demangler. Its own entry point imports WebAssembly as a module,
 * which needs `await`, so its two parts are joined here, when the first name is read.
 */
import * as bindings from "gecko-profiler-demangle/index_bg.js";
import dataUrl from "gecko-profiler-demangle/index_bg.wasm?url&inline";

let isStarted = false;

function start(): void {
  const binary = atob(dataUrl.slice(dataUrl.indexOf(",") + 1));
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);

  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), {
    "./index_bg.js": bindings,
  });
  bindings.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();
  isStarted = true;
}

/** Gives back a name that it cannot read. */
export function runDemangler(name: string): string {
  if (!isStarted) start();
  const result = bindings.demangle_any(name);
  // The library takes an invalid name for a Mach-O C symbol, and strips its underscore.
  return result === name.slice(1) ? name : result;
}
