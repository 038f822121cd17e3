/* arrays.s in C. */
#include <stdint.h>
#include <stdio.h>

enum { COUNT = 4096 };

static uint32_t x[COUNT], y[COUNT];

__attribute__((noipa)) void scale_and_add(const uint32_t *x, uint32_t *y, long n, uint32_t a) {
  for (long i = 0; i < n; i++) y[i] += a * x[i];
}

__attribute__((noipa)) void accumulate(const uint32_t *from, uint32_t *to, long n) {
  uint32_t total = 1;
  for (long i = 0; i < n; i++) to[i] = total += from[i] >> 3;
}

__attribute__((noipa)) uint32_t sum(const uint32_t *x, long n) {
  uint32_t total = 0;
  for (long i = 0; i < n; i++) total += x[i];
  return total;
}

int main(void) {
  uint32_t checksum = 0;
  for (long round = ROUNDS; round > 0; round--) {
    accumulate(y, x, COUNT);
    scale_and_add(x, y, COUNT, round);
    checksum = checksum * 31 + sum(y, COUNT);
  }
  printf("%08x\n", checksum);
}
