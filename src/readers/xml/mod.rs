//! What the XML formats share, on top of quick-xml.

mod attributes;
mod cursor;
mod document;
mod plain;
mod tag;
mod text;

pub use cursor::{Node, Xml, root};
pub use document::{Grammar, check, read};
pub use tag::Tag;
pub use text::{Content, unescape};
