/* sort.s in C. */
#include <stdint.h>
#include <stdio.h>

enum { LENGTH = 10000, SHORT = 16 };

static int32_t numbers[LENGTH];

/* Leaves runs of up to SHORT numbers unsorted. `last` is the last number, not the end. */
__attribute__((noipa)) void quicksort(int32_t *first, int32_t *last) {
  while (last - first >= SHORT) {
    int32_t pivot = *first, *low = first - 1, *high = last + 1;
    for (;;) {
      while (*++low < pivot) {}
      while (*--high > pivot) {}
      if (low >= high) break;
      int32_t greater = *low;
      *low = *high;
      *high = greater;
    }
    quicksort(first, high);
    first = high + 1;
  }
}

__attribute__((noipa)) void insertion_sort(int32_t *first, int32_t *last) {
  for (int32_t *next = first + 1; next <= last; next++) {
    int32_t number = *next, *hole = next;
    for (; hole != first && hole[-1] > number; hole--) *hole = hole[-1];
    *hole = number;
  }
}

int main(void) {
  uint32_t seed = 1, checksum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < LENGTH; i++) numbers[i] = seed = seed * 1664525 + 1;
    quicksort(numbers, numbers + LENGTH - 1);
    insertion_sort(numbers, numbers + LENGTH - 1);
    for (int i = 0; i < LENGTH; i++) checksum = checksum * 31 + numbers[i];
  }
  printf("%08x\n", checksum);
}
