#define INPUT fp32
#define OUTPUT fp32
#include "driver.h"

void kernel(const fp32 *x, const fp32 *y, fp32 *out, const uint8_t *bytes) {
  enum { PIECE = 16 };
  for (int piece = 0; piece < COUNT / PIECE; piece++, x += PIECE, y += PIECE, out += PIECE) {
    float a = y[0];
    for (int i = 0; i < PIECE; i++) out[i] = a * x[i] + y[i];
  }
}
