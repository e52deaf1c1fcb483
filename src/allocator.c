#include <mimalloc.h>

// Leaves huge pages to the largest buffers. For the whole heap they waste 15 MB, and on a virtual
// machine their first touch can take longer than the rest of the run.
//
// `main` would be too late: Rust's runtime allocates before it, and that reserves the heap.
__attribute__((constructor)) static void commit_the_heap_on_demand(void) {
  mi_option_set_default(mi_option_arena_eager_commit, 0);
}
