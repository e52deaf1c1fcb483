//! Settings in, exit code out.

use std::process::ExitCode;

/// The system's allocator is slow on musl, and hands back fresh pages too eagerly on glibc.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    debrief::main(std::env::args_os()).into()
}
