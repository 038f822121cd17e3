#define INPUT fp32
#define OUTPUT int8_t
#include "driver.h"

void kernel(const fp32 *x, const fp32 *y, int8_t *out, const uint8_t *bytes) {
  for (int row = 0; row < ROWS; row++, x += COLUMNS, out += COLUMNS) {
    float range = 0;
    for (int i = 0; i < COLUMNS; i++)
      if (fabsf(x[i]) > range) range = fabsf(x[i]);

    float scale = 127 / range;
    for (int i = 0; i < COLUMNS; i++) out[i] = rintf(x[i] * scale);
  }
}
