#include <math.h>

void kernel(const void *in, void *out, float a) {
  const float *restrict x = in;
  float *restrict y = out;
  for (int i = 0; i < COUNT; i++) y[i] = fmaf(a, x[i], y[i]);
}
