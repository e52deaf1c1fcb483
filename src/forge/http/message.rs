//! A request, and what its reply says.

use std::time::Duration;

use http::{HeaderMap, Method, StatusCode};
use octocrab::Octocrab;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Error, Result};
use crate::text;

#[derive(Clone)]
pub struct Request<'a> {
    pub method: Method,
    /// A path, if it goes through `github`.
    pub url: String,
    pub headers: Vec<(&'static str, String)>,
    pub body: Vec<u8>,
    pub github: Option<&'a Octocrab>,
    /// An artifact, which may take all the time that is left.
    pub is_bulky: bool,
}

impl Request<'_> {
    pub fn new(method: Method, url: impl Into<String>) -> Self {
        Self {
            method,
            url: url.into(),
            headers: Vec::new(),
            body: Vec::new(),
            github: None,
            is_bulky: false,
        }
    }

    pub fn header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    pub fn json(self, body: &Value) -> Self {
        Self {
            body: body.to_string().into(),
            ..self.header("content-type", "application/json")
        }
    }

    pub fn bulky(self) -> Self {
        Self {
            is_bulky: true,
            ..self
        }
    }
}

pub struct Reply {
    pub(super) status: StatusCode,
    pub(super) headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn header(&self, name: &str) -> &str {
        self.headers
            .get(name)
            .and_then(|value| value.to_str().ok())
            .unwrap_or_default()
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(&self.body).map_err(|_| {
            Error::Other("the server's answer is not the JSON that its API describes".into())
        })
    }

    pub(super) fn checked(self) -> Result<Self> {
        if self.status.as_u16() < 400 {
            return Ok(self);
        }
        let body = self.json::<Value>().unwrap_or_default();
        let message = ["message", "msg", "error"]
            .iter()
            .find_map(|key| body[key].as_str())
            .unwrap_or_default();
        let seconds = |name| self.header(name).parse::<u64>().ok();
        let until_reset =
            seconds("x-ratelimit-reset").filter(|_| seconds("x-ratelimit-remaining") == Some(0));
        let now = jiff::Timestamp::now().as_second().unsigned_abs();
        let wait =
            seconds("retry-after").or(until_reset.map(|reset| reset.saturating_sub(now) + 1));
        Err(match self.status.as_u16() {
            403 | 429 if wait.is_some() || message.contains("rate limit") => {
                Error::RateLimited(Duration::from_secs(wait.unwrap_or(60)))
            }
            429 => Error::RateLimited(Duration::from_secs(1)),
            _ => Error::Status(self.status, text::one_line(text::head(message, 200))),
        })
    }
}

/// For a segment of a path, or a value in a query.
pub fn encoded(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(text, RESERVED).to_string()
}
