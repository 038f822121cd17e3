/* text.s in C. */
#include <stdint.h>
#include <stdio.h>

enum { LENGTH = 1 << 14 };

static unsigned char text[LENGTH + 1];
static uint32_t table[256];

__attribute__((noipa)) uint32_t crc32(const unsigned char *at, uint32_t crc) {
  for (; *at; at++) crc = table[(crc ^ *at) & 255] ^ crc >> 8;
  return crc;
}

__attribute__((noipa)) uint32_t hash_words(const unsigned char *at, uint32_t total) {
  uint32_t hash = 0;
  for (; *at; at++) {
    if (*at != ' ') {
      hash = (hash ^ *at) * 16777619;
    } else {
      total += hash;
      hash = total >> 24;
    }
  }
  return total;
}

int main(void) {
  for (uint32_t i = 0; i < 256; i++) {
    uint32_t crc = i;
    for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (-(crc & 1) & 0xedb88320);
    table[i] = crc;
  }

  uint32_t seed = 1;
  for (int i = 0; i < LENGTH; i++) {
    seed = seed * 1664525 + 1;
    text[i] = seed >> 27 < 26 ? 'a' + (seed >> 27) : ' ';
  }

  uint32_t checksum = 0;
  for (long round = 0; round < ROUNDS; round++) checksum = hash_words(text, crc32(text, checksum));
  printf("%08x\n", checksum);
}
