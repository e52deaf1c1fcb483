//! A cursor over quick-xml that borrows from the text, and checks that tags match.
//!
//! The text may be a piece from the middle of a document. What it cannot check by itself, it
//! hands back as [`Edges`].

use std::borrow::Cow;
use std::io::BufRead;

use quick_xml::errors::{Error, SyntaxError};
use quick_xml::events::{BytesStart, Event};

use super::attributes::is_space;
use super::plain::{self, Plain};
use super::tag::Tag;
use super::text::Content;
use crate::model::{Rejection, ReportLimit};
use crate::readers::reject::{self, Result};
use crate::readers::{excerpt, limits};

/// For elements of any kind. NUnit 2 takes two for each suite.
pub const MAX_DEPTH: usize = 3 * limits::most(ReportLimit::Nesting);
const MAX_NAME_BYTES: usize = 60;

pub fn root(text: &str) -> Option<Tag<'_>> {
    let mut xml = Xml::new(text, "", true);
    xml.allow_entities = true;
    match xml.next() {
        Ok(Some(Node::Open(tag))) => Some(tag),
        _ => None,
    }
}

pub enum Node<'a> {
    Open(Tag<'a>),
    /// Follows every `Open` that was not consumed, that of an empty element too.
    Close(&'a str),
}

/// What a piece leaves for its neighbours to match.
#[derive(Default)]
pub struct Edges {
    /// Each with its offset.
    pub loose: Vec<(Loose, usize)>,
    pub left_open: Vec<String>,
    /// How many levels of the nesting element it reaches below the one at which it starts.
    pub deepest: usize,
}

/// Something that is sound or not by what earlier pieces left open.
pub enum Loose {
    End(String),
    Declaration,
}

pub struct Xml<'a> {
    text: &'a str,
    starts_document: bool,
    reader: quick_xml::Reader<&'a [u8]>,
    open: Vec<&'a str>,
    /// The innermost open element is an empty one, whose `Close` is due.
    in_empty: bool,
    /// A declaration or the start of the document promises an element that has not come yet.
    awaits_root: bool,
    allow_entities: bool,
    nesting: &'static str,
    /// Below zero once a piece has closed more than it opened.
    nested: isize,
    /// How many elements of earlier pieces it has closed.
    closed_earlier: usize,
    edges: Edges,
}

impl<'a> Xml<'a> {
    pub(super) fn new(text: &'a str, nesting: &'static str, starts_document: bool) -> Self {
        let text = text.trim_start_matches('\u{FEFF}');
        let mut reader = quick_xml::Reader::from_str(text);
        let config = reader.config_mut();
        config.allow_dangling_amp = true;
        config.trim_text_start = true;
        // `close` checks the names, across pieces too.
        config.check_end_names = false;
        config.allow_unmatched_ends = true;
        Self {
            text,
            starts_document,
            reader,
            open: Vec::new(),
            in_empty: false,
            awaits_root: starts_document,
            allow_entities: false,
            nesting,
            nested: 0,
            closed_earlier: 0,
            edges: Edges::default(),
        }
    }

