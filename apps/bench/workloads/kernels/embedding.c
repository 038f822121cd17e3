#define INPUT fp16
#define OUTPUT fp16
#include "driver.h"

void kernel(const fp16 *x, const fp16 *y, fp16 *out, const uint8_t *bytes) {
  enum { WIDTH = 256 };
  for (int token = 0; token < COUNT / WIDTH; token++, x += WIDTH, out += WIDTH) {
    const fp16 *row = y + bytes[token] * WIDTH;
    for (int i = 0; i < WIDTH; i++) out[i] = row[i] + x[i];
  }
}
