//! Secrets that are known by how they start.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::{look, private_key};
use crate::text;

/// What follows the start.
#[derive(Clone, Copy)]
pub enum Shape {
    /// At least this many letters, digits, `-`, `_` and `.`, which do not read as a name.
    Dashed(usize),
    /// At least this many letters and digits.
    Solid(usize),
    AwsKeyId,
    Bearer,
    Basic,
    /// The rest of an address that is itself the credential.
    Webhook,
    PrivateKey,
}

pub const STARTS: &[(&str, Shape)] = &[
    ("ghp_", Shape::Dashed(20)),
    ("gho_", Shape::Dashed(20)),
    ("ghu_", Shape::Dashed(20)),
    ("ghs_", Shape::Dashed(20)),
    ("ghr_", Shape::Dashed(20)),
    ("github_pat_", Shape::Dashed(20)),
    ("glpat-", Shape::Dashed(16)),
    ("glcbt-", Shape::Dashed(16)),
    ("gldt-", Shape::Dashed(16)),
    ("glrt-", Shape::Dashed(16)),
    ("glptt-", Shape::Dashed(16)),
    ("glagent-", Shape::Dashed(16)),
    ("glffct-", Shape::Dashed(16)),
    ("glft-", Shape::Dashed(16)),
    ("glimt-", Shape::Dashed(16)),
    ("gloas-", Shape::Dashed(16)),
    ("glrtr-", Shape::Dashed(16)),
    ("glsoat-", Shape::Dashed(16)),
    ("glwt-", Shape::Dashed(16)),
    ("xoxb-", Shape::Dashed(16)),
    ("xoxp-", Shape::Dashed(16)),
    ("xoxa-", Shape::Dashed(16)),
    ("AIza", Shape::Dashed(30)),
    ("pypi-AgE", Shape::Dashed(30)),
    ("sk-", Shape::Dashed(32)),
    ("eyJ", Shape::Dashed(40)),
    ("npm_", Shape::Solid(36)),
    ("sk_live_", Shape::Solid(16)),
    ("rk_live_", Shape::Solid(16)),
    ("AKIA", Shape::AwsKeyId),
    ("ASIA", Shape::AwsKeyId),
    ("Bearer", Shape::Bearer),
    ("bearer", Shape::Bearer),
    ("BEARER", Shape::Bearer),
    ("Basic ", Shape::Basic),
    ("basic ", Shape::Basic),
    ("hooks.slack.com/", Shape::Webhook),
    ("/api/webhooks/", Shape::Webhook),
    ("webhook.office.com/", Shape::Webhook),
    (private_key::MARK, Shape::PrivateKey),
];

const AWS_KEY_ID_BYTES: usize = 20;
const MIN_CREDENTIAL_BYTES: usize = 16;
/// A token is judged by this much of it, so that a long run of false starts takes linear time.
const JUDGED_BYTES: usize = 128;

impl Shape {
    /// The secret whose start was found at `start`, if it is one.
    pub fn secret_at(self, text: &str, start: Range<usize>) -> Option<Range<usize>> {
        let from = match self {
            Self::PrivateKey => return private_key::body(text, start),
            Self::Basic | Self::Webhook => start.end,
            Self::Bearer => {
                let rest = &text[start.end..];
                let space = [" ", "%20"].into_iter().find(|it| rest.starts_with(it))?;
                start.end + space.len()
            }
            _ if look::starts_word(&text[..start.start]) => start.start,
            _ => return None,
        };
        let body = from.max(start.end);
        let sample = self.token(text::head(&text[body..], JUDGED_BYTES));
        let is_secret = match self {
            Self::Dashed(least) => sample.len() >= least && !look::is_name(sample),
            Self::Solid(least) => sample.len() >= least,
            Self::AwsKeyId => is_aws_key_id(&text[from..body + sample.len()]),
            Self::Basic => is_user_and_password(sample),
            _ => sample.len() >= MIN_CREDENTIAL_BYTES && !look::is_name(sample),
        };
        is_secret.then(|| from..body + self.token(&text[body..]).len())
    }

    fn token(self, text: &str) -> &str {
        let signs = match self {
            Self::Solid(_) | Self::AwsKeyId => "",
            Self::Dashed(_) => "_-.",
            _ => "_-.+/=~%@",
        };
        text::leading(text, |c| c.is_ascii_alphanumeric() || signs.contains(c))
            .trim_end_matches('.')
    }
}

/// `ASIAPACIFICNORTHEAST` has the length of one, but no digit.
fn is_aws_key_id(text: &str) -> bool {
    text.len() == AWS_KEY_ID_BYTES
        && !text.contains(|c: char| c.is_ascii_lowercase())
        && (text.starts_with("AKIA") || look::has_digit(text))
}

/// Unlike the `authentication` of `Basic authentication`, credentials decode to `user:password`.
fn is_user_and_password(encoded: &str) -> bool {
    let decoded = STANDARD_NO_PAD.decode(encoded.trim_end_matches('='));
    decoded.is_ok_and(|bytes| {
        let text = String::from_utf8(bytes).unwrap_or_default();
        text.len() > "a:b".len() && text.contains(':') && !text.contains(char::is_control)
    })
}
