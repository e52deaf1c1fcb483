//! Which environment variables hold secrets, and in which forms a test may print them.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::{assignments, look};

/// A shorter value is as likely to be a word, and blanking it everywhere would garble the report.
const MIN_VALUE_BYTES: usize = 6;

/// How a word of a secret's name ends: `PGPASSWORD`, `NPM_AUTHTOKEN`, `DBPASS`.
const SECRET_ENDINGS: &[&str] = &[
    "APIKEY",
    "CONNECTIONSTRING",
    "CONNECTIONSTRINGS",
    "CONNSTR",
    "CREDENTIAL",
    "CREDENTIALS",
    "PASS",
    "PASSPHRASE",
    "PASSWD",
    "PASSWORD",
    "PWD",
    "SECRET",
    "SECRETS",
    "TOKEN",
];
const SECRET_PHRASES: &[&str] = &["ACCESS_KEY", "API_KEY", "CONNECTION_STRING", "PRIVATE_KEY"];
const HARMLESS_WORDS: &[&str] = &["ASKPASS", "BYPASS", "COMPASS", "OLDPWD"];

/// With one of these, the value decides: `SIGNING_KEY=9f8e…` is a secret and `SORT_KEY=created` is not.
const DOUBTFUL_WORDS: &[&str] = &["AUTH", "DSN", "JWT", "KEY", "PAT"];
/// `INPUT_KEY` is debrief's own `key`.
const HARMLESS_KEYS: &[&str] = &["CACHE_KEY", "INPUT_KEY", "PROJECT_KEY", "PUBLIC_KEY"];

/// A name that ends with one of these tells something about a secret, and holds none.
const ATTRIBUTES: &[&str] = &[
    "ALGORITHM",
    "AUDIENCE",
    "BACKEND",
    "DIR",
    "DOMAIN",
    "EMAIL",
    "ENABLED",
    "ENDPOINT",
    "EXPIRY",
    "FILE",
    "HOST",
    "ISSUER",
    "LENGTH",
    "METHOD",
    "MODE",
    "NAME",
    "PATH",
    "POLICY",
    "PORT",
    "PREFIX",
    "PROVIDER",
    "REGION",
    "SCHEME",
    "SCOPE",
    "SOCK",
    "SOURCE",
    "TIMEOUT",
    "TTL",
    "TYPE",
    "URI",
    "URL",
    "USER",
    "USERNAME",
];

/// What throwaway services are given for a password. Everyone knows these, and reports use the words.
const STAND_INS: &[&str] = &[
    "changeme",
    "default",
    "development",
    "disabled",
    "enabled",
    "example",
    "localhost",
    "mariadb",
    "password",
    "postgres",
    "required",
    "secret",
    "testing",
];

const ESCAPED_IN_ADDRESSES: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');

/// The texts to blank because of one variable.
pub fn secrets_of(name: &str, value: &str) -> Vec<String> {
    let name = name.to_ascii_uppercase().replace('-', "_");
    let mut secrets = Vec::new();
    let holds_secret = holds_secret(&name, value);
    if holds_secret {
        secrets.extend(value.lines().map(|line| line.trim().to_owned()));
    }
    // The password inside `DATABASE_URL`. Prose, such as a commit's message, has none.
    if holds_secret || value.contains(';') || !value.contains(' ') {
        for inner in assignments::secrets(value).map(|range| &value[range]) {
            secrets.push(inner.into());
            secrets.push(percent_decode_str(inner).decode_utf8_lossy().into());
        }
    }
    secrets.retain(|secret| secret.len() >= MIN_VALUE_BYTES && !is_stand_in(secret, &name));
    secrets.into_iter().flat_map(printed_forms).collect()
}

fn holds_secret(name: &str, value: &str) -> bool {
    let words: Vec<_> = name.split('_').collect();
    if name.contains("WEBHOOK") && value.contains("://") {
        return true;
    }
    if name == "PWD" || words.last().is_some_and(|last| ATTRIBUTES.contains(last)) {
        return false;
    }
    let is_secret_word = |word: &&str| {
        SECRET_ENDINGS.iter().any(|end| word.ends_with(end)) && !HARMLESS_WORDS.contains(word)
    };
    if words.iter().any(is_secret_word) || SECRET_PHRASES.iter().any(|it| name.contains(it)) {
        return true;
    }
    let is_doubtful =
        words.iter().any(|word| DOUBTFUL_WORDS.contains(word)) || name.contains("WEBHOOK");
    is_doubtful && !HARMLESS_KEYS.iter().any(|key| name.ends_with(key)) && !is_one_word(value)
}

fn is_one_word(value: &str) -> bool {
    value.chars().all(|c| c.is_alphabetic() || c == '_') && look::is_name(value)
}

/// `POSTGRES_PASSWORD=postgres` and `RABBITMQ_PASS=rabbitmq` keep nothing from anyone.
fn is_stand_in(value: &str, name: &str) -> bool {
    let mut known = STAND_INS.iter().copied().chain(name.split('_'));
    known.any(|word| word.eq_ignore_ascii_case(value))
}

/// As it is, inside an address, and inside a quoted string.
fn printed_forms(secret: String) -> [String; 3] {
    let in_address = utf8_percent_encode(&secret, ESCAPED_IN_ADDRESSES).to_string();
    let in_quotes = secret.replace('\\', "\\\\").replace('"', "\\\"");
    [secret, in_address, in_quotes]
}
