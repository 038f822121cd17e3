#define INPUT fp32
#define OUTPUT int32_t
#include "driver.h"

void kernel(const fp32 *x, const fp32 *y, int32_t *out, const uint8_t *bytes) {
  for (int i = 0; i < COUNT; i++) {
    int steps = 0;
    for (uint32_t n = bytes[i]; n > 1; steps++) n = n & 1 ? 3 * n + 1 : n >> 1;
    out[i] = steps;
  }
}
