#define INPUT fp32
#define OUTPUT int32_t
#define RESULTS 256
#include "driver.h"

void kernel(const fp32 *x, const fp32 *y, int32_t *out, const uint8_t *bytes) {
  memset(out, 0, RESULTS * sizeof *out);
  for (int i = 0; i < COUNT; i++) out[bytes[i]]++;
}
