/* driver.s in C. The kernel is in another file, so no round can be optimised away. */
#include <stdint.h>
#include <stdio.h>

void kernel(const void *x, void *y, float a);

static _Alignas(64) uint32_t x[COUNT], y[COUNT];

int main(void) {
  const uint32_t one = 0x3f800000;
  uint32_t seed = 1;
  for (int i = 0; i < COUNT; i++) {
    seed *= 1664525;
    x[i] = seed >> 9 | one;
    y[i] = one;
  }

  for (int round = 0; round < ROUNDS; round++) kernel(x, y, 0.3f);

  uint32_t checksum = 0;
  for (int i = 0; i < COUNT; i++) checksum = checksum * 31 + y[i];
  printf("%08x\n", checksum);
}
