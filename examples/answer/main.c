#include <stdio.h>

int twice(int number);

int main(int argc, char **argv) { return printf("%d\n", twice(20 + argc)) < 0; }
