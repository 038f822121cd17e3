#define INPUT fp16
#define OUTPUT fp16
#include "driver.h"

void kernel(const fp16 *x, const fp16 *y, fp16 *out, const uint8_t *bytes) {
  for (int row = 0; row < ROWS; row++, x += COLUMNS, out += COLUMNS) {
    for (int i = 0; i < COLUMNS; i++) {
      fp16 biased = x[i] + y[i];
      float v = biased;
      out[i] = v / (1 + expf(v * (-1.5957691f - 0.07135482f * (v * v))));
    }
  }
}
