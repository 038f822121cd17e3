#define INPUT fp16
#define OUTPUT fp16
#include "driver.h"

void kernel(const fp16 *x, const fp16 *y, fp16 *out, const uint8_t *bytes) {
  enum { HALF = 64, HEAD = 2 * HALF };
  for (int token = 0; token < ROWS; token++, y += HEAD) {
    for (int head = 0; head < COLUMNS / HEAD; head++, x += HEAD, out += HEAD) {
      for (int i = 0; i < HALF; i++) {
        float a = x[i], b = x[HALF + i], cosine = y[i], sine = y[HALF + i];
        out[i] = a * cosine - b * sine;
        out[HALF + i] = a * sine + b * cosine;
      }
    }
  }
}
