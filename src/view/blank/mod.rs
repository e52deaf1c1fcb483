//! Blanks the secrets in a value, whatever its shape.

mod comparison;
mod evidence;
mod fields;
mod reports;

pub use fields::Blank;
pub(super) use fields::blank_fields;
