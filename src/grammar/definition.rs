//! The name that a line of source defines, told from that line alone.

/// Words that a bracket follows, and that are neither a definition nor a call.
const CONTROL_WORDS: &[&str] = &[
    "if",
    "for",
    "foreach",
    "while",
    "switch",
    "catch",
    "return",
    "else",
    "with",
    "using",
    "lock",
    "when",
    "synchronized",
    "try",
    "do",
    "new",
    "await",
    "throw",
    "function",
    "func",
    "async",
];

const TYPE_WORDS: &[&str] = &[
    "class",
    "struct",
    "enum",
    "interface",
    "trait",
    "impl",
    "type",
    "object",
    "record",
    "module",
    "defmodule",
    "extension",
];
/// As in `public static final class`.
const MAX_OPENING_WORDS: usize = 4;

/// `keywords` are those by which the language opens a definition, such as `def` and `class`.
///
/// Without one, a line defines a name if it has the shape `int total(Cart cart) {`, or
/// `total = (cart) => {`.
pub fn defined_name<'a>(line: &'a str, keywords: &[&str]) -> Option<&'a str> {
    let line = line.trim();
    implemented_type(line)
        .or_else(|| after_keyword(line, keywords))
        .or_else(|| assigned_function(line))
        .or_else(|| signature(line))
}

/// Whether a line that defines a name opens a type or a module, whose members follow.
pub fn defines_type(line: &str) -> bool {
    let words = line
        .split([' ', '<'])
        .take_while(|word| !word.contains('=') && !word.contains(','));
    words
        .take(MAX_OPENING_WORDS)
        .any(|word| TYPE_WORDS.contains(&word))
}

/// The type of a method that is defined outside it: `func (c *Cart) Total()`, `Cart.prototype.total =`.
pub fn receiver(line: &str) -> Option<&str> {
    let before = match line.strip_prefix("func (") {
        Some(rest) => rest.split([')', '[']).next()?,
        None => line.split_once(".prototype.")?.0,
    };
    last_word(before)
}

/// The name of a constant or a table: `RATES = {`, `const RATE: u32 = 3`.
pub fn assigned_name(line: &str) -> Option<&str> {
    let (target, value) = line.split_once(" = ")?;
    let is_import = value.starts_with("require(");
    if is_import || target.contains(['(', '"', '\'', ',', '{']) {
        return None;
    }
    last_word(target.split(':').next()?)
}

pub fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Names and numbers, inside strings too.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_part(c))
        .filter(|word| !word.is_empty())
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_word_part)
}

fn last_word(text: &str) -> Option<&str> {
    text.trim_end()
        .rsplit(|c| !is_word_part(c))
        .next()
        .filter(|word| !word.is_empty())
}

/// Rust's `impl<T> Display for Cart<T> {` adds to `Cart`.
fn implemented_type(line: &str) -> Option<&str> {
    let rest = line
        .strip_prefix("impl")
        .filter(|rest| rest.starts_with([' ', '<']))?;
    let subject = match rest.split_once(" for ") {
        Some((_, subject)) => subject,
        None => rest
            .strip_prefix(' ')
            .or_else(|| Some(rest.split_once("> ")?.1))?,
    };
    last_word(subject.split(['<', '{']).next()?)
}

fn after_keyword<'a>(line: &'a str, keywords: &[&str]) -> Option<&'a str> {
    let mut rest = line;
    loop {
        let (word, after) = rest.split_once(' ')?;
        rest = after;
        if keywords.contains(&word) {
            break;
        }
        // Only modifiers, such as `pub(crate)` and `async`, may come first.
        if !is_word(word.split('(').next()?) || word.contains(['"', '\'', ',']) || word == "return"
        {
            return None;
        }
    }
    // A method may name its receiver first: `func (c *Cart) Total()`, `def self.total`.
    if rest.starts_with('(') {
        rest = rest.split_once(") ")?.1;
    }
    let name = rest.split(|c: char| !is_word_part(c) && c != '.').next()?;
    last_word(name)
}

fn assigned_function(line: &str) -> Option<&str> {
    let (target, value) = line.split_once(" = ").or_else(|| line.split_once(": "))?;
    let value = value.trim_start_matches("async ");
    let is_arrow = value
        .split_once(" =>")
        .is_some_and(|(parameters, _)| parameters.starts_with('(') || is_word(parameters));
    let is_function = is_arrow || value.starts_with("function");
    if !is_function || target.contains(['(', '"', '\'']) {
        return None;
    }
    last_word(target)
}

fn signature(line: &str) -> Option<&str> {
    let (before, after) = line.split_once('(')?;
    let is_closed = after.matches(')').count() == after.matches('(').count() + 1;
    // Where the brace has a line of its own, a type must precede the name.
    let opens_block = line.ends_with('{') || (line.ends_with(')') && before.trim().contains(' '));
    let is_expression = before.contains(['=', '.', '"', '\'', '}', '@', '#'])
        || after.contains(['"', '\''])
        || before
            .split(' ')
            .any(|word| word != "async" && CONTROL_WORDS.contains(&word));
    if !is_closed || !opens_block || is_expression {
        return None;
    }
    last_word(before).filter(|name| !CONTROL_WORDS.contains(name))
}

#[cfg(test)]
mod tests {
    use super::defined_name;

    const KEYWORDS: &[&str] = &["def", "class", "func", "fn", "function"];

    #[test]
    fn a_definition_is_known_in_each_shape() {
        for line in [
            "async def total(self):",
            "def self.total",
            "class total(Base):",
            "func (c *Cart) total() int {",
            "pub(crate) fn total<T>(cart: T) {",
            "export async function total (cart) {",
            "Cart.prototype.total = function (cart) {",
            "const total = async (cart) => {",
            "total: cart => 1,",
            "public static int total(List<Item> items) throws Oops {",
            "public int total(Cart cart)",
            "async total(cart) {",
            "impl<T: Clone> total<T> {",
            "impl fmt::Display for total {",
        ] {
            assert_eq!(defined_name(line, KEYWORDS), Some("total"), "{line}");
        }
    }

    #[test]
    fn a_call_or_a_branch_defines_nothing() {
        for line in [
            "if (ready) {",
            "} else if (ready) {",
            "total(cart)",
            "return total(cart)",
            "it('is a function name', () => {",
            "items.forEach(function (item) {",
            "each(items, function (item) {",
            "const sum = items.map(item => item.price)",
            "t.Run(name, func(t *testing.T) {",
        ] {
            assert_eq!(defined_name(line, KEYWORDS), None, "{line}");
        }
    }
}
