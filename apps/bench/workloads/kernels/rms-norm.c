#define INPUT fp16
#define OUTPUT fp16
#include "driver.h"

void kernel(const fp16 *x, const fp16 *y, fp16 *out, const uint8_t *bytes) {
  for (int row = 0; row < ROWS; row++, x += COLUMNS, out += COLUMNS) {
    float squares = 0;
    for (int i = 0; i < COLUMNS; i++) squares += (float)x[i] * (float)x[i];

    float scale = 1 / sqrtf(squares / COLUMNS + 1e-5f);
    for (int i = 0; i < COLUMNS; i++) out[i] = (float)x[i] * scale * (float)y[i];
  }
}
