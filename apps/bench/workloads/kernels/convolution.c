#define INPUT fp32
#define OUTPUT fp32
#include "driver.h"

void kernel(const fp32 *x, const fp32 *y, fp32 *out, const uint8_t *bytes) {
  for (int row = 0; row < ROWS - 2; row++, x += COLUMNS, out += COLUMNS) {
    for (int i = 0; i < COLUMNS - 2; i++) {
      float total = 0;
      for (int j = 0; j < 3; j++) {
        const float *pixels = x + j * COLUMNS + i, *weights = y + 3 * j;
        total += pixels[0] * weights[0] + pixels[1] * weights[1] + pixels[2] * weights[2];
      }
      out[i] = greater(total, 0);
    }
  }
}
