// Without this file, Vitest would take the page's build settings for its own.
export { default } from "../../vitest.config.ts";
