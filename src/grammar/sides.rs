//! The two sides of a failed assertion.

/// What a test asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    /// A value equal to the observed one.
    Value,
    /// A value that fits a description, such as `> 5`.
    Condition,
    /// An exception, an error or a panic.
    Throws,
    /// That a call succeeds. The observed side is its error.
    NoError,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sides {
    pub kind: Expected,
    pub expected: String,
    pub observed: String,
    /// The assertion's source, where the runner said only left and right.
    pub assertion: Option<String>,
    /// What the message says beside them: the test's own words, or where a value came from.
    pub notes: Vec<String>,
    /// The pattern of the rule that found them, if one did.
    pub pattern: Option<&'static str>,
}

impl Sides {
    pub fn new(kind: Expected, expected: impl Into<String>, observed: impl Into<String>) -> Self {
        Self {
            kind,
            expected: expected.into(),
            observed: observed.into(),
            assertion: None,
            notes: Vec::new(),
            pattern: None,
        }
    }

    pub fn values(expected: impl Into<String>, observed: impl Into<String>) -> Self {
        Self::new(Expected::Value, expected, observed)
    }

    pub fn condition(expected: impl Into<String>, observed: impl Into<String>) -> Self {
        Self::new(Expected::Condition, expected, observed)
    }

    pub fn is_equality(&self) -> bool {
        self.kind == Expected::Value
    }

    /// For an expected side that turns out to describe a value, and not to be one.
    pub fn condition_if(mut self, is_description: bool) -> Self {
        if is_description && self.is_equality() {
            self.kind = Expected::Condition;
        }
        self
    }

    pub fn asserted_by(self, assertion: Option<&str>) -> Self {
        Self {
            assertion: assertion.map(str::to_owned),
            ..self
        }
    }

    /// Keeps a note, less the marks that joined it to the runner's sentence.
    pub fn noting(mut self, note: &str) -> Self {
        let note = note
            .trim_start_matches([' ', '\n', ':', '.', '-'])
            .trim_end_matches("==>")
            .trim_end_matches([' ', '\n', ':', ',', ';', '=']);
        if note.chars().any(char::is_alphanumeric) {
            self.notes.push(note.into());
        }
        self
    }

    /// Cuts each side down to a part of itself.
    pub fn map(self, part: impl Fn(&str) -> &str) -> Self {
        Self {
            expected: part(&self.expected).into(),
            observed: part(&self.observed).into(),
            ..self
        }
    }

    /// How many bytes both sides start with.
    pub fn shared_prefix(&self) -> usize {
        let pairs = self.expected.bytes().zip(self.observed.bytes());
        let length = pairs.take_while(|(a, b)| a == b).count();
        self.expected.floor_char_boundary(length)
    }

    /// How many bytes both sides end with, beyond those that they start with.
    pub fn shared_suffix(&self) -> usize {
        let start = self.shared_prefix();
        let expected = &self.expected[start..];
        let pairs = expected
            .bytes()
            .rev()
            .zip(self.observed[start..].bytes().rev());
        let length = pairs.take_while(|(a, b)| a == b).count();
        expected.len() - expected.ceil_char_boundary(expected.len() - length)
    }
}

/// Whether a runner left out part of a long or deep value. The difference may lie there.
pub fn is_shortened(value: &str) -> bool {
    const MARKS: &[&str] = &["...", "…", " chars]", "[Object]", "[Array]"];
    MARKS.iter().any(|mark| value.contains(mark))
}
