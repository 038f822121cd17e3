/* calls.s in C. No call is in tail position, and `noipa` keeps each of them a call. */
#include <stdint.h>
#include <stdio.h>

enum { DEPTH = 20 };

uint64_t right(uint64_t depth, uint64_t seed);

__attribute__((noipa)) uint64_t mix(uint64_t a, uint64_t b) {
  uint64_t sum = (a << 5) + b;
  return sum ^ sum >> 7;
}

__attribute__((noipa)) uint64_t left(uint64_t depth, uint64_t seed) {
  if (depth < 2) return seed + depth;
  uint64_t a = left(depth - 1, seed + 1);
  uint64_t b = right(depth - 2, a);
  return mix(a, b) ^ depth;
}

__attribute__((noipa)) uint64_t right(uint64_t depth, uint64_t seed) {
  if (depth == 0) return seed;
  uint64_t a = mix(seed, depth);
  uint64_t b = left(depth, a);
  return right(depth >> 2, b) ^ a;
}

int main(void) {
  uint64_t checksum = 1;
  for (int round = 0; round < ROUNDS; round++) checksum = left(DEPTH, checksum);
  printf("%08x\n", (uint32_t)checksum);
}
