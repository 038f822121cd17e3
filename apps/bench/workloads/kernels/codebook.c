#define INPUT fp32
#define OUTPUT fp32
#include "driver.h"

void kernel(const fp32 *x, const fp32 *y, fp32 *out, const uint8_t *bytes) {
  for (int row = 0; row < ROWS; row++, bytes += COLUMNS, out += COLUMNS) {
    float scale = x[row];
    for (int i = 0; i < COLUMNS; i++) out[i] = y[bytes[i]] * scale;
  }
}
