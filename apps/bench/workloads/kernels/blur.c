#define INPUT fp32
#define OUTPUT fp32
#define RESULTS (WIDTH * HEIGHT)
#define WIDTH 250
#define HEIGHT (COUNT / WIDTH)
#include "driver.h"

void kernel(const fp32 *x, const fp32 *y, fp32 *out, const uint8_t *bytes) {
  for (int row = 0; row < HEIGHT; row++, x += WIDTH, out += WIDTH) {
    const float *above = row > 0 ? x - WIDTH : x, *below = row < HEIGHT - 1 ? x + WIDTH : x;
    for (int i = 0; i < WIDTH; i++) {
      float left = x[i > 0 ? i - 1 : i], right = x[i < WIDTH - 1 ? i + 1 : i];
      out[i] = (left + right + above[i] + below[i]) * 0.25f;
    }
  }
}
