#define INPUT bf16
#define OUTPUT bf16
#include "driver.h"

void kernel(const bf16 *x, const bf16 *y, bf16 *out, const uint8_t *bytes) {
  for (int i = 0; i < COUNT; i++) {
    float gate = from_bf16(x[i]);
    out[i] = to_bf16(gate / (1 + expf(-gate)) * from_bf16(y[i]));
  }
}
