//! Reads a document in pieces, and checks that they fit together.

use super::cursor::{Edges, Loose, MAX_DEPTH, Node, Xml, closes_nothing, closes_other, inside};
use crate::model::{Rejection, ReportLimit};
use crate::readers::limits;
use crate::readers::pieces::{self, Piece, Span};
use crate::readers::reject::{self, Result};
use crate::readers::source::Source;

/// What the cursor needs to know of a format.
pub struct Grammar {
    /// The openings of records at which a large document may be cut.
    pub seams: &'static [&'static str],
    /// The element that may hold itself, as far as [`ReportLimit::Nesting`] allows.
    pub nesting: &'static str,
}

/// Reads a document into flat lists of items, and gives those to `take` in order.
///
/// `visit` gets each node that it has not itself consumed. It may meet any record first and must
/// keep no state but the items, because each piece of a large document is visited on its own.
pub fn read<T: Send>(
    source: &Source,
    grammar: &Grammar,
    visit: impl for<'a> Fn(&mut Xml<'a>, Node<'a>, &mut Vec<T>) -> Result<()> + Sync,
    mut take: impl FnMut(Vec<T>) -> Result<()> + Send,
) -> Result<()> {
    let read_piece = |piece: &Piece| {
        let mut items = Vec::new();
        let xml = Xml::new(piece.text, grammar.nesting, piece.is_first);
        let edges = xml.walk(|xml, node| visit(xml, node, &mut items))?;
        let place = Place {
            span: piece.span.clone(),
            length: piece.text.len(),
            is_last: piece.is_last,
        };
        Ok((items, edges, place))
    };
    let mut open = OpenElements {
        names: Vec::new(),
        nesting: grammar.nesting,
    };
    pieces::each(
        source,
        grammar.seams,
        read_piece,
        |(items, edges, place)| {
            if let Err((fault, offset)) = open.join(edges, &place) {
                return Err(place.span.place(fault, offset, source));
            }
            take(items)
        },
    )
}

/// Checks that a file is well-formed.
pub fn check(source: &Source) -> Result<()> {
    let any_tag = Grammar {
        seams: &["<"],
        nesting: "",
    };
    read::<()>(source, &any_tag, |_, _, _| Ok(()), |_| Ok(()))
}

struct Place {
    span: Span,
    length: usize,
    is_last: bool,
}

/// The elements that the pieces so far have left open.
struct OpenElements {
    names: Vec<String>,
    nesting: &'static str,
}

impl OpenElements {
    /// A fault comes with its offset in the piece.
    fn join(&mut self, edges: Edges, place: &Place) -> std::result::Result<(), (Rejection, usize)> {
        let nested = self.names.iter().filter(|name| *name == self.nesting);
        let deepest = nested.count() + edges.deepest;
        limits::check(ReportLimit::Nesting, deepest).map_err(|fault| (fault, 0))?;
        for (loose, offset) in edges.loose {
            self.settle(loose).map_err(|fault| (fault, offset))?;
        }
        self.names.extend(edges.left_open);
        if self.names.len() > MAX_DEPTH {
            return Err((Rejection::TooLarge(ReportLimit::Nesting), place.length));
        }
        match self.names.last() {
            Some(name) if place.is_last => Err((reject::cut_short(inside(name)), place.length)),
            _ => Ok(()),
        }
    }

    fn settle(&mut self, loose: Loose) -> Result<()> {
        match (loose, self.names.pop()) {
            (Loose::End(name), Some(open)) if name == open => Ok(()),
            (Loose::End(name), Some(open)) => Err(closes_other(&name, &open)),
            (Loose::End(name), None) => Err(closes_nothing(&name)),
            (Loose::Declaration, Some(open)) => Err(Rejection::StartsOver(inside(&open))),
            (Loose::Declaration, None) => Ok(()),
        }
    }
}
