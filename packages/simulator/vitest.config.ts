import { mergeConfig } from "vitest/config";
import config from "../../vitest.config.ts";

// Two files spy on a module, and so each file must load its own.
export default mergeConfig(config, { test: { isolate: true } });
