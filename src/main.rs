//! Settings in, exit code out.

use std::process::ExitCode;

/// Up to a third faster here than glibc's allocator, and musl's is slower still.
/// `allocator.c` tunes it.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    debrief::main(std::env::args_os()).into()
}
