/** The declaration of each symbol of the library, and a sentence on it, for an editor to show. */

// biome-ignore format: a table
const table: [declaration: string, does: string][] = [
  ["void _start(void)",                                              "Runs the constructors and `main`, and passes its result to `exit`."],
  ["void exit(int status)",                                          "Runs the destructors, and ends the program."],
  ["void _Exit(int status)",                                         "Ends the program at once."],
  ["void _exit(int status)",                                         "Ends the program at once."],
  ["void abort(void)",                                               "Ends the program at once, with status 134."],

  ["void *memcpy(void *to, const void *from, size_t count)",         "Copies bytes between areas that do not overlap."],
  ["void *memmove(void *to, const void *from, size_t count)",        "Copies bytes between areas that may overlap."],
  ["void *memset(void *to, int byte, size_t count)",                 "Fills memory with a byte."],
  ["int memcmp(const void *left, const void *right, size_t count)",  "Compares bytes. The result is below zero, zero or above."],
  ["void *memchr(const void *bytes, int wanted, size_t count)",      "Finds the first such byte, or gives null."],
  ["size_t strlen(const char *text)",                                "Counts the bytes before the zero."],
  ["size_t strnlen(const char *text, size_t limit)",                 "Counts the bytes before the zero, up to the limit."],
  ["int strcmp(const char *left, const char *right)",                "Compares strings. The result is below zero, zero or above."],
  ["int strncmp(const char *left, const char *right, size_t limit)", "Compares strings, up to the limit."],
  ["char *strcpy(char *to, const char *from)",                       "Copies a string, with its zero."],
  ["char *strncpy(char *to, const char *from, size_t count)",        "Writes exactly `count` bytes: the string, and then zeros."],
  ["char *strcat(char *to, const char *from)",                       "Adds a string to the end of another."],
  ["char *strchr(const char *text, int wanted)",                     "Finds the first such character, or gives null."],
  ["char *strrchr(const char *text, int wanted)",                    "Finds the last such character, or gives null."],
  ["int atoi(const char *text)",                                     "Reads a decimal integer."],

  ["void *malloc(size_t size)",                                      "Allocates memory that is aligned to 16 bytes, or gives null."],
  ["void *calloc(size_t count, size_t size)",                        "Allocates memory that holds zeros, or gives null."],
  ["void *realloc(void *pointer, size_t size)",                      "Resizes an allocation, which may move. A size of 0 frees it."],
  ["void free(void *pointer)",                                       "Frees an allocation."],

  ["int printf(const char *format, ...)",                            "Writes formatted text to standard output, and gives its length."],
  ["int sprintf(char *to, const char *format, ...)",                 "Writes formatted text to memory, and gives its length."],
  ["int snprintf(char *to, size_t capacity, const char *format, ...)", "Writes as much formatted text as fits, and gives the length of the whole."],
  ["int puts(const char *text)",                                     "Writes a string and a line break to standard output."],
  ["int putchar(int character)",                                     "Writes a byte to standard output."],
  ["int getchar(void)",                                              "Reads a byte of standard input, or gives -1 at its end."],
  ["int fflush(FILE *stream)",                                       "Does nothing, as output is not buffered."],
  ["FILE *stdin",                                                    "Standard input. Only `fflush` takes a stream."],
  ["FILE *stdout",                                                   "Standard output. Only `fflush` takes a stream."],
  ["FILE *stderr",                                                   "Standard error. Only `fflush` takes a stream."],
  ["ssize_t write(int file, const void *bytes, size_t count)",       "Writes bytes to a file, and gives how many. 1 is standard output, and 2 standard error."],
  ["ssize_t read(int file, void *bytes, size_t count)",              "Reads bytes from a file, and gives how many. 0 is standard input."],
  ["int open(const char *path, int flags, ...)",                     "Opens a file, and gives its descriptor or -1."],
  ["int close(int file)",                                            "Closes a file."],
  ["off_t lseek(int file, off_t offset, int whence)",                "Moves the position in a file."],
  ["int unlink(const char *path)",                                   "Removes a file."],
  ["int *__errno_location(void)",                                    "Gives the address of `errno`."],

  ["clock_t clock(void)",                                            "Gives the microseconds of the simulated clock."],
  ["time_t time(time_t *copy)",                                      "Gives the seconds of the simulated clock."],
  ["int clock_gettime(clockid_t clock, struct timespec *now)",       "Stores the seconds and nanoseconds of the simulated clock."],
  ["int gettimeofday(struct timeval *now, void *zone)",              "Stores the seconds and microseconds of the simulated clock."],

  ["double sqrt(double x)",                                          "Gives the square root."],
  ["float sqrtf(float x)",                                           "Gives the square root."],
  ["double fabs(double x)",                                          "Gives the absolute value."],
  ["float fabsf(float x)",                                           "Gives the absolute value."],
];

/** libgcc's names, such as `__adddf3`, which only compilers call. */
const softFloat = /^__[a-z]+[sd]f(?:[23]|[sd]i)?$/;

export function routineSummary(
  name: string,
): { declaration?: string; does: string } | undefined {
  const row = table.find(([at]) => /(\w+)(?:\(|$)/.exec(at)?.[1] === name);
  if (row) return { declaration: row[0], does: row[1] };
  return softFloat.test(name)
    ? {
        does: "Does floating-point work for a soft-float compiler, as in libgcc.",
      }
    : undefined;
}
