#define INPUT bf16
#define OUTPUT bf16
#include "driver.h"

void kernel(const bf16 *x, const bf16 *y, bf16 *out, const uint8_t *bytes) {
  for (int row = 0; row < ROWS; row++, x += COLUMNS, out += COLUMNS) {
    float total = 0, squares = 0;
    for (int i = 0; i < COLUMNS; i++) {
      float value = from_bf16(x[i]);
      total += value;
      squares += value * value;
    }

    float mean = total / COLUMNS;
    float scale = 1 / sqrtf(squares / COLUMNS - mean * mean + 1e-5f);
    for (int i = 0; i < COLUMNS; i++)
      out[i] = to_bf16((from_bf16(x[i]) - mean) * scale * from_bf16(y[i]) + from_bf16(y[COLUMNS + i]));
  }
}
