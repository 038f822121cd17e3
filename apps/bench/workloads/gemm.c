/* In the order i, k, j, which walks all three matrices by rows. */
void kernel(const float *restrict a, const float *restrict b, float *restrict c) {
  for (int i = 0; i < COUNT; i++) {
    for (int j = 0; j < COUNT; j++) c[i * COUNT + j] = 0;
    for (int k = 0; k < COUNT; k++)
      for (int j = 0; j < COUNT; j++) c[i * COUNT + j] += a[i * COUNT + k] * b[k * COUNT + j];
  }
}
