/*
 * What the host's processor and C library make of floating-point operations.
 * It reads requests from standard input, and writes an answer to each.
 */
#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef union {
  uint64_t bits;
  double d;
  float s;
  _Float16 h;
} Number;

/* The floats are numbered from 0, then the unsigned and the signed integers from the widest down. */
enum { DOUBLE, SINGLE, HALF, UNSIGNED = 4, SIGNED = 8 };

typedef struct {
  uint64_t from, to, mode;
  Number a, b, c;
} Request;

typedef struct {
  uint64_t value, flags;
} Answer;

static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
static const int exceptions[] = {FE_INVALID, FE_DIVBYZERO, FE_OVERFLOW, FE_UNDERFLOW, FE_INEXACT};

static int widthOf(int integer) { return 64 >> (integer % 4); }

static double widen(int type, Number x) {
  if (type == DOUBLE) return x.d;
  return type == SINGLE ? (double)x.s : (double)x.h;
}

static uint64_t narrow(int type, _Float128 x) {
  Number result = {0};
  if (type == DOUBLE) result.d = x;
  if (type == SINGLE) result.s = x;
  if (type == HALF) result.h = x;
  return result.bits;
}

/* A quad holds the sum exactly. Like the processor, this lets a NaN addend hide 0 × ∞. */
static _Float128 fmaHalf(_Float128 a, _Float128 b, _Float128 c) {
  return isnan(c) ? c : a * b + c;
}

/*
 * The library's exp need not round correctly, but a quad's leaves bits to spare. Near 1
 * it does not, so there expm1 is used. The last bit is set to say that more would follow.
 */
static _Float128 exponential(double x) {
  if (!isfinite(x) || x == 0) return exp(x);

  fenv_t before;
  feholdexcept(&before);
  fesetround(FE_TOWARDZERO);
  union {
    _Float128 value;
    uint64_t low;
  } power = {fabs(x) < 1 ? 1 + expm1f128(x) : expf128(x)};
  fesetenv(&before);

  power.low |= 1;
  return power.value;
}

#define FMA(a, b, c) _Generic(a, double: fma, float: fmaf, _Float128: fmaHalf)(a, b, c)
#define SQRT(a) _Generic(a, double: sqrt, float: sqrtf, _Float128: sqrtf128)(a)

/* In the type itself. The processor has no halves, so those are rounded from quads. */
#define IN_TYPE(Type, field, expression)                   \
  {                                                        \
    Type a = r.a.field, b = r.b.field, c = r.c.field;      \
    result.field = expression;                             \
  }
#define ARITHMETIC(name, expression)                       \
  static uint64_t name(Request r) {                        \
    Number result = {0};                                   \
    if (r.from == DOUBLE) IN_TYPE(double, d, expression)   \
    if (r.from == SINGLE) IN_TYPE(float, s, expression)    \
    if (r.from == HALF) IN_TYPE(_Float128, h, expression)  \
    return result.bits;                                    \
  }
#define IN_DOUBLES(name, expression)                       \
  static uint64_t name(Request r) {                        \
    double a = widen(r.from, r.a), b = widen(r.from, r.b); \
    return expression;                                     \
  }

static uint64_t toInteger(int type, double x, int direction) {
  return type >= SIGNED ? (uint64_t)fromfpx(x, direction, widthOf(type))
                        : ufromfpx(x, direction, widthOf(type));
}

static uint64_t fromInteger(Request r) {
  int spare = 64 - widthOf(r.from);
  uint64_t top = r.a.bits << spare;
  if (r.from >= SIGNED) return narrow(r.to, (int64_t)top >> spare);
  return narrow(r.to, top >> spare);
}

ARITHMETIC(sum, a + b)
ARITHMETIC(difference, a - b)
ARITHMETIC(product, a * b)
ARITHMETIC(quotient, a / b)
ARITHMETIC(reciprocal, 1 / a)
ARITHMETIC(root, SQRT(a))
ARITHMETIC(fusedSum, FMA(a, b, c))
ARITHMETIC(fusedDifference, FMA(a, b, -c))
IN_DOUBLES(power, narrow(r.from, exponential(a)))
IN_DOUBLES(greater, narrow(r.from, fmaximum_num(a, b)))
IN_DOUBLES(lesser, narrow(r.from, fminimum_num(a, b)))
IN_DOUBLES(quietEqual, a == b)
IN_DOUBLES(quietUnequal, islessgreater(a, b))
IN_DOUBLES(quietLess, isless(a, b))
IN_DOUBLES(quietAtLeast, isgreaterequal(a, b))
IN_DOUBLES(equal, iseqsig(a, b))
IN_DOUBLES(unequal, a < b || a > b)
IN_DOUBLES(less, a < b)
IN_DOUBLES(atLeast, a >= b)
IN_DOUBLES(toFloat, narrow(r.to, a))
IN_DOUBLES(tiesAway, toInteger(r.to, a, FP_INT_TONEARESTFROMZERO))
IN_DOUBLES(tiesEven, toInteger(r.to, a, FP_INT_TONEAREST))
IN_DOUBLES(downward, toInteger(r.to, a, FP_INT_DOWNWARD))
IN_DOUBLES(upward, toInteger(r.to, a, FP_INT_UPWARD))
IN_DOUBLES(towardZero, toInteger(r.to, a, FP_INT_TOWARDZERO))

static const struct {
  const char *mnemonic;
  uint64_t (*compute)(Request);
} operations[] = {
    {"fadd", sum},         {"fsub", difference},       {"fmul", product},      {"fdiv", quotient},
    {"frecip", reciprocal}, {"fsqrt", root},           {"fmadd", fusedSum},    {"fmsub", fusedDifference},
    {"fexp", power},       {"fmax", greater},          {"fmin", lesser},       {"fcvt", toFloat},
    {"feq", quietEqual},   {"fne", quietUnequal},      {"flt", quietLess},     {"fge", quietAtLeast},
    {"feqs", equal},       {"fnes", unequal},          {"flts", less},         {"fges", atLeast},
    {"fcvta", tiesAway},   {"fcvtn", tiesEven},        {"fcvtm", downward},    {"fcvtp", upward},
    {"fcvtz", towardZero}, {"scvtf", fromInteger},     {"ucvtf", fromInteger},
};

static void serve(uint64_t (*compute)(Request)) {
  Request request;
  while (fread(&request, sizeof request, 1, stdin) == 1) {
    fesetround(modes[request.mode]);
    feclearexcept(FE_ALL_EXCEPT);

    Answer answer = {compute(request), 0};
    for (int bit = 0; bit < 5; bit++)
      if (fetestexcept(exceptions[bit])) answer.flags |= 1 << bit;
    fwrite(&answer, sizeof answer, 1, stdout);
  }
}

int main(int count, char **arguments) {
  for (size_t at = 0; at < sizeof operations / sizeof *operations; at++) {
    if (count != 2 || strcmp(operations[at].mnemonic, arguments[1]) != 0) continue;
    serve(operations[at].compute);
    return EXIT_SUCCESS;
  }
  return EXIT_FAILURE;
}
