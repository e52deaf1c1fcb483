//! What the XML formats share, on top of quick-xml.

mod cursor;
mod pieces;
mod text;

pub use cursor::{MAX_NESTING, Node, Tag, Xml, check, root};
pub use pieces::{Grammar, items};
pub use text::{Content, unescape};
