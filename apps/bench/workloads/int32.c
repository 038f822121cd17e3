#include <stdint.h>

void kernel(const void *in, void *out, float a) {
  const uint32_t *restrict x = in;
  uint32_t *restrict y = out;
  for (int i = 0; i < COUNT; i++) y[i] = ((x[i] + y[i]) * 3) ^ x[i];
}
