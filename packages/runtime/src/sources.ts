/// <reference path="./assembly-text.d.ts" />
import atoi from "./atoi.s?raw";
import calloc from "./calloc.s?raw";
import errno from "./errno.s?raw";
import exit from "./exit.s?raw";
import files from "./files.s?raw";
import floatArithmetic from "./float-arithmetic.s?raw";
import floatCompare from "./float-compare.s?raw";
import floatConvert from "./float-convert.s?raw";
import malloc from "./malloc.s?raw";
import math from "./math.s?raw";
import memchr from "./memchr.s?raw";
import memcmp from "./memcmp.s?raw";
import memcpy from "./memcpy.s?raw";
import memset from "./memset.s?raw";
import printf from "./printf.s?raw";
import start from "./start.s?raw";
import strchr from "./strchr.s?raw";
import strcmp from "./strcmp.s?raw";
import strcpy from "./strcpy.s?raw";
import streams from "./streams.s?raw";
import strlen from "./strlen.s?raw";
import time from "./time.s?raw";
import write from "./write.s?raw";

/** The text of each library member, by file name. */
export const sources: Readonly<Record<string, string>> = {
  "atoi.s": atoi,
  "calloc.s": calloc,
  "errno.s": errno,
  "exit.s": exit,
  "files.s": files,
  "float-arithmetic.s": floatArithmetic,
  "float-compare.s": floatCompare,
  "float-convert.s": floatConvert,
  "malloc.s": malloc,
  "math.s": math,
  "memchr.s": memchr,
  "memcmp.s": memcmp,
  "memcpy.s": memcpy,
  "memset.s": memset,
  "printf.s": printf,
  "start.s": start,
  "strchr.s": strchr,
  "strcmp.s": strcmp,
  "strcpy.s": strcpy,
  "streams.s": streams,
  "strlen.s": strlen,
  "time.s": time,
  "write.s": write,
};