    /// The next element inside `parent`, at any depth; `None` once `parent` has closed.
    #[inline]
    pub fn descendant(&mut self, parent: &Tag) -> Result<Option<Tag<'a>>> {
        while self.open.len() > parent.depth {
            match self.next()? {
                Some(Node::Open(tag)) => return Ok(Some(tag)),
                Some(Node::Close(_)) => {}
                None => return Err(self.cut_short()),
            }
        }
        Ok(None)
    }

    /// The next element directly inside `parent`.
    #[inline]
    pub fn child(&mut self, parent: &Tag) -> Result<Option<Tag<'a>>> {
        loop {
            match self.descendant(parent)? {
                Some(tag) if !tag.is_child_of(parent) => {}
                found => return Ok(found),
            }
        }
    }

    /// Consumes an element that has just opened.
    #[inline]
    pub fn skip(&mut self, element: &Tag) -> Result<()> {
        while self.descendant(element)?.is_some() {}
        Ok(())
    }

    /// Consumes an element that has just opened, and gives its markup.
    pub fn content(&mut self, element: &Tag) -> Result<Content<'a>> {
        let start = self.position();
        self.skip(element)?;
        let with_end_tag = self.text.get(start..self.position()).unwrap_or_default();
        let end = memchr::memrchr(b'<', with_end_tag.as_bytes());
        Ok(Content::of(&with_end_tag[..end.unwrap_or(0)]))
    }

    /// Consumes an element that has just opened, and gives its text.
    pub fn text(&mut self, element: &Tag) -> Result<Cow<'a, str>> {
        Ok(self.content(element)?.text())
    }

    /// Gives `visit` each node to the end of the text, and places any fault.
    pub(super) fn walk(
        mut self,
        visit: impl FnMut(&mut Self, Node<'a>) -> Result<()>,
    ) -> Result<Edges> {
        if let Err(fault) = self.visit_all(visit) {
            return Err(fault.at(self.text, self.position()));
        }
        self.edges.left_open = self.open.into_iter().map(str::to_owned).collect();
        Ok(self.edges)
    }

    fn visit_all(
        &mut self,
        mut visit: impl FnMut(&mut Self, Node<'a>) -> Result<()>,
    ) -> Result<()> {
        let mut records = 0;
        while let Some(node) = self.next()? {
            // Only a piece with no seam in it can have this many.
            records += usize::from(matches!(node, Node::Open(_)));
            limits::check(ReportLimit::Cases, records)?;
            visit(self, node)?;
        }
        if self.awaits_root {
            return Err(self.cut_short());
        }
        Ok(())
    }

    #[inline]
    fn next(&mut self) -> Result<Option<Node<'a>>> {
        if std::mem::take(&mut self.in_empty) {
            return Ok(self.pop().map(Node::Close));
        }
        // quick-xml reads the first tag, since it treats the start of a text in a way of its own.
        if self.position() > 0
            && let Some((tag, length)) = self.text.get(self.position()..).and_then(plain::tag)
        {
            self.reader.stream().consume(length);
            return match tag {
                Plain::Start(content) | Plain::Empty(content) => {
                    self.in_empty = matches!(tag, Plain::Empty(_));
                    self.open(content).map(Some)
                }
                Plain::End(name) => self.close(name).map(Some),
            };
        }
        self.next_by_quick_xml()
    }

    #[inline(never)]
    fn next_by_quick_xml(&mut self) -> Result<Option<Node<'a>>> {
        loop {
            match self.reader.read_event() {
                Ok(Event::Start(tag)) => return self.open(self.just_read(&tag, ">")).map(Some),
                Ok(Event::Empty(tag)) => {
                    self.in_empty = true;
                    return self.open(self.just_read(&tag, "/>")).map(Some);
                }
                Ok(Event::End(tag)) => return self.close(&tag).map(Some),
                Ok(Event::Eof) => return Ok(None),
                Ok(Event::Decl(_)) => self.start_document()?,
                Ok(Event::DocType(doctype))
                    if doctype.contains("<!ENTITY") && !self.allow_entities =>
                {
                    return Err(Rejection::DeclaresEntities);
                }
                Ok(_) => {}
                Err(Error::Syntax(fault)) if fault != SyntaxError::InvalidBangMarkup => {
                    return Err(self.cut_short());
                }
                Err(fault) => return Err(reject::malformed("XML", fault)),
            }
        }
    }

    fn start_document(&mut self) -> Result<()> {
        if let Some(name) = self.open.last() {
            return Err(Rejection::StartsOver(inside(name)));
        }
        if !self.starts_document {
            self.edges.loose.push((Loose::Declaration, self.position()));
        }
        self.awaits_root = true;
        Ok(())
    }

    /// The event borrows from the text for as long as it lives; this slice borrows for longer.
    fn just_read(&self, tag: &BytesStart, closer: &str) -> &'a str {
        let end = self.position() - closer.len();
        self.text.get(end - tag.len()..end).unwrap_or_default()
    }

    #[inline(always)]
    fn open(&mut self, content: &'a str) -> Result<Node<'a>> {
        let name_end = content.bytes().position(is_space);
        let (name, rest) = content.split_at(name_end.unwrap_or(content.len()));
        let depth = self.open.len();
        if depth > MAX_DEPTH {
            return Err(Rejection::TooLarge(ReportLimit::Nesting));
        }
        self.open.push(name);
        self.awaits_root = false;
        if name == self.nesting {
            self.nested += 1;
            let level = usize::try_from(self.nested).unwrap_or(0);
            limits::check(ReportLimit::Nesting, level)?;
            self.edges.deepest = self.edges.deepest.max(level);
        }
        Ok(Node::Open(Tag { name, rest, depth }))
    }

    #[inline]
    fn close(&mut self, name: &str) -> Result<Node<'a>> {
        match self.pop() {
            Some(open) if open == name => Ok(Node::Close(open)),
            Some(open) => Err(closes_other(name, open)),
            None if self.starts_document => Err(closes_nothing(name)),
            None => self.close_earlier(name),
        }
    }

    /// For an end tag whose start must be in an earlier piece.
    #[cold]
    fn close_earlier(&mut self, name: &str) -> Result<Node<'a>> {
        self.closed_earlier += 1;
        if self.closed_earlier > MAX_DEPTH {
            return Err(closes_nothing(name));
        }
        let end = self.position();
        self.edges.loose.push((Loose::End(name.to_owned()), end));
        self.nested -= isize::from(name == self.nesting);
        let before = self.text.get(..end - ">".len()).unwrap_or_default();
        let before = before.trim_end();
        let name = before.get(before.len().saturating_sub(name.len())..);
        Ok(Node::Close(name.unwrap_or_default()))
    }

    #[inline]
    fn pop(&mut self) -> Option<&'a str> {
        let name = self.open.pop()?;
        self.nested -= isize::from(name == self.nesting);
        Some(name)
    }

    fn position(&self) -> usize {
        self.reader.buffer_position() as usize
    }

    #[cold]
    fn cut_short(&self) -> Rejection {
        match self.open.last() {
            Some(name) => reject::cut_short(inside(name)),
            None if self.awaits_root => reject::cut_short("before its root element"),
            None => reject::cut_short("inside a tag"),
        }
    }
}

pub fn inside(name: &str) -> String {
    format!("inside <{}>", excerpt::start(name, MAX_NAME_BYTES))
}

#[cold]
pub fn closes_other(name: &str, open: &str) -> Rejection {
    reject::malformed("XML", format_args!("</{name}> closes <{open}>"))
}

#[cold]
pub fn closes_nothing(name: &str) -> Rejection {
    reject::malformed("XML", format_args!("</{name}> closes nothing"))
}
