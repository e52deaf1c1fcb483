//! A failure's message, as a language's rules see it.

#[derive(Clone, Copy, Default)]
pub struct Message<'a> {
    /// The exception's type, where there is one.
    pub exception: Option<&'a str>,
    /// The runner's words, without that type and without the stack.
    pub body: &'a str,
    /// The failure's whole text, as the report has it.
    pub raw: &'a str,
    /// What the test printed.
    pub output: &'a str,
    /// The source of the statement that failed.
    pub statement: Option<&'a str>,
    /// Whether the failure lies in a file of this language, so that loose rules are safe to try.
    pub is_native: bool,
}

/// A failure's text without what the runner wraps it in.
#[derive(Default)]
pub struct Unwrapped {
    pub message: String,
    /// What was thrown, where the message does not name it: a Rust panic.
    pub exception: Option<&'static str>,
    pub notes: Vec<String>,
    /// The test's further failures, where the runner writes them all in one text.
    pub later: Vec<String>,
}

impl Unwrapped {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            ..Self::default()
        }
    }

    /// The first failure leads.
    pub fn of_several(failures: impl IntoIterator<Item = impl Into<String>>) -> Option<Self> {
        let mut failures = failures.into_iter().map(Into::into);
        let mut unwrapped = Self::new(failures.next()?);
        unwrapped.later = failures.collect();
        Some(unwrapped)
    }
}

/// A type's name without its package, module or namespace.
pub fn simple_name(qualified: &str) -> &str {
    qualified
        .rsplit(['.', ':', '\\', '$'])
        .next()
        .unwrap_or(qualified)
}
