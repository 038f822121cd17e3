/* Converts the COUNT elements of in.npy from FROM to TO, and writes them to out.npy with no header. */
#include <stdio.h>

#include "formats.h"

enum { HEADER = 128 };

static FROM in[COUNT];
static TO out[COUNT];

int main(void) {
  FILE *source = fopen("in.npy", "rb"), *target = fopen("out.npy", "wb");
  if (fseek(source, HEADER, SEEK_SET) || fread(in, sizeof in, 1, source) != 1) return 1;

  for (long i = 0; i < COUNT; i++) {
    float value = _Generic(*in, bf16: from_bf16(in[i]), default: in[i]);
    out[i] = _Generic(*out, bf16: to_bf16(value), default: value);
  }
  return fwrite(out, sizeof out, 1, target) != 1 || fclose(target);
}
