//! Links `src/allocator.c` into the program, however it is installed.

use std::env;
use std::error::Error;

const TUNING: &str = "src/allocator.c";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={TUNING}");
    // The other systems have no transparent huge pages.
    if env::var("CARGO_CFG_TARGET_OS")? != "linux" {
        return Ok(());
    }
    // As an object: from a library, the linker would drop what nothing calls.
    let objects = cc::Build::new()
        .include(env::var("DEP_MIMALLOC_INCLUDE")?)
        .file(TUNING)
        .try_compile_intermediates()?;
    for object in objects {
        println!("cargo::rustc-link-arg-bins={}", object.display());
    }
    Ok(())
}
