/* The formats of floats, by their names in Linx. */
#include <stdint.h>
#include <string.h>

typedef float fp32;
typedef _Float16 fp16;
typedef uint16_t bf16;

static inline uint32_t bits_of(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline float from_bf16(bf16 half) {
  uint32_t bits = (uint32_t)half << 16;
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/* To nearest even. No workload has a NaN. */
static inline bf16 to_bf16(float value) {
  uint32_t bits = bits_of(value);
  return (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}
