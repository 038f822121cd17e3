// What the command's bundles change in their dependencies, to start sooner. No result changes.
// The versions are exact, and the build fails if a text is not found.
import { readFileSync } from "node:fs";
import { join, sep } from "node:path";

/** By file, each text and what takes its place. */
const patches = {
  // Only a feature that we do not use needs this module, which loads Node's sockets.
  "commander/lib/command.js": [
    ["const childProcess = require('node:child_process');", ""],
    ["childProcess.spawn(", "require('node:child_process').spawn("],
  ],

  // To record the grammar adds and deletes ninety methods. V8 lays a fast object out
  // afresh for each, so the parser is made fast afterwards.
  "chevrotain/lib/src/parse/parser/parser.js": [
    ["toFastProperties(this);", ""],
    [
      "let resolverErrors = [];",
      "toFastProperties(this); let resolverErrors = [];",
    ],
  ],

  // A table of 65,536 entries is filled for characters that assembly hardly has.
  "chevrotain/lib/src/scan/lexer.js": [
    ["initCharCodeToOptimizedIndexMap();", ""],
    ["charCodeToOptimizedIdxMap[charCode]", "255 + ~~(charCode / 255)"],
  ],
};

/** A plugin for esbuild. */
export const patched = {
  name: "patched",
  setup({ onLoad, onResolve }) {
    const path = join(import.meta.dirname, "lodash-for-arrays.js");
    onResolve({ filter: /^lodash-es$/ }, ({ importer }) =>
      importer === path ? undefined : { path },
    );

    onLoad({ filter: /node_modules.(?:commander|chevrotain)/ }, ({ path }) => {
      const file = path.replaceAll(sep, "/").split("node_modules/").at(-1);
      if (!patches[file]) return undefined;

      let contents = readFileSync(path, "utf8");
      for (const [text, replacement] of patches[file]) {
        if (!contents.includes(text)) throw new Error(`${file} lacks ${text}`);
        contents = contents.replaceAll(text, replacement);
      }
      return { contents };
    });
  },
};
