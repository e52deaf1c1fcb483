//! The parts that runners' messages are made of, whatever the language.
//!
//! `ecosystems` uses them to describe each runner, and `explain` to read what no runner claims.

pub mod definition;
pub mod diff;
pub mod frame;
pub mod labelled;
pub mod list;
mod message;
pub mod nesting;
pub mod operands;
mod pattern;
pub mod power_assertion;
mod rule;
pub mod sentence;
mod sides;
mod sign;

pub use frame::Frame;
pub use message::{Message, Unwrapped, simple_name};
pub use pattern::capture;
pub use rule::{Gives, Rule, first_match};
pub use sides::{Expected, Sides, is_shortened};
pub use sign::{Sign, Trouble, first_sign};
