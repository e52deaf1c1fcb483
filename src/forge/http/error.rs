//! Why a request failed, and what mends that.

use std::fmt;
use std::time::Duration;

use http::StatusCode;

#[derive(Clone, Debug)]
pub enum Error {
    /// With the server's own message.
    Status(StatusCode, String),
    /// With how long the server says to wait.
    RateLimited(Duration),
    /// The request may or may not have arrived.
    NoAnswer(String),
    Other(String),
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn is(&self, codes: &[u16]) -> bool {
        matches!(self, Self::Status(status, _) if codes.contains(&status.as_u16()))
    }

    /// The cause and the fix. `if_refused` is the fix for a token that may not do this.
    pub fn explained(&self, if_refused: &str) -> String {
        let fix = match self {
            _ if self.is(&[401]) => "check that the token is whole and has not expired",
            _ if self.is(&[403, 404]) => if_refused,
            Self::RateLimited(_) => "run the job again later",
            Self::NoAnswer(_) => "check the runner's proxy and certificates, or raise api-timeout",
            Self::Status(status, _) if status.is_server_error() => {
                "run the job again when the server is back"
            }
            _ => return self.to_string(),
        };
        format!("{self}; {fix}")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Status(status, message) if message.is_empty() => {
                write!(f, "the server answered {}", status.as_u16())
            }
            Self::Status(status, message) => {
                write!(f, "the server answered {} ({message})", status.as_u16())
            }
            Self::RateLimited(_) => f.write_str("the API's rate limit is spent"),
            Self::NoAnswer(cause) => write!(f, "the server did not answer ({cause})"),
            Self::Other(cause) => f.write_str(cause),
        }
    }
}
