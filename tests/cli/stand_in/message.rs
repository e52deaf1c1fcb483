//! Just enough HTTP/1.1, and the data that both forges have.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Write};

use serde_json::{Value, json};

#[derive(Clone, Debug)]
pub struct Call {
    pub method: String,
    pub path: String,
    pub query: BTreeMap<String, String>,
    pub headers: BTreeMap<String, String>,
    pub body: Vec<u8>,
}

impl Call {
    /// `None` once the client has hung up.
    pub fn read(stream: &mut impl BufRead) -> Option<Self> {
        let mut lines = stream.by_ref().lines().map_while(Result::ok);
        let first = lines.next()?;
        let (method, rest) = first.split_once(' ')?;
        // A request to a proxy has the whole URL.
        let base = reqwest::Url::parse("http://127.0.0.1").unwrap();
        let url = base.join(rest.split_once(' ')?.0).unwrap();
        let headers: BTreeMap<_, _> = lines
            .map_while(|line| {
                let (name, value) = line.split_once(':')?;
                Some((name.to_lowercase(), value.trim().to_owned()))
            })
            .collect();
        let length = headers.get("content-length");
        let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
        stream.read_exact(&mut body).ok()?;
        Some(Self {
            method: method.into(),
            path: url.path().into(),
            query: url.query_pairs().into_owned().collect(),
            headers,
            body,
        })
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.query.get(name).map(String::as_str)
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        self.parameter(name).map(|value| value.parse().unwrap())
    }

    /// The items on the page that it asks for, and whether more follow.
    pub fn page<'a, T>(&self, items: &'a [T], default_size: usize) -> (&'a [T], bool) {
        let size = self.number("per_page").unwrap_or(default_size).min(100);
        let start = ((self.number("page").unwrap_or(1) - 1) * size).min(items.len());
        let end = (start + size).min(items.len());
        (&items[start..end], end < items.len())
    }
}

#[derive(Clone)]
pub struct Answer {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: Vec<u8>,
}

impl Answer {
    pub fn json(status: u16, body: Value) -> Self {
        Self::bytes(status, body.to_string().into())
    }

    pub fn bytes(status: u16, body: Vec<u8>) -> Self {
        Self {
            status,
            headers: Vec::new(),
            body,
        }
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self::json(status, json!({ "message": message }))
    }

    pub fn redirect(location: String) -> Self {
        Self::bytes(302, Vec::new()).header("location", location)
    }

    pub fn header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    pub fn write(&self, stream: &mut impl Write) -> io::Result<()> {
        let mut head = format!("HTTP/1.1 {} Status\r\n", self.status);
        for (name, value) in &self.headers {
            head += &format!("{name}: {value}\r\n");
        }
        head += &format!("content-length: {}\r\n\r\n", self.body.len());
        stream.write_all(&[head.as_bytes(), &self.body].concat())
    }
}

/// A comment or a note.
#[derive(Clone, Debug)]
pub struct Comment {
    pub author: &'static str,
    pub body: String,
}

/// A commit's id, made of one digit.
pub fn sha(digit: char) -> String {
    digit.to_string().repeat(40)
}
