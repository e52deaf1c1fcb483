//! The lines of the protocol itself.

pub fn is_version(line: &str) -> bool {
    line.starts_with("TAP version ")
}

pub fn is_bail_out(line: &str) -> bool {
    line.starts_with("Bail out!")
}

/// `1..5`, perhaps with a reason.
pub fn plan(line: &str) -> Option<usize> {
    let count = line.strip_prefix("1..")?.split('#').next()?;
    count.trim().parse().ok()
}

/// Whether the point is `ok`, and what follows that word.
pub fn point(line: &str) -> Option<(bool, &str)> {
    let (is_ok, rest) = match line.strip_prefix("not ok") {
        Some(rest) => (false, rest),
        None => (true, line.strip_prefix("ok")?),
    };
    (rest.is_empty() || rest.starts_with(' ')).then_some((is_ok, rest))
}
