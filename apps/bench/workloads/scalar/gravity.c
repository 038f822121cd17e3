/* gravity.s in C. */
#include <math.h>
#include <stdio.h>

enum { COUNT = 64 };

static struct body {
  double x, y, vx, vy;
} bodies[COUNT];

__attribute__((noipa)) void advance(struct body *first, struct body *end, double step) {
  for (struct body *a = first; a != end; a++) {
    double vx = a->vx, vy = a->vy;
    for (struct body *b = first; b != end; b++) {
      double dx = b->x - a->x, dy = b->y - a->y;
      double square = dx * dx + dy * dy + step;
      double pull = step / (square * sqrt(square));
      vx += dx * pull;
      vy += dy * pull;
    }
    a->vx = vx;
    a->vy = vy;
  }

  for (struct body *a = first; a != end; a++) {
    a->x += a->vx * step;
    a->y += a->vy * step;
  }
}

int main(void) {
  for (long i = 0; i < COUNT; i++) bodies[i] = (struct body){i, i * i & 31};
  for (long round = 0; round < ROUNDS; round++) advance(bodies, bodies + COUNT, 0.01);
  printf("%.17g\n", bodies[0].x);
}
