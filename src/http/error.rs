//! Why a request failed, and what mends that.

use std::fmt;
use std::time::Duration;

use http::StatusCode;

use crate::files;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// With the server's own message, which may be empty.
    #[error("the server answered {}{}", .0.as_u16(), in_parentheses(.1))]
    Status(StatusCode, String),
    /// With how long the server says to wait.
    #[error("the API's rate limit is spent")]
    RateLimited(Duration),
    /// The request may or may not have arrived.
    #[error("the server did not answer ({0})")]
    NoAnswer(String),
    /// With how to supply one.
    #[error("there is no token; {0}")]
    NoToken(&'static str),
    /// With the name of the variable that holds the server's address.
    #[error("{0} is not set")]
    NoAddress(&'static str),
    #[error("a URL or a token is malformed")]
    Malformed,
    #[error("no HTTP client could be set up: {0}")]
    NoClient(String),
    #[error("the server redirects in a loop")]
    RedirectLoop,
    /// With the limit, in bytes.
    #[error("{}", files::past(*.0))]
    TooLarge(usize),
    /// The server answered, but not as its API describes.
    #[error("{0}")]
    Unexpected(&'static str),
}

pub type Result<T> = std::result::Result<T, Error>;

fn in_parentheses(message: &str) -> String {
    if message.is_empty() {
        String::new()
    } else {
        format!(" ({message})")
    }
}

impl Error {
    pub fn has_status(&self, code: u16) -> bool {
        matches!(self, Self::Status(status, _) if status.as_u16() == code)
    }

    /// Whether the token may not do this. Forges answer 404 for what a token may not see.
    fn is_refusal(&self) -> bool {
        self.has_status(403) || self.has_status(404)
    }

    /// Whether the job is set up without this access, so that asking again is of no use.
    pub fn is_lack_of_access(&self) -> bool {
        self.is_refusal() || matches!(self, Self::NoToken(_) | Self::NoAddress(_))
    }

    pub fn is_server_fault(&self) -> bool {
        matches!(self, Self::Status(status, _) if status.is_server_error())
    }

    /// Only the caller knows which permission the request needs, so it gives that fix.
    pub fn advised(self, if_refused: &'static str) -> Advised {
        Advised {
            error: self,
            if_refused,
        }
    }
}

/// A failed request that reads as its cause and then its fix.
#[derive(Clone, Debug, thiserror::Error)]
pub struct Advised {
    error: Error,
    if_refused: &'static str,
}

impl fmt::Display for Advised {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let error = &self.error;
        let fix = match error {
            Error::RateLimited(_) => "run the job again later",
            Error::NoAnswer(_) => "check the runner's proxy and certificates, or raise api-timeout",
            _ if error.has_status(401) => "check that the token is whole and has not expired",
            _ if error.is_refusal() => self.if_refused,
            _ if error.is_server_fault() => "run the job again when the server is back",
            _ => return error.fmt(f),
        };
        write!(f, "{error}; {fix}")
    }
}
