/* libllconv as a C program meets it. */

#define _POSIX_C_SOURCE 200809L

#include <llconv.h>
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

static const char LOSSY[] = "define ptr @step(ptr %p) {\n  %q = getelementptr nuw i8, ptr %p, i64 1\n  ret ptr %q\n}\n";

static llconv_result *convert(const char *text, const char *first, const char *second) {
  const char *options[] = {first, second};
  return llconv_convert(text, strlen(text), options, second ? 2 : 1);
}

static void expect_failure(llconv_result *result, int status, const char *code, const char *words) {
  size_t length = 1;
  CHECK(llconv_result_status(result) == status);
  CHECK(strcmp(llconv_result_code(result), code) == 0);
  CHECK(strstr(llconv_result_message(result), words));
  CHECK(llconv_result_bytes(result, &length) && length == 0);
  CHECK(*llconv_result_report(result) == 0);
  llconv_result_free(result);
}

static void a_result_has_output_report_and_summary(void) {
  size_t length;
  llconv_result *result = convert(LOSSY, "--to=14", "-S");
  const char *text = llconv_result_bytes(result, &length);
  CHECK(llconv_result_status(result) == LLCONV_OK && *llconv_result_message(result) == 0);
  CHECK(strlen(text) == length && strstr(text, "define i8* @step(i8* %p)"));
  CHECK(strstr(llconv_result_report(result), "\"function\": \"step\""));
  CHECK(strstr(llconv_result_summary(result), "nuw"));
  llconv_result_free(result);
}

static void info_describes_what_convert_wrote(void) {
  size_t length;
  llconv_result *converted = convert(LOSSY, "--to", "7");
  const void *bitcode = llconv_result_bytes(converted, &length);
  llconv_result *info = llconv_info(bitcode, length, NULL, 0);
  CHECK(strstr(llconv_result_bytes(info, NULL), "\"release\": \"7\""));
  CHECK(strcmp(llconv_result_bytes(info, NULL), llconv_result_report(info)) == 0);
  expect_failure(llconv_info(bitcode, length / 2, NULL, 0), LLCONV_INVALID_INPUT, "invalid-bitcode", "at bit");
  llconv_result_free(info);
  llconv_result_free(converted);
}

static void each_failure_has_its_status_code_and_message(void) {
  expect_failure(convert("define oops", "--name=k.ll", NULL), LLCONV_INVALID_INPUT, "invalid-syntax", "k.ll:1:8");
  expect_failure(convert(LOSSY, "--timeout=0", NULL), LLCONV_INVALID_INPUT, "timeout", "timeout");
  expect_failure(convert(LOSSY, "--declare=missing.ll", NULL), LLCONV_INVALID_INPUT, "unreadable", "missing.ll");
  expect_failure(convert(LOSSY, "--to=3.10", NULL), LLCONV_USAGE, "usage", "3.10");
  expect_failure(convert(LOSSY, "--help", NULL), LLCONV_USAGE, "usage", "--help");
  expect_failure(convert(LOSSY, "--triple=\xff", NULL), LLCONV_USAGE, "usage", "UTF-8");
  expect_failure(convert("declare void @f(<vscale x 2 x i8>)", "--to=7", NULL), LLCONV_REFUSED, "unsupported-type",
                 "scalable");
}

static void null_is_no_crash(void) {
  expect_failure(llconv_convert(NULL, 1, NULL, 0), LLCONV_USAGE, "usage", "null");
  expect_failure(llconv_convert("", 0, NULL, 1), LLCONV_USAGE, "usage", "null");
  expect_failure(convert(LOSSY, NULL, NULL), LLCONV_USAGE, "usage", "null");
  expect_failure(NULL, LLCONV_USAGE, "", "");
  llconv_result_free(llconv_convert(NULL, 0, NULL, 0));
}

static void *convert_deep_type(void *unused) {
  enum { DEPTH = 995 };
  char text[2 * DEPTH + 64] = "@g = external global ", *end = text + strlen(text);
  memset(end, '{', DEPTH);
  memcpy(end + DEPTH, "ptr", 3);
  memset(end + DEPTH + 3, '}', DEPTH);
  llconv_result *result = convert(text, "--to=7", "-S");
  CHECK(strstr(llconv_result_bytes(result, NULL), "{ { i8* } }"));
  llconv_result_free(result);
  return unused;
}

static void the_deepest_input_fits_small_stacks_of_many_threads(void) {
  pthread_t threads[8];
  pthread_attr_t small;
  CHECK(pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, 128 << 10) == 0);
  for (int index = 0; index < 8; ++index)
    CHECK(pthread_create(&threads[index], &small, convert_deep_type, NULL) == 0);
  for (int index = 0; index < 8; ++index)
    CHECK(pthread_join(threads[index], NULL) == 0);
}

static void a_child_converts_with_threads_as_its_parent_did(void) {
  enum { FUNCTIONS = 3000 };
  char *text = malloc(FUNCTIONS * 64), *end = text;
  for (int index = 0; index < FUNCTIONS; ++index)
    end += sprintf(end, "define ptr @f%d(ptr %%p) {\nret ptr %%p\n}\n", index);
  llconv_result *parent = convert(text, "-S", "-j3");
  CHECK(llconv_result_status(parent) == LLCONV_OK);
  pid_t child = fork();
  if (child == 0) {
    alarm(300);
    _exit(strcmp(llconv_result_bytes(convert(text, "-S", "-j3"), NULL), llconv_result_bytes(parent, NULL)) != 0);
  }
  int status;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
  llconv_result_free(parent);
  free(text);
}

int main(int argc, char **argv) {
  CHECK(argc == 2 && strcmp(llconv_version(), argv[1]) == 0);
  a_result_has_output_report_and_summary();
  info_describes_what_convert_wrote();
  each_failure_has_its_status_code_and_message();
  null_is_no_crash();
  the_deepest_input_fits_small_stacks_of_many_threads();
  a_child_converts_with_threads_as_its_parent_did();
  return 0;
}
