//! What git knows, read from its files: the image has no `git`.

mod blob;
mod checkout;
mod path;
mod reftable;
mod store;

pub use checkout::Checkout;
pub use path::GitPath;
