//! Links the tuning for Linux into the program, however it is installed.

use std::env;
use std::error::Error;

const TUNING: [&str; 2] = ["src/allocator.c", "src/memcmp.c"];

fn main() -> Result<(), Box<dyn Error>> {
    for file in TUNING {
        println!("cargo::rerun-if-changed={file}");
    }
    // The other systems have neither transparent huge pages nor glibc.
    if env::var("CARGO_CFG_TARGET_OS")? != "linux" {
        return Ok(());
    }
    // As objects: from a library, the linker would drop what nothing calls.
    let objects = cc::Build::new()
        .include(env::var("DEP_MIMALLOC_INCLUDE")?)
        .files(TUNING)
        .try_compile_intermediates()?;
    for object in objects {
        println!("cargo::rustc-link-arg-bins={}", object.display());
    }
    println!("cargo::rustc-link-arg-bins=-Wl,--wrap=memcmp,--wrap=bcmp");
    Ok(())
}
