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
