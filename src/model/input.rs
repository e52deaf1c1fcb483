//! The diff and the baseline come from outside, and a run may have to do without them.

use std::fmt;

#[derive(Clone, Debug, Default)]
pub enum Input<T> {
    /// Nothing asks for it, such as a diff outside a pull request.
    #[default]
    NotWanted,
    Missing(Why),
    Found(T),
}

/// Completes a sentence such as "No diff: …".
#[derive(Clone, Debug, PartialEq)]
pub struct Why(String);

impl Why {
    pub fn new(cause: impl fmt::Display) -> Self {
        Self(cause.to_string())
    }
}

impl fmt::Display for Why {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl<T> Input<T> {
    pub fn found(&self) -> Option<&T> {
        match self {
            Self::Found(value) => Some(value),
            Self::NotWanted | Self::Missing(_) => None,
        }
    }

    pub fn into_found(self) -> Option<T> {
        match self {
            Self::Found(value) => Some(value),
            Self::NotWanted | Self::Missing(_) => None,
        }
    }

    pub fn as_ref(&self) -> Input<&T> {
        match self {
            Self::NotWanted => Input::NotWanted,
            Self::Missing(why) => Input::Missing(why.clone()),
            Self::Found(value) => Input::Found(value),
        }
    }

    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Input<U> {
        self.and_then(|value| Input::Found(convert(value)))
    }

    pub fn and_then<U>(self, convert: impl FnOnce(T) -> Input<U>) -> Input<U> {
        match self {
            Self::NotWanted => Input::NotWanted,
            Self::Missing(why) => Input::Missing(why),
            Self::Found(value) => convert(value),
        }
    }

    /// Turns to another source only where this one was not asked.
    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        match self {
            Self::NotWanted => other(),
            asked => asked,
        }
    }
}

impl<T, E: fmt::Display> From<Result<T, E>> for Input<T> {
    fn from(result: Result<T, E>) -> Self {
        match result {
            Ok(value) => Self::Found(value),
            Err(cause) => Self::Missing(Why::new(cause)),
        }
    }
}
