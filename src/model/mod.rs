//! Plain data that every stage shares. Nothing here imports another stage.

mod comparison;
mod coverage;
mod failure;
mod ratio;
mod rejection;
mod run;
mod sbom;
mod test;

pub use comparison::*;
pub use coverage::*;
pub use failure::*;
pub use ratio::*;
pub use rejection::*;
pub use run::*;
pub use sbom::*;
pub use test::*;
