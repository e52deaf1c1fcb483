//! The parts that runners' messages are made of, whatever the language.
//!
//! `ecosystems` uses them to describe each runner, and `explain` to read what no runner claims.

pub mod diff;
pub mod frame;
pub mod labelled;
mod message;
pub mod nesting;
pub mod operands;
mod pattern;
mod rule;
pub mod sentence;
mod sides;

pub use frame::Frame;
pub use message::Message;
pub use pattern::capture;
pub use rule::{Gives, Rule, first_match};
pub use sides::{Expected, Sides};
