//! A start tag and its attributes.

use std::borrow::Cow;
use std::fmt::Display;

use super::attributes::Attributes;
use super::text::unescape;
use crate::model::Rejection;
use crate::readers::reject::{self, Result};

#[derive(Clone, Copy)]
pub struct Tag<'a> {
    pub name: &'a str,
    /// Its attributes.
    pub(super) rest: &'a str,
    pub(super) depth: usize,
}

impl<'a> Tag<'a> {
    /// The values of the attributes called `names`, still escaped. Inlining it lets the compiler
    /// compare each name as the constant that it is.
    #[inline(always)]
    pub fn attributes<const N: usize>(&self, names: [&str; N]) -> Result<[Option<&'a str>; N]> {
        let mut values = [None; N];
        let mut attributes = Attributes::new(self.rest);
        while let Some((name, value)) = attributes.next().map_err(|fault| self.malformed(fault))? {
            if let Some(at) = names.iter().position(|wanted| wanted.as_bytes() == name)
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

    /// The same for one attribute.
    pub fn text(&self, name: &str) -> Result<Cow<'a, str>> {
        let [text] = self.texts([name])?;
        Ok(text)
    }

    #[inline]
    pub fn is_child_of(&self, parent: &Tag) -> bool {
        self.depth == parent.depth + 1
    }

    #[cold]
    fn malformed(&self, fault: impl Display) -> Rejection {
        reject::malformed("XML", format_args!("in <{}>, {fault}", self.name))
    }
}
