#include <stdarg.h>

typedef _Float16 four __attribute__((vector_size(8)));
struct pair { _Float16 sum; _Alignas(8) float unused; };

_Float16 forward(int, _Float16, _Float16), through_native(_Float16);
extern _Float16 (*picker)(int, _Float16, _Float16);

struct pair native_pair(_Float16 x, int times, _Float16 more) { return (struct pair){x * times + more, 0}; }
four native_swap(four lanes) { return (four){lanes[3], lanes[2], lanes[1], lanes[0]}; }

int native_variadic(int result, ...) {
  va_list list;
  va_start(list, result);
  return va_arg(list, _Float16) == 7 ? result : 0;
}

int main(void) { return (picker(1, 2, 3) != 3) + 2 * (forward(1, 4, 5) != 4) + 4 * (through_native(3) != 7); }
