/* driver.s in C. A kernel defines INPUT, OUTPUT and perhaps RESULTS, and includes this. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "../formats.h"

enum { ROWS = 64, COLUMNS = 1024, COUNT = ROWS * COLUMNS };
enum { WINDOWS = 8, LENGTH = COUNT + WINDOWS * COLUMNS, PRIME = 251 };

#ifndef RESULTS
#define RESULTS COUNT
#endif

static inline float greater(float a, float b) { return a > b ? a : b; }

/* The compiler may not look across this call, so it cannot merge rounds. */
__attribute__((noipa)) void kernel(const INPUT *x, const INPUT *y, OUTPUT *out, const uint8_t *bytes);

static _Alignas(64) INPUT x[LENGTH], y[LENGTH];
static _Alignas(64) OUTPUT out[RESULTS];
static _Alignas(64) uint8_t bytes[LENGTH];
static double sum, magnitude;

static uint32_t next_seed(void) {
  static uint32_t seed = 1;
  return seed = seed * 1664525 + 1013904223;
}

static INPUT random_input(void) {
  float value = ((int32_t)next_seed() >> 16) * 0x1p-13f;
  return _Generic(*x, bf16: bits_of(value) >> 16, default: value);
}

static void sample(long i) {
  double value = _Generic(*out, bf16: from_bf16(out[i]), default: out[i]);
  double term = value * (PRIME + i % PRIME);
  sum += term;
  magnitude += fabs(term);
}

int main(void) {
  for (int i = 0; i < LENGTH; i++) {
    x[i] = random_input();
    y[i] = random_input();
    bytes[i] = next_seed() >> 24;
  }

  for (long round = 0; round < ROUNDS; round++) {
    int start = round % WINDOWS * COLUMNS;
    kernel(x + start, y, out, bytes + start);
    sample(round * PRIME % RESULTS);
  }

  for (int i = 0; i < RESULTS; i++) sample(i);
  printf("%.17g %.17g\n", sum, magnitude);
}
