# The tests, built as a user's project finds the libraries: each against the shared and the static one.

cmake_minimum_required(VERSION 3.13)
project(llconv_tests C CXX)
find_package(llconv 0.1 REQUIRED)
find_package(Threads REQUIRED)
enable_testing()

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 11)
add_compile_options(-Wall -Wextra -Werror -pedantic -g -fsanitize=address)
add_link_options(-fsanitize=address)

foreach(kind "" _static)
  add_executable(llconv_test${kind} llconv_test.c)
  target_link_libraries(llconv_test${kind} llconv::llconv${kind} Threads::Threads)
  add_test(llconv${kind} llconv_test${kind} ${llconv_VERSION})

  add_executable(bcinfo_test${kind} bcinfo_test.cpp)
  target_link_libraries(bcinfo_test${kind} llconv::bcinfo${kind} llconv::llconv${kind})
  add_test(bcinfo${kind} bcinfo_test${kind})
endforeach()
