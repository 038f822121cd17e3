/* scatter.s in C. */
#include <stdint.h>
#include <stdio.h>

enum { KEY_BITS = 21, BUCKET_BITS = 20, BATCH = 1 << 16 };

struct node {
  struct node *next;
  uint32_t key, seen;
};

static struct node *buckets[1 << BUCKET_BITS], nodes[1 << KEY_BITS];
static struct node *unused = nodes;

/* How often the key has been seen, this time included. */
__attribute__((noipa)) uint32_t tally(uint32_t key) {
  uint32_t hash = (key ^ key >> 7) * 0x61c88647;
  struct node **bucket = &buckets[hash >> (32 - BUCKET_BITS)];
  for (struct node *node = *bucket; node; node = node->next)
    if (node->key == key) return ++node->seen;

  struct node *node = unused++;
  *node = (struct node){*bucket, key, 1};
  *bucket = node;
  return 1;
}

int main(void) {
  uint32_t seed = 1, checksum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < BATCH; i++) {
      seed = seed * 1664525 + 1;
      checksum = checksum * 31 + tally(seed >> (32 - KEY_BITS));
    }
  }
  printf("%08x\n", checksum);
}
