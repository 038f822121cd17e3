/* gemm-driver.s in C. The same numbers are floats from the start, so no round converts them. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

void kernel(const float *a, const float *b, float *c);

enum { ELEMENTS = COUNT * COUNT };

static _Alignas(64) float factors[2 * ELEMENTS], c[ELEMENTS];

/* Of a normal FP16 number. */
static float single(uint32_t half) {
  uint32_t bits = (half & 0x8000) << 16 | (((half & 0x7fff) << 13) + ((127 - 15) << 23));
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

int main(void) {
  uint32_t seed = 1;
  for (int i = 0; i < 2 * ELEMENTS; i++) {
    seed *= 1664525;
    factors[i] = single(seed >> 16 & 0x8fff | 0x3000);
  }

  for (int round = 0; round < ROUNDS; round++) kernel(factors, factors + ELEMENTS, c);

  uint32_t checksum = 0;
  for (int i = 0; i < ELEMENTS; i++) {
    uint32_t bits;
    memcpy(&bits, &c[i], sizeof bits);
    checksum = checksum * 31 + bits;
  }
  printf("%08x\n", checksum);
}
