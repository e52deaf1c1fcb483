//! Where the repository lives: the diff, comments and links.
//!
//! A host reads no variable and renders nothing. The CI system that finds it gives it an address
//! and a token, so any system can work with any host.

mod comment;
mod digest;
pub mod github;
pub mod gitlab;
mod interface;
mod stamp;

pub use comment::{Conversation, OwnComment};
pub use digest::{fingerprint, sha256};
pub use interface::{Change, Host};
pub use stamp::Stamp;
