//! Secrets that are known by what stands before them: `password=…`, `"api_key": "…"`, `://user:…@`.
//!
//! Source code and assertions are full of such words, as in `login(password=password)`. So outside
//! an address or a connection string, a value is a secret only if it looks generated.

use std::ops::Range;

use super::look;
use crate::text;

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Password,
    Token,
    /// An HTTP header, whose value may start with a scheme.
    Authorization,
}

/// How keys end, in any letter case.
const KEYS: &[(&str, Key)] = &[
    ("password", Key::Password),
    ("passwd", Key::Password),
    ("passphrase", Key::Password),
    ("pwd", Key::Password),
    ("accountkey", Key::Password),
    ("sharedaccesskey", Key::Password),
    ("secret", Key::Token),
    ("token", Key::Token),
    ("apikey", Key::Token),
    ("api_key", Key::Token),
    ("api-key", Key::Token),
    ("access_key", Key::Token),
    ("secret_key", Key::Token),
    ("-signature", Key::Token),
    ("&sig", Key::Token),
    ("?sig", Key::Token),
    ("authorization", Key::Authorization),
];

/// For each byte, whether some key ends with it.
const ENDS_KEY: [bool; 256] = {
    let mut table = [false; 256];
    let mut at = 0;
    while at < KEYS.len() {
        if let [.., last] = KEYS[at].0.as_bytes() {
            table[*last as usize] = true;
            table[last.to_ascii_uppercase() as usize] = true;
        }
        at += 1;
    }
    table
};

const MIN_PASSWORD_BYTES: usize = 8;
const MIN_TOKEN_BYTES: usize = 16;
/// No more of a value is looked at before it is known to be a secret, which keeps the time linear.
const JUDGED_BYTES: usize = 256;
const MAX_AUTHORITY_BYTES: usize = 4_096;
const QUOTES: [char; 3] = ['"', '\'', '`'];

pub fn secrets(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    memchr::memchr2_iter(b'=', b':', text.as_bytes()).filter_map(move |sign| {
        if sign < done {
            return None;
        }
        let secret = if text[sign..].starts_with("://") {
            in_address(text, sign + "://".len())
        } else {
            after_key(text, sign)
        }?;
        done = secret.end;
        Some(secret)
    })
}

/// The password of `user:password@host`, or a token that stands in the user's place.
fn in_address(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = text::head(&text[start..], MAX_AUTHORITY_BYTES);
    let authority = text::leading(rest, |c| !c.is_whitespace() && !"/\"'".contains(c));
    let (credentials, _host) = authority.rsplit_once('@')?;
    let end = start + credentials.len();
    let Some((_user, password)) = credentials.split_once(':') else {
        let is_token = look::is_generated(credentials, MIN_TOKEN_BYTES);
        return (is_token && !credentials.contains('?')).then_some(start..end);
    };
    // `localhost:3000?mail=a@example.com` has a port there.
    let after_digits = password.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_port = after_digits.len() < password.len() && after_digits.starts_with('?');
    (!is_port && !is_placeholder(password)).then_some(end - password.len()..end)
}

fn after_key(text: &str, sign: usize) -> Option<Range<usize>> {
    let is_padding = |byte: &u8| matches!(byte, b' ' | b'"' | b'\'' | b'\\');
    let last = text.as_bytes()[..sign]
        .iter()
        .rposition(|byte| !is_padding(byte))?;
    let after = &text[sign + 1..];
    // `::` and `==` assign nothing. Most signs in a report are those, or follow no key, and end here.
    if !ENDS_KEY[usize::from(text.as_bytes()[last])] || after.starts_with(['=', ':']) {
        return None;
    }
    let name = &text[..=last];
    let (ending, key) = KEYS.iter().find(|(ending, _)| ends_with(name, ending))?;
    let before = &name[..name.len() - ending.len()];
    // Past the arrow of a Ruby hash, the bracket of a Go header, and an escaped quote's backslash.
    let opening = after.trim_start_matches([' ', '>', '[', '\\']);
    let is_quoted = opening.starts_with(QUOTES);
    let mut rest = opening.strip_prefix(QUOTES).unwrap_or(opening);
    if *key == Key::Authorization {
        rest = without_scheme(rest);
    }
    let start = text.len() - rest.len();

    let is_tight = text[name.len()..].starts_with('=') && !after.starts_with(' ');
    let in_list = is_tight && before.trim_end_matches(' ').ends_with(['?', '&', ';']);
    let value_in = |text| value(text, is_quoted, in_list);
    let sample = value_in(text::head(rest, JUDGED_BYTES));
    let is_secret = match key {
        _ if is_placeholder(sample) => false,
        Key::Password if in_list => true,
        // The shell's own `PWD`.
        Key::Password if *ending == "pwd" && sample.contains(['/', '\\']) => false,
        Key::Password if is_tight && !is_quoted && !is_code(sample, &rest[sample.len()..]) => true,
        Key::Password => is_literal(sample, is_quoted, MIN_PASSWORD_BYTES),
        Key::Token | Key::Authorization => {
            is_literal(sample, is_quoted, MIN_TOKEN_BYTES) && !look::is_name(sample)
        }
    };
    is_secret.then(|| start..start + value_in(rest).len())
}

fn ends_with(text: &str, ending: &str) -> bool {
    let start = text.len().checked_sub(ending.len());
    start.is_some_and(|start| text.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes()))
}

fn without_scheme(header: &str) -> &str {
    let scheme = text::leading(header, |c| c.is_ascii_alphabetic());
    header[scheme.len()..].strip_prefix(' ').unwrap_or(header)
}

fn value(text: &str, is_quoted: bool, in_list: bool) -> &str {
    let is_inside = |c: char| c != '\n' && !QUOTES.contains(&c);
    if is_quoted {
        return text::leading(text, is_inside).trim_end_matches('\\');
    }
    // A connection string's value may hold spaces, if a semicolon shows where it ends.
    if in_list {
        let field = text::leading(text::head(text, JUDGED_BYTES), |c| is_inside(c) && c != ';');
        if text[field.len()..].starts_with(';') && !field.contains('=') {
            return field;
        }
    }
    let word = text::leading(text, |c| {
        is_inside(c) && !c.is_whitespace() && !";&".contains(c)
    });
    word.trim_end_matches([',', '.', ')', ']', '}', '>', '\\'])
}

/// Whether an unquoted value reads as an argument or a parameter's name.
fn is_code(value: &str, after: &str) -> bool {
    value.contains(['(', '[', ',']) || after.starts_with([',', ')', ']', '}'])
}

fn is_literal(value: &str, is_quoted: bool, least: usize) -> bool {
    look::is_generated(value, least) && (is_quoted || !value.contains(['(', '[']))
}

/// Nothing, or what a template or a program writes for nothing.
fn is_placeholder(value: &str) -> bool {
    matches!(
        value,
        "" | "%s" | "?" | "None" | "null" | "nil" | "undefined"
    ) || value.starts_with("${")
        || (value.starts_with('{') && look::is_name(value))
        || (value.starts_with('<') && look::is_name(value))
}
