//! Perl: Test::More.

use super::ecosystem::Ecosystem;
use super::layout::Layout;
use crate::grammar::Frame;
use crate::grammar::frame::leading_number;
use crate::text::cut;

pub const LAYOUT: Layout = Layout {
    extensions: &["pl", "pm", "t"],
    suite_paths: &["t"],
    ..Layout::EMPTY
};

pub const ECOSYSTEM: Ecosystem = Ecosystem {
    extensions: LAYOUT.extensions,
    definers: &["sub"],
    frame,
    stock_phrases: &["Failed test"],
    ..Ecosystem::EMPTY
};

/// `at t/cart.t line 5.`, alone or after the message.
fn frame(line: &str) -> Option<Frame<'_>> {
    let place = line
        .strip_prefix("at ")
        .or_else(|| Some(cut(line, " at ")?.1))?;
    let (path, rest) = cut(place, " line ").filter(|(path, _)| !path.contains(' '))?;
    Some(Frame::new(path, leading_number(rest)?))
}
