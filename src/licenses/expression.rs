//! Evaluates `and`, `or` and brackets over the terms of a licence's text.
//!
//! A term is what stands between two operators. It is barred if any licence that it names is
//! banned. Nothing here fails: what cannot be understood offers no way around a ban.

use super::ban::Ban;
use super::names::Name;
use super::words::{self, LATER, LOOSE_AND};

/// A licence that is not on the list has a short name, as in `GPL-3+ or Less`.
const MAX_WORDS_OF_UNKNOWN_NAME: usize = 3;
/// A text with a longer term is prose, whose `or` offers no choice of licences.
const MAX_WORDS_OF_TERM: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Name(Name),
    Word(&'a str),
}

impl Token<'_> {
    fn is_operator(&self) -> bool {
        matches!(self, Self::Word("and" | "or" | "(" | ")" | LOOSE_AND))
    }
}

/// Ordered so that `and` is the minimum and `or` the maximum.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ruling {
    Barred,
    Usable,
}

/// One level of brackets, as far as it has been read. `None` is a part that said nothing.
#[derive(Default)]
struct Group {
    /// All that came before the last `, and`.
    settled: Option<Ruling>,
    /// The best of the alternatives before the last `or`.
    best: Option<Ruling>,
    current: Option<Ruling>,
}

impl Group {
    fn require(&mut self, term: Option<Ruling>) {
        self.current = both(self.current, term);
    }

    fn start_alternative(&mut self) {
        self.best = self.best.max(self.current.take());
    }

    fn settle(&mut self) -> Option<Ruling> {
        self.start_alternative();
        self.settled = both(self.settled, self.best.take());
        self.settled
    }
}

fn both(a: Option<Ruling>, b: Option<Ruling>) -> Option<Ruling> {
    a.into_iter().chain(b).min()
}

/// Whether every way to meet `license` takes a banned licence.
pub fn is_barred(license: &str, bans: &[Ban]) -> bool {
    let words = words::of(license);
    let tokens = tokens(&words);
    let mut terms = tokens.split(Token::is_operator);
    let is_prose = terms.any(|term| term.len() > MAX_WORDS_OF_TERM && !is_reference(term));

    let mut outer = Vec::new();
    let mut group = Group::default();
    for part in tokens.split_inclusive(Token::is_operator) {
        let (term, operator) = match part {
            [term @ .., last @ Token::Word(word)] if last.is_operator() => (term, *word),
            term => (term, ""),
        };
        group.require(rule_on_choice(term, bans));
        match operator {
            "or" if !is_prose => group.start_alternative(),
            LOOSE_AND => {
                group.settle();
            }
            "(" => outer.push(std::mem::take(&mut group)),
            ")" => group = close(group, outer.pop().unwrap_or_default()),
            _ => {}
        }
    }
    let mut whole = outer.into_iter().rev().fold(group, close);
    whole.settle() == Some(Ruling::Barred)
}

fn close(mut inner: Group, mut outer: Group) -> Group {
    outer.require(inner.settle());
    outer
}

fn tokens(words: &[String]) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = words;
    while let Some(word) = rest.first() {
        let (token, length) = match Name::at_start(rest) {
            Some((name, length)) => (Token::Name(name), length),
            None => (Token::Word(word), 1),
        };
        tokens.push(token);
        rest = &rest[length..];
    }
    tokens
}

/// `MIT/Apache-2.0` is a choice, and `gnu.org/licenses/gpl` is not.
fn rule_on_choice(term: &[Token], bans: &[Ban]) -> Option<Ruling> {
    let parts = term.split(|token| *token == Token::Word("/"));
    let is_name = |part: &[Token]| matches!(part, [Token::Name(_), ..]);
    if parts.clone().all(is_name) {
        parts.map(|part| rule_on_term(part, bans)).max().flatten()
    } else {
        rule_on_term(term, bans)
    }
}

fn rule_on_term(term: &[Token], bans: &[Ban]) -> Option<Ruling> {
    let names = names_in(without_exception(term));
    let other_words: Vec<_> = term
        .iter()
        .filter_map(|token| match token {
            Token::Word(word) if *word != LATER && !words::is_number(word) => Some(*word),
            _ => None,
        })
        .collect();
    let is_banned = |ban: &Ban| {
        names.iter().any(|name| ban.covers(name))
            || other_words.iter().any(|word| ban.is_reference(word))
    };
    let is_unknown_name = (1..=MAX_WORDS_OF_UNKNOWN_NAME).contains(&other_words.len());
    if bans.iter().any(is_banned) {
        Some(Ruling::Barred)
    } else if !names.is_empty() || is_unknown_name || is_reference(term) {
        Some(Ruling::Usable)
    } else {
        None
    }
}

fn is_reference(term: &[Token]) -> bool {
    matches!(term, [Token::Word(word), ..] if word.starts_with(words::REFERENCE))
}

