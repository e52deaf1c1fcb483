//! A cursor over quick-xml that borrows from the text and checks that a document is whole.

use std::borrow::Cow;

use quick_xml::errors::{Error, SyntaxError};
use quick_xml::events::attributes::Attributes;
use quick_xml::events::{BytesStart, Event};

use super::text::{Content, unescape};
use crate::model::Rejection;
use crate::readers::reject::{self, Result};
use crate::readers::source::Piece;

pub const MAX_NESTING: usize = 100;
/// For elements of any kind. NUnit 2 takes two for each suite.
pub(super) const MAX_DEPTH: usize = 3 * MAX_NESTING;

pub fn root(text: &str) -> Option<Tag<'_>> {
    let mut xml = Xml::new(text, "", None);
    xml.allow_entities = true;
    match xml.next() {
        Ok(Some(Node::Open(tag))) => Some(tag),
        _ => None,
    }
}

/// Checks that a text is well-formed.
pub fn check(text: &str) -> Result<()> {
    Xml::new(text, "", None).walk(|_, _| Ok(()))
}

pub enum Node<'a> {
    Open(Tag<'a>),
    /// Follows every `Open` that was not consumed, that of an empty element too.
    Close(&'a str),
}

#[derive(Clone, Copy)]
pub struct Tag<'a> {
    pub name: &'a str,
    /// The name and the attributes.
    content: &'a str,
    depth: usize,
}

impl<'a> Tag<'a> {
    /// The values of the attributes called `names`, still escaped.
    #[inline]
    pub fn attributes<const N: usize>(&self, names: [&str; N]) -> Result<[Option<&'a str>; N]> {
        let mut values = [None; N];
        // Repeats are caught below, without the list of keys that quick-xml would allocate.
        for attribute in Attributes::new(self.content, self.name.len()).with_checks(false) {
            let attribute = attribute.map_err(|fault| self.malformed(fault))?;
            let wanted = names.iter().position(|name| *name == attribute.key.0);
            if let (Some(at), Cow::Borrowed(value)) = (wanted, attribute.value)
                && values[at].replace(value).is_some()
            {
                return Err(self.malformed(format_args!("{} is given twice", names[at])));
            }
        }
        Ok(values)
    }

    /// The values of the attributes called `names`, unescaped, and empty where absent.
    pub fn texts<const N: usize>(&self, names: [&str; N]) -> Result<[Cow<'a, str>; N]> {
        Ok(self.attributes(names)?.map(unescape))
    }

    #[cold]
    fn malformed(&self, fault: impl std::fmt::Display) -> Rejection {
        reject::malformed("XML", format_args!("in <{}>, {fault}", self.name))
    }
}

pub struct Xml<'a> {
    text: &'a str,
    piece: Option<&'a Piece<'a>>,
    reader: quick_xml::Reader<&'a [u8]>,
    pub(super) open: Vec<&'a str>,
    /// The innermost open element is an empty one, whose `Close` is due.
    in_empty: bool,
    /// End tags whose start must be in an earlier piece.
    pub(super) stray_ends: Vec<String>,
    /// A declaration or the start of the text promises an element that has not come yet.
    awaits_root: bool,
    allow_entities: bool,
    nesting: &'static str,
    nested: usize,
    pub(super) deepest: usize,
}

impl<'a> Xml<'a> {
    pub(super) fn new(text: &'a str, nesting: &'static str, piece: Option<&'a Piece<'a>>) -> Self {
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
            piece,
            reader,
            open: Vec::new(),
            in_empty: false,
            stray_ends: Vec::new(),
            awaits_root: true,
            allow_entities: false,
            nesting,
            nested: 0,
            deepest: 0,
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
    pub fn child(&mut self, parent: &Tag) -> Result<Option<Tag<'a>>> {
        loop {
            match self.descendant(parent)? {
                Some(tag) if tag.depth > parent.depth + 1 => {}
                found => return Ok(found),
            }
        }
    }

