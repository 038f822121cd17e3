/* dispatch.s in C. */
#include <stdint.h>
#include <stdio.h>

enum { PUSH, GET, PUT, ADD, SUB, XOR, AND, SHIFT, APPLY, JUMP, UNLESS, HALT };
enum { VALUE, SUM, LEFT };

static uint64_t scramble(uint64_t x) { return x * 1664525 + 1; }
static uint64_t fold(uint64_t x) { return x ^ x >> 29; }
static uint64_t triple(uint64_t x) { return x + (x << 1); }

uint64_t (*builtins[])(uint64_t) = {scramble, fold, triple};

/* Each instruction is an operation and an operand. A jump counts bytes from the start. */
const uint8_t bytecode[] = {
    PUSH, 250,  PUT, LEFT,
    /* 4 */
    GET, VALUE, APPLY, 0,   PUT, VALUE,
    GET, VALUE, SHIFT, 33,  PUSH, 7,    AND, 0,   UNLESS, 32,
    GET, SUM,   APPLY, 2,   GET, VALUE, ADD, 0,   PUT, SUM,   JUMP, 42,
    /* 32 */
    GET, SUM,   APPLY, 1,   GET, LEFT,  XOR, 0,   PUT, SUM,
    /* 42 */
    GET, LEFT,  PUSH, 1,    SUB, 0,     PUT, LEFT,
    GET, LEFT,  UNLESS, 56, JUMP, 4,
    /* 56 */
    HALT, 0,
};

__attribute__((noipa)) void interpret(const uint8_t *code, uint64_t *variables, uint64_t *top) {
  for (const uint8_t *next = code;;) {
    uint64_t operation = next[0], operand = next[1];
    next += 2;
    switch (operation) {
      case PUSH:   *++top = operand; break;
      case GET:    *++top = variables[operand]; break;
      case PUT:    variables[operand] = *top--; break;
      case ADD:    top[-1] += top[0]; top--; break;
      case SUB:    top[-1] -= top[0]; top--; break;
      case XOR:    top[-1] ^= top[0]; top--; break;
      case AND:    top[-1] &= top[0]; top--; break;
      case SHIFT:  *top >>= operand; break;
      case APPLY:  *top = builtins[operand](*top); break;
      case JUMP:   next = code + operand; break;
      case UNLESS: if (*top-- == 0) next = code + operand; break;
      default:     return;
    }
  }
}

static uint64_t variables[3], stack[8];

int main(void) {
  for (int round = 0; round < ROUNDS; round++) interpret(bytecode, variables, stack);
  printf("%08x\n", (uint32_t)variables[SUM]);
}
