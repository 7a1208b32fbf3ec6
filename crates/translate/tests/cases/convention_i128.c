#include <stdarg.h>

typedef __int128 wide;
typedef long two __attribute__((vector_size(16)));
struct memory { long words[3]; };

wide last_register(wide, wide, long, double, wide, long);
wide after_memory(wide, wide, wide, struct memory, long double, long, wide);
wide after_floats(wide, wide, wide, two, float, float, float, float, float, float, float, float, wide);
long through_native(wide);

long native_variadic(int skipped, ...) {
  va_list list;
  va_start(list, skipped);
  while (skipped--) va_arg(list, long);
  return va_arg(list, wide) >> 64;
}

int main(void) {
  wide x = (wide)3 << 64 | 5;
  return (last_register(0, 0, 0, 0, x, 2) != x + 2) + 2 * (after_memory(0, 0, 0, (struct memory){}, 0, 0, x) != x) +
         4 * (after_floats(0, 0, 0, (two){}, 0, 0, 0, 0, 0, 0, 0, 0, x) != x) + 8 * (through_native(x) != 3);
}
