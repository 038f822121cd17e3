#define INPUT fp32
#define OUTPUT fp32
#define RESULTS (COUNT / 4)
#include "driver.h"

void kernel(const fp32 *x, const fp32 *y, fp32 *out, const uint8_t *bytes) {
  for (int row = 0; row < ROWS / 2; row++, x += 2 * COLUMNS, out += COLUMNS / 2) {
    for (int i = 0; i < COLUMNS / 2; i++) {
      const float *top = x + 2 * i, *bottom = top + COLUMNS;
      out[i] = greater(greater(top[0], top[1]), greater(bottom[0], bottom[1]));
    }
  }
}
