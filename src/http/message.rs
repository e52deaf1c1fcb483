//! A request, and what its reply says.

use std::time::Duration;

use http::{HeaderMap, Method, StatusCode};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::Url;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::error::{Error, Result};
use crate::text;

const MAX_MESSAGE_BYTES: usize = 200;
/// GitHub's advice for a rate limit that states no time.
const UNSTATED_WAIT: Duration = Duration::from_secs(60);
const BRIEF_WAIT: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Request {
    pub method: Method,
    /// A path, where the transport knows the server.
    pub url: String,
    pub headers: Vec<(&'static str, String)>,
    pub body: Vec<u8>,
    /// An artifact, which may take all the time that is left.
    pub is_bulky: bool,
    /// The address is itself a credential.
    pub is_signed: bool,
}

impl Request {
    pub fn new(method: Method, url: impl Into<String>) -> Self {
        Self {
            method,
            url: url.into(),
            headers: Vec::new(),
            body: Vec::new(),
            is_bulky: false,
            is_signed: false,
        }
    }

    pub fn header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    pub fn body(self, body: Vec<u8>) -> Self {
        Self { body, ..self }
    }

    pub fn json(self, body: &Value) -> Self {
        self.header("content-type", "application/json")
            .body(body.to_string().into())
    }

    pub fn bulky(mut self) -> Self {
        self.is_bulky = true;
        self
    }

    pub fn signed(mut self) -> Self {
        self.is_signed = true;
        self
    }

    /// The scheme, host and port. Empty for a bare path.
    pub(super) fn origin(&self) -> String {
        Url::parse(&self.url)
            .map(|url| url.origin().ascii_serialization())
            .unwrap_or_default()
    }

    /// For the log: with no header, no password and nothing of a signed address but its host.
    pub(super) fn describe(&self) -> String {
        let address = match Url::parse(&self.url) {
            _ if self.is_signed => format!("{} (a signed address)", self.origin()),
            Ok(url) => {
                let query = url.query().map(|query| format!("?{query}"));
                self.origin() + url.path() + &query.unwrap_or_default()
            }
            Err(_) => self.url.clone(),
        };
        format!("{} {address}", self.method)
    }

    /// The request to send in its place. No header follows it to another host.
    pub(super) fn redirected(&self, location: &str) -> Option<Self> {
        if self.method != Method::GET {
            return None;
        }
        let from = Url::parse(&self.url).ok();
        let to = Url::options()
            .base_url(from.as_ref())
            .parse(location)
            .ok()?;
        let mut request = self.clone().signed();
        request.url = to.into();
        if request.origin() != self.origin() {
            request.headers.clear();
        }
        Some(request)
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
            Error::Unexpected("the server's answer is not the JSON that its API describes")
        })
    }

    /// Turns a status of 400 or more into its error.
    pub(super) fn checked(self) -> Result<Self> {
        if self.status.as_u16() < 400 {
            return Ok(self);
        }
        let message = self.error_message();
        let may_be_limit = matches!(self.status.as_u16(), 403 | 429);
        Err(match self.stated_wait() {
            Some(wait) if may_be_limit => Error::RateLimited(wait),
            _ if may_be_limit && message.contains("rate limit") => {
                Error::RateLimited(UNSTATED_WAIT)
            }
            _ if self.status == StatusCode::TOO_MANY_REQUESTS => Error::RateLimited(BRIEF_WAIT),
            _ => Error::Status(self.status, message),
        })
    }

    fn error_message(&self) -> String {
        let body = self.json::<Value>().unwrap_or_default();
        let message = ["message", "msg", "error"]
            .iter()
            .find_map(|key| body[key].as_str())
            .unwrap_or_default();
        text::one_line(text::head(message, MAX_MESSAGE_BYTES))
    }

    fn stated_wait(&self) -> Option<Duration> {
        let number = |name| self.header(name).parse::<u64>().ok();
        if let Some(seconds) = number("retry-after") {
            return Some(Duration::from_secs(seconds));
        }
        if number("x-ratelimit-remaining")? > 0 {
            return None;
        }
        let now = jiff::Timestamp::now().as_second().unsigned_abs();
        let until_reset = number("x-ratelimit-reset")?.saturating_sub(now);
        Some(Duration::from_secs(until_reset + 1))
    }
}

/// For a segment of a path, or a value in a query.
pub fn encoded(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(text, RESERVED).to_string()
}

/// Adds to the query of an address that may have one already.
pub fn with_query(url: &str, query: &str) -> String {
    let joint = if url.contains('?') { '&' } else { '?' };
    format!("{url}{joint}{query}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_token(method: Method) -> Request {
        Request::new(method, "https://user:word@forge.example/api/file?job=a")
            .header("private-token", "secret")
    }

    #[test]
    fn a_token_follows_a_redirect_only_on_its_own_host() {
        let headers = |location| {
            let request = with_token(Method::GET).redirected(location);
            request.map(|request| request.headers.len())
        };
        assert_eq!(headers("/api/moved"), Some(1));
        assert_eq!(headers("https://storage.example/file"), Some(0));
        assert_eq!(headers("http://forge.example/api/file"), Some(0));
        assert!(with_token(Method::POST).redirected("/moved").is_none());
    }

    #[test]
    fn the_log_gets_no_credential() {
        let request = with_token(Method::GET);
        assert_eq!(
            request.describe(),
            "GET https://forge.example/api/file?job=a"
        );
        let download = request.redirected("https://storage.example/key?sig=secret");
        assert_eq!(
            download.map(|request| request.describe()).as_deref(),
            Some("GET https://storage.example (a signed address)")
        );
    }
}
