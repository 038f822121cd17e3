#define INPUT fp32
#define OUTPUT int32_t
#include "driver.h"

void kernel(const fp32 *x, const fp32 *y, int32_t *out, const uint8_t *bytes) {
  for (int row = 0; row < ROWS; row++, bytes += COLUMNS, out += COLUMNS) {
    int32_t total = 0;
    for (int i = 0; i < COLUMNS; i++) out[i] = total += bytes[i];
  }
}
