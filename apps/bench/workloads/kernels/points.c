#define INPUT fp32
#define OUTPUT fp32
#define RESULTS (COUNT / 3 * 3)
#include "driver.h"

void kernel(const fp32 *x, const fp32 *y, fp32 *out, const uint8_t *bytes) {
  for (int point = 0; point < COUNT / 3; point++, x += 3, out += 3)
    for (int i = 0; i < 3; i++) out[i] = x[i] + y[i];
}
