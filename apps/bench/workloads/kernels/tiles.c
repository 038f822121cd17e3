#define INPUT fp32
#define OUTPUT fp32
#include "driver.h"

void kernel(const fp32 *x, const fp32 *y, fp32 *out, const uint8_t *bytes) {
  for (int i = 0; i < COUNT; i++) {
    float v = x[i] + y[i];
    out[i] = greater(v, v / 8);
  }
}