    /// Consumes an element that has just opened.
    pub fn content(&mut self, element: &Tag) -> Result<Content<'a>> {
        let start = self.position();
        while self.descendant(element)?.is_some() {}
        let with_end_tag = self.text.get(start..self.position()).unwrap_or_default();
        Ok(Content(
            memchr::memrchr(b'<', with_end_tag.as_bytes()).map_or("", |end| &with_end_tag[..end]),
        ))
    }

    /// Consumes an element that has just opened, and gives its text.
    pub fn text(&mut self, element: &Tag) -> Result<String> {
        Ok(self.content(element)?.text())
    }

    /// Counts instrumented lines against the report's limit.
    pub fn mark(&self, lines: usize) -> Result<()> {
        self.piece.map_or(Ok(()), |piece| piece.mark(lines))
    }

    pub(super) fn walk(
        &mut self,
        mut visit: impl FnMut(&mut Self, Node<'a>) -> Result<()>,
    ) -> Result<()> {
        let mut to_the_end = || {
            while let Some(node) = self.next()? {
                visit(self, node)?;
            }
            let is_whole = self
                .piece
                .is_none_or(|piece| piece.is_first && piece.is_last);
            if self.awaits_root || (is_whole && !self.open.is_empty()) {
                return Err(self.cut_short());
            }
            Ok(())
        };
        to_the_end().map_err(|rejection| rejection.at(self.text, self.position()))
    }

    #[inline]
    fn next(&mut self) -> Result<Option<Node<'a>>> {
        if std::mem::take(&mut self.in_empty) {
            return Ok(self.pop().map(Node::Close));
        }
        loop {
            match self.reader.read_event() {
                Ok(Event::Start(tag)) => return self.open(&tag, ">".len()),
                Ok(Event::Empty(tag)) => {
                    self.in_empty = true;
                    return self.open(&tag, "/>".len());
                }
                Ok(Event::End(tag)) => return self.close(&tag),
                Ok(Event::Eof) => return Ok(None),
                // A second run that appended to a file which the first left unfinished.
                Ok(Event::Decl(_)) if !self.open.is_empty() => return Err(self.cut_short()),
                Ok(Event::Decl(_)) => self.awaits_root = true,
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

    #[inline]
    fn open(&mut self, tag: &BytesStart, closer: usize) -> Result<Option<Node<'a>>> {
        // The event borrows from the text for as long as it lives; this slice borrows for longer.
        let end = self.position() - closer;
        let content = self.text.get(end - tag.len()..end).unwrap_or_default();
        let name = content.get(..tag.name().0.len()).unwrap_or_default();
        let depth = self.open.len();
        self.open.push(name);
        self.awaits_root = false;
        if name == self.nesting {
            self.nested += 1;
            self.deepest = self.deepest.max(self.nested);
        }
        if self.nested > MAX_NESTING || depth > MAX_DEPTH {
            return Err(reject::too_deep());
        }
        Ok(Some(Node::Open(Tag {
            name,
            content,
            depth,
        })))
    }

    fn close(&mut self, name: &str) -> Result<Option<Node<'a>>> {
        match self.pop() {
            Some(open) if open == name => Ok(Some(Node::Close(open))),
            Some(open) => Err(reject::malformed(
                "XML",
                format_args!("</{name}> closes <{open}>"),
            )),
            None if self.piece.is_none_or(|piece| piece.is_first) => Err(reject::malformed(
                "XML",
                format_args!("</{name}> closes nothing"),
            )),
            None => {
                self.stray_ends.push(name.to_owned());
                let before = self
                    .text
                    .get(..self.position() - ">".len())
                    .unwrap_or_default()
                    .trim_end();
                Ok(Some(Node::Close(
                    before.get(before.len() - name.len()..).unwrap_or_default(),
                )))
            }
        }
    }

    #[inline]
    fn pop(&mut self) -> Option<&'a str> {
        let name = self.open.pop()?;
        self.nested -= usize::from(name == self.nesting);
        Some(name)
    }

    fn position(&self) -> usize {
        self.reader.buffer_position() as usize
    }

    #[cold]
    fn cut_short(&self) -> Rejection {
        match self.open.last() {
            Some(name) => {
                reject::cut_short(format_args!("inside <{}>", crate::text::head(name, 60)))
            }
            None => reject::cut_short("before its root element"),
        }
    }
}
