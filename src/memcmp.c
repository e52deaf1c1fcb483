#include <stddef.h>

// An empty Rust string points at no memory. glibc's AVX-512 `memcmp` still makes a masked load
// from there, which takes a hundred times as long as a comparison does. The root component, a
// test's host and many other texts are mostly empty, and are compared for every test.
//
// The linker sends each call of `memcmp` and `bcmp` here; see build.rs.

int __real_memcmp(const void *left, const void *right, size_t length);

int __wrap_memcmp(const void *left, const void *right, size_t length) {
  if (length == 0 || left == right) {
    return 0;
  }
  // Most comparisons end at the first byte.
  int first = *(const unsigned char *)left - *(const unsigned char *)right;
  return first != 0 || length == 1 ? first : __real_memcmp(left, right, length);
}

int __wrap_bcmp(const void *left, const void *right, size_t length) {
  return __wrap_memcmp(left, right, length);
}