/// An exception lifts no ban, and `Apache-2.0 with GPL exception` is not under the GPL.
fn without_exception<'a>(term: &'a [Token<'a>]) -> &'a [Token<'a>] {
    let with = term.iter().position(|it| *it == Token::Word("with"));
    match (with, term.last()) {
        (Some(with), Some(Token::Word("exception" | "exceptions"))) => &term[..with],
        _ => term,
    }
}

fn names_in(term: &[Token]) -> Vec<Name> {
    let mut names: Vec<Name> = Vec::new();
    for (at, token) in term.iter().enumerate() {
        let Token::Name(name) = token else { continue };
        if term.get(at + 1) == Some(&Token::Word("compatible")) {
            continue;
        }
        // `General Public License (GPLv2)` names one licence twice, and once says which version.
        match names.last_mut() {
            Some(last) if last.family == name.family && name.version.is_none() => {}
            Some(last) if last.family == name.family && last.version.is_none() => *last = *name,
            _ => names.push(*name),
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn barred(license: &str, bans: &str) -> bool {
        let parsed: Vec<Ban> = bans.split(',').flat_map(str::parse).collect();
        assert_eq!(parsed.len(), bans.split(',').count(), "{bans}");
        is_barred(license, &parsed)
    }

    #[test]
    fn a_ban_holds_however_the_licence_is_written() {
        for (license, bans) in [
            ("GNU General Public License, Version 2", "GPL-2.0"),
            ("GNU Affero General Public License v3", "AGPL-3.0"),
            (
                "GNU Library or Lesser General Public License (LGPL)",
                "LGPL",
            ),
            ("GNU GPL v2", "GPL-2.0-only"),
            ("GNU/GPL", "GPL"),
            ("GPLv3+ and GFDL", "GPL-3.0"),
            ("LGPLv2+ and LGPLv2+ with exceptions", "LGPL-2.1"),
            ("GPL-2+ with Autoconf exception", "GPL-2.0-or-later"),
            ("GPL-2.0-with-classpath-exception", "GPL-2.0"),
            ("GPL version 2 or 3", "GPL"),
            ("GPL version 2 or any later version", "GPL"),
            ("GPL-3+ or Less, and GPL-2", "GPL"),
            ("MIT or Expat, and GPL-2", "GPL"),
            ("(MIT OR GPL-3.0-only) AND Apache-2.0", "MIT,GPL"),
            (
                "public domain, 2-Clause BSD, GPL 3 (see COPYING)",
                "GPL-3.0",
            ),
            ("https://www.gnu.org/licenses/agpl-3.0.html", "AGPL"),
            ("LicenseRef-GPL-3.0-or-later", "GPL-3.0"),
            ("MIT AND (LicenseRef-A-or-B", "LicenseRef-A-or-B"),
            ("Common Development and Distribution License 1.0", "CDDL"),
            ("Server Side Public License", "SSPL-1.0"),
            ("CC BY-NC-SA 4.0", "CC-BY-NC"),
            ("Expat", "MIT"),
        ] {
            assert!(barred(license, bans), "{license} passes {bans}");
        }
    }

    #[test]
    fn an_unresolved_name_misses_a_ban_on_its_family() {
        assert!(barred("GNU General Public License (GPL)", "GPL-3.0"));
        let notice = "You can redistribute it and/or modify it under the terms of the GNU GPL";
        assert!(barred(notice, "GPL-3.0"));
    }

    #[test]
    fn a_ban_spares_other_licences_and_choices() {
        for (license, bans) in [
            ("GNU Lesser General Public License v3 (LGPLv3)", "GPL"),
            ("GNU Lesser GPL", "GPL"),
            ("GNU Affero General Public License v3", "GPL"),
            ("GNU General Public License (GPLv2)", "GPL-3.0"),
            ("GPL-2+", "GPL-3.0"),
            ("GPL-1+ or Artistic, and Expat", "GPL"),
            ("LGPLv3+_or_GPLv2+", "GPL"),
            ("GPL-3+ or Less", "GPL"),
            (
                "GPL-3.0-only OR LicenseRef-Acme-Commercial-Terms-Of-Use",
                "GPL",
            ),
            ("BSD-3-clause and/or GPL-3+", "GPL"),
            ("CDDL/GPLv2+CE", "GPL"),
            ("MIT AND (GPL-2.0-only OR Apache-2.0)", "GPL"),
            ("Apache-2.0-with-GPL2-LGPL2-Exception", "GPL,LGPL"),
            ("Python (GPL-compatible)", "GPL"),
            ("Nethack General Public License", "GPL"),
            ("MIT License", "MIT-0"),
            ("MIT-0", "MIT"),
            ("BSD 3-Clause License", "BSD-4-Clause"),
            ("Apache License, Version 2.0", "Apache-1.1"),
        ] {
            assert!(!barred(license, bans), "{license} misses {bans}");
        }
    }

    fn spdx_expressions() -> impl Strategy<Value = String> {
        let ids = vec!["MIT", "GPL-3.0-only", "GPL-2.0-or-later", "LGPL-2.1-only"];
        let id = prop::sample::select(ids).prop_map(String::from);
        id.prop_recursive(4, 16, 2, |inner| {
            (inner.clone(), "AND|OR", inner, any::<bool>()).prop_map(|(a, operator, b, bracket)| {
                let joined = format!("{a} {operator} {b}");
                if bracket {
                    format!("({joined})")
                } else {
                    joined
                }
            })
        })
    }

    proptest! {
        #![proptest_config(crate::seeded::cases(256))]

        #[test]
        fn spdx_expressions_mean_what_the_spdx_crate_says(text in spdx_expressions()) {
            let usable = spdx::Expression::parse(&text)?
                .evaluate(|term| !term.to_string().starts_with("GPL"));
            prop_assert_eq!(barred(&text, "GPL"), !usable);
        }

        #[test]
        fn no_stray_text_hides_a_demand(noise in "(LicenseRef-|[(),/+.é -]|v|2|with ){0,12}") {
            let license = format!("GPL-3.0 AND {noise}");
            prop_assert!(barred(&license, "GPL"));
        }
    }
}
