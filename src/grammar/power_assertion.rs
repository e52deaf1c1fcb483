//! A power assertion draws each value below the part of the condition that gave it:
//!
//! ```text
//! Desk.fine(3) == limit
//!      |       |  |
//!      45      |  60
//!              false
//! ```

use super::nesting::{Nesting, split_outside};
use super::operands::{COMPARISONS, Operands};

/// The two values that the condition compares.
pub fn comparison(drawing: &str) -> Option<Operands<'_>> {
    let (condition, values) = drawing.split_once('\n')?;
    let (left, operator, right) = split_outside(condition, COMPARISONS)?;
    let right_start = left.len() + operator.len();
    let value = |source, start: usize| {
        let column = condition[..start + anchor(source)].chars().count();
        // Nothing is drawn below a literal.
        value_at(values, column).unwrap_or(str::trim(source))
    };
    Some(Operands {
        left: value(left, 0),
        operator,
        right: value(right, right_start),
        sources: Some((left, right)),
    })
}

/// Where an expression's own value hangs: below its last operator, else its last member or index.
fn anchor(source: &str) -> usize {
    let mut nesting = Nesting::default();
    let mut operator = None;
    let mut member = source.len() - source.trim_start().len();
    for (at, character) in source.char_indices() {
        if nesting.is_closed() {
            match character {
                '+' | '-' | '*' | '/' | '%' if source[..at].ends_with(' ') => operator = Some(at),
                '.' => member = at + 1,
                '[' => member = at,
                _ => {}
            }
        }
        nesting.feed(&source[at..at + character.len_utf8()]);
    }
    operator.unwrap_or(member)
}

fn value_at(values: &str, column: usize) -> Option<&str> {
    let mut above = "";
    for row in values.lines() {
        let (start, character) = row.char_indices().nth(column)?;
        if character == '|' {
            above = row;
            continue;
        }
        if above.is_empty() || character == ' ' {
            return None;
        }
        // The value ends where the next line comes down.
        let mut below = row.char_indices().zip(above.chars()).skip(column + 1);
        let next = below.find(|((at, _), over)| *over == '|' && row[..*at].ends_with(' '));
        return Some(row[start..next.map_or(row.len(), |((at, _), _)| at)].trim_end());
    }
    None
}

#[cfg(test)]
mod tests {
    use super::comparison;

    #[test]
    fn each_value_is_found_below_its_expression() {
        let drawing = "\
cart.items[0].name == a + b
|    |    |   |    |  | | |
Cart [x]  x   a b  |  1 3 2
                   false";
        let operands = comparison(drawing).unwrap();
        assert_eq!((operands.left, operands.right), ("a b", "3"));
    }
}
