/* lists.s in C. */
#include <stdint.h>
#include <stdio.h>

enum { COUNT = 1 << 13 };

static struct node {
  struct node *next;
  uint64_t value;
} nodes[COUNT];

__attribute__((noipa)) struct node *reverse(struct node *node) {
  struct node *reversed = 0;
  while (node) {
    struct node *next = node->next;
    node->next = reversed;
    reversed = node;
    node = next;
  }
  return reversed;
}

__attribute__((noipa)) uint64_t fold(const struct node *node, uint64_t hash) {
  for (; node; node = node->next) hash = hash * 33 + node->value;
  return hash;
}

int main(void) {
  struct node *list = 0;
  for (long i = 0, place = 0; i < COUNT; i++, place = (place * 1021 + 1) & (COUNT - 1)) {
    nodes[place] = (struct node){list, i};
    list = &nodes[place];
  }

  uint64_t checksum = 0;
  for (long round = 0; round < ROUNDS; round++) {
    list = reverse(list);
    checksum = fold(list, checksum);
  }
  printf("%016lx\n", checksum);
}
