#define INPUT fp32
#define OUTPUT int32_t
#define RESULTS ROWS
#include "driver.h"

void kernel(const fp32 *x, const fp32 *y, int32_t *out, const uint8_t *bytes) {
  for (int row = 0; row < ROWS; row++, x += COLUMNS) {
    int best = 0;
    float greatest = x[0];
    for (int i = 1; i < COLUMNS; i++)
      if (x[i] > greatest) greatest = x[best = i];
    out[row] = best;
  }
}
