//! Which operand of `left == right` is the expected one, for runners that do not say.
//!
//! Most people write what they observed first. So the left side is the expected one only where its
//! source shows it: `assert 42 == total()`, or `assert expected == total()`.

use super::nesting::split_outside;
use super::sides::Sides;

/// Comparisons as most languages write them, each before those that it starts with.
pub const COMPARISONS: &[&str] = &[" == ", " != ", " <= ", " >= ", " < ", " > "];

pub struct Operands<'a> {
    pub left: &'a str,
    pub operator: &'a str,
    pub right: &'a str,
    /// The source text of the left and the right operand.
    pub sources: Option<(&'a str, &'a str)>,
}

impl Operands<'_> {
    /// `literal_words` are those that the language's literals can hold, such as `None` and `Some`.
    pub fn sides(&self, literal_words: &[&str]) -> Sides {
        let states_expectation = |source: &str| {
            let source = source.trim().trim_start_matches(['&', '*']);
            is_named_expected(source) || is_literal(source, literal_words)
        };
        let is_reversed = self
            .sources
            .is_some_and(|(left, right)| states_expectation(left) && !states_expectation(right));
        let observed = if is_reversed { self.right } else { self.left };
        let expected = if is_reversed { self.left } else { self.right };
        let relation = match (self.operator.trim(), is_reversed) {
            ("==" | "===" | "is", _) => return Sides::values(expected, observed),
            ("!=" | "!==" | "is not", _) => "not",
            ("in", false) => "to be in",
            ("in", true) => "to contain",
            ("not in", false) => "not to be in",
            ("not in", true) => "not to contain",
            ("<", true) => ">",
            ("<=", true) => ">=",
            (">", true) => "<",
            (">=", true) => "<=",
            (operator, _) => operator,
        };
        Sides::condition(format!("{relation} {expected}"), observed)
    }
}

fn is_named_expected(source: &str) -> bool {
    let source = source.to_lowercase();
    let name = source.trim_start_matches("self.");
    name.starts_with("expected") || name.starts_with("want")
}

fn is_literal(source: &str, literal_words: &[&str]) -> bool {
    let mut rest = source;
    let mut code = String::new();
    // What is left without the strings must be numbers, punctuation and constructors.
    while let Some(at) = rest.find(['"', '\'']) {
        code.extend([without_string_prefix(&rest[..at]), " "]);
        // The search starts at the quote, which is no separator, so it always moves on.
        rest = split_outside(&rest[at..], &[",", ")", "]", "}", ":", ".", " "])
            .map_or("", |(string, ..)| &rest[at + string.len()..]);
    }
    code.push_str(rest);
    let is_constant = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_digit()) || literal_words.contains(&word)
    };
    let words = code.split(|c: char| !c.is_alphanumeric() && c != '_');
    !source.is_empty() && words.filter(|word| !word.is_empty()).all(is_constant)
}

/// The letters that touch a quote, as in `b"tea"`, are part of the string. Elsewhere, `b` is a variable.
fn without_string_prefix(before_quote: &str) -> &str {
    before_quote.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '#')
}

/// The first two arguments of the first call in `statement` that follows `name`.
pub fn arguments<'a>(statement: &'a str, name: &str) -> Option<(&'a str, &'a str)> {
    let inside = statement[statement.find(name)?..].split_once('(')?.1;
    let (first, _, rest) = split_outside(inside, &[","])?;
    Some((
        first.trim(),
        split_outside(rest, &[",", ")"])
            .map_or(rest, |(second, ..)| second)
            .trim(),
    ))
}

#[cfg(test)]
mod tests {
    use super::Operands;

    fn expected(left_source: &str, operator: &str, right_source: &str) -> String {
        let operands = Operands {
            left: "L",
            operator,
            right: "R",
            sources: Some((left_source, right_source)),
        };
        operands.sides(&["Some"]).expected
    }

    #[test]
    fn the_left_side_is_expected_only_where_its_source_shows_it() {
        assert_eq!(expected("total()", "==", "42"), "R");
        assert_eq!(expected("a", "==", "b"), "R");
        assert_eq!(expected("1", "==", "2"), "R");
        assert_eq!(expected("Some(\"a, b\")", "==", "label"), "L");
        assert_eq!(expected("expected_total", "==", "total"), "L");
        assert_eq!(expected("5", ">", "count()"), "< L");
    }

    #[test]
    fn a_letter_is_a_prefix_only_before_a_quote() {
        assert_eq!(expected("b'tea'", "==", "label"), "L");
        assert_eq!(expected("r#\"tea\"#", "==", "label"), "L");
        assert_eq!(expected("r[0]", "==", "date(2011, 2, 1)"), "R");
        assert_eq!(expected("b['tea']", "==", "label"), "R");
    }
}
