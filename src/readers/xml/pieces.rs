//! Reads a large document in pieces, and checks that they fit together.

use super::cursor::{MAX_DEPTH, MAX_NESTING, Node, Xml};
use crate::readers::reject::{self, Result};
use crate::readers::source::{Piece, Source};

/// What the cursor needs to know of a format.
pub struct Grammar {
    /// The openings of records at which a large document may be cut.
    pub seams: &'static [&'static str],
    /// The element that may hold itself, to [`MAX_NESTING`] levels.
    pub nesting: &'static str,
}

/// Reads a document into a flat list of items.
///
/// `visit` gets each node that it has not itself consumed. It may meet any record first and must
/// keep no state but the items, because each piece of a large document is visited on its own.
pub fn items<T: Send>(
    source: &Source,
    grammar: &Grammar,
    visit: impl for<'a> Fn(&mut Xml<'a>, Node<'a>, &mut Vec<T>) -> Result<()> + Sync,
) -> Result<Vec<T>> {
    let read = |piece: &Piece| {
        let mut xml = Xml::new(piece.text, grammar.nesting, Some(piece));
        let mut items = Vec::new();
        let walked = xml.walk(|xml, node| visit(xml, node, &mut items));
        walked.map(|()| (items, Edges::of(xml)))
    };
    source.in_pieces(grammar.seams, read, |pieces| {
        let (items, edges): (Vec<_>, Vec<_>) = pieces.into_iter().unzip();
        check_seams(edges, grammar.nesting)?;
        Ok(items.into_iter().flatten().collect())
    })
}

/// What a piece leaves for its neighbours to match.
struct Edges {
    stray_ends: Vec<String>,
    left_open: Vec<String>,
    deepest: usize,
}

impl Edges {
    fn of(xml: Xml) -> Self {
        let left_open = xml.open.into_iter().map(str::to_owned).collect();
        Self {
            stray_ends: xml.stray_ends,
            left_open,
            deepest: xml.deepest,
        }
    }
}

/// An error here is never shown: it makes the document be read again, whole.
fn check_seams(pieces: Vec<Edges>, nesting: &str) -> Result<()> {
    let mut open = Vec::new();
    let fits = pieces.into_iter().all(|piece| {
        let nested = open.iter().filter(|name| *name == nesting).count();
        let shallow = nested + piece.deepest <= MAX_NESTING && open.len() <= MAX_DEPTH;
        let matched = piece
            .stray_ends
            .into_iter()
            .all(|name| open.pop() == Some(name));
        open.extend(piece.left_open);
        shallow && matched
    });
    if fits && open.is_empty() {
        Ok(())
    } else {
        Err(reject::cut_short("between pieces"))
    }
}
