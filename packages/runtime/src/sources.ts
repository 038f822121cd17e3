/// <reference path="./assembly-text.d.ts" />
// The text of each library member, exported under its file name.
export { default as "atoi.s" } from "./atoi.s?raw";
export { default as "calloc.s" } from "./calloc.s?raw";
export { default as "errno.s" } from "./errno.s?raw";
export { default as "exit.s" } from "./exit.s?raw";
export { default as "files.s" } from "./files.s?raw";
export { default as "float-arithmetic.s" } from "./float-arithmetic.s?raw";
export { default as "float-compare.s" } from "./float-compare.s?raw";
export { default as "float-convert.s" } from "./float-convert.s?raw";
export { default as "malloc.s" } from "./malloc.s?raw";
export { default as "math.s" } from "./math.s?raw";
export { default as "memchr.s" } from "./memchr.s?raw";
export { default as "memcmp.s" } from "./memcmp.s?raw";
export { default as "memcpy.s" } from "./memcpy.s?raw";
export { default as "memset.s" } from "./memset.s?raw";
export { default as "printf.s" } from "./printf.s?raw";
export { default as "start.s" } from "./start.s?raw";
export { default as "strchr.s" } from "./strchr.s?raw";
export { default as "strcmp.s" } from "./strcmp.s?raw";
export { default as "strcpy.s" } from "./strcpy.s?raw";
export { default as "streams.s" } from "./streams.s?raw";
export { default as "strlen.s" } from "./strlen.s?raw";
export { default as "time.s" } from "./time.s?raw";
export { default as "write.s" } from "./write.s?raw";
