/* Translates standard input to standard output, and writes the report to standard error.
 *
 *     cc convert.c $(pkg-config --cflags --libs llconv) -o convert
 *     ./convert --to=7 -S <clamp.ll
 */

#include <llconv.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  char *input = NULL;
  size_t size = 0, length;
  for (size_t room = 1 << 16; !feof(stdin); room *= 2) {
    if (ferror(stdin) || !(input = realloc(input, room)))
      return EXIT_FAILURE;
    size += fread(input + size, 1, room - size, stdin);
  }

  llconv_result *result = llconv_convert(input, size, (const char *const *)argv + 1, (size_t)argc - 1);
  int status = llconv_result_status(result);
  if (status == LLCONV_OK) {
    const void *output = llconv_result_bytes(result, &length);
    fwrite(output, 1, length, stdout);
    fputs(llconv_result_report(result), stderr);
  } else {
    fprintf(stderr, "%s\n", llconv_result_message(result));
  }
  llconv_result_free(result);
  free(input);
  return status;
}
