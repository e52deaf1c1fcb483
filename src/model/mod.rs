//! Plain data that every stage shares. Nothing here imports a stage.

mod catalogue;
mod comparison;
mod coverage;
mod diff;
mod ending;
mod evidence;
mod failure;
mod gate;
mod history;
mod input;
mod key;
mod problem;
mod ratio;
mod rejection;
mod sbom;
mod status;
mod suite;
mod test;

pub use catalogue::*;
pub use comparison::*;
pub use coverage::*;
pub use diff::*;
pub use ending::*;
pub use evidence::*;
pub use failure::*;
pub use gate::*;
pub use history::*;
pub use input::*;
pub use key::*;
pub use problem::*;
pub use ratio::*;
pub use rejection::*;
pub use sbom::*;
pub use status::*;
pub use suite::*;
pub use test::*;
