//! Settings in, exit code out.

use std::process::ExitCode;

/// Up to a third faster here than glibc's allocator, and musl's is slower still.
/// `allocator.c` tunes it.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // This thread works too. Otherwise it would sleep through each parallel step, and waking a thread
    // takes longer than most steps do.
    let _ = rayon::ThreadPoolBuilder::new()
        .use_current_thread()
        .build_global();
    debrief::main(std::env::args_os()).into()
}
