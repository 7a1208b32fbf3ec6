typedef int two __attribute__((vector_size(8)));
two twice(two);

int main(void) {
  two result = twice((two){1, 2});
  return result[0] != 4 || result[1] != 2;
}
