#define INPUT fp32
#define OUTPUT fp32
#include "driver.h"

void kernel(const fp32 *x, const fp32 *y, fp32 *out, const uint8_t *bytes) {
  for (int row = 0; row < ROWS; row++, x += COLUMNS, out += COLUMNS) {
    float greatest = -INFINITY, total = 0;
    for (int i = 0; i < COLUMNS; i++)
      if (x[i] > greatest) greatest = x[i];
    for (int i = 0; i < COLUMNS; i++) total += out[i] = expf(x[i] - greatest);
    for (int i = 0; i < COLUMNS; i++) out[i] /= total;
  }
}
