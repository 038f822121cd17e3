#define INPUT fp32
#define OUTPUT int32_t
#define RESULTS ROWS
#include "driver.h"

void kernel(const fp32 *x, const fp32 *y, int32_t *out, const uint8_t *bytes) {
  const int8_t *weights = (const int8_t *)bytes, *inputs = weights + COUNT;
  for (int row = 0; row < ROWS; row++, weights += COLUMNS) {
    int32_t sum = 0;
    for (int i = 0; i < COLUMNS; i++) sum += weights[i] * inputs[i];
    out[row] = sum;
  }
}
