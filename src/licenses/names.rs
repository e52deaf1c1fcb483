//! The runs of words that name a licence. Nearly all come from the SPDX list: `MPL-2.0`, called
//! "Mozilla Public License 2.0", gives `mpl` and `mozilla public`, alone, with `2` and with `2.0`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use spdx::identifiers::LICENSES;

use super::words;

/// As much of a licence's id as its name tells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Name {
    /// The id up to its version: `GPL`, `CC-BY-SA`, `MIT`.
    pub family: &'static str,
    /// `2.1`, or just `2` where the name says no more.
    pub version: Option<&'static str>,
    /// What the id has after the version, such as `Clause` or `with-GCC-exception`.
    pub variant: &'static str,
    pub or_later: bool,
    /// Whether this is one licence of the list, and could not be any of several.
    pub is_resolved: bool,
}

/// Other words for a family, from Debian, Fedora, Maven and PyPI's classifiers.
const ALIASES: &[(&str, &str)] = &[
    ("affero", "AGPL"),
    ("affero gpl", "AGPL"),
    ("affero public", "AGPL"),
    ("apache software", "Apache"),
    ("asl", "Apache"),
    ("expat", "MIT"),
    ("fdl", "GFDL"),
    ("gpl affero", "AGPL"),
    ("lesser", "LGPL"),
    ("lesser gpl", "LGPL"),
    ("lesser public", "LGPL"),
    ("library / lesser general public", "LGPL"),
    ("library gpl", "LGPL"),
    ("library or lesser general public", "LGPL"),
];

/// No name has more words.
const MAX_WORDS: usize = 16;

static NAMES: LazyLock<FxHashMap<Vec<String>, Name>> = LazyLock::new(all_names);

impl Name {
    /// Takes an SPDX id apart.
    pub fn of_id(id: &'static str) -> Self {
        let versionless = id.strip_suffix("-or-later").or(id.strip_suffix('+'));
        let plain = versionless.or(id.strip_suffix("-only")).unwrap_or(id);
        let mut name = Self {
            family: plain,
            version: None,
            variant: "",
            or_later: versionless.is_some(),
            is_resolved: true,
        };
        let mut dashes = plain.match_indices('-').map(|(at, _)| at);
        if let Some(dash) = dashes.find(|at| words::is_number(&plain[at + 1..])) {
            let rest = &plain[dash + 1..];
            let (version, variant) = rest.split_once('-').unwrap_or((rest, ""));
            name.family = &plain[..dash];
            name.version = Some(version);
            name.variant = variant;
        }
        name
    }

    /// The longest name at the start of `words`, and how many of them it takes.
    pub fn at_start(words: &[String]) -> Option<(Self, usize)> {
        let longest = words.len().min(MAX_WORDS);
        let (mut name, length) = (1..=longest)
            .rev()
            .find_map(|length| Some((*NAMES.get(&words[..length])?, length)))?;
        name.or_later |= words.get(length).is_some_and(|word| word == words::LATER);
        Some((name, length))
    }
}

fn all_names() -> FxHashMap<Vec<String>, Name> {
    let mut names = FxHashMap::default();
    // The first meaning of a run of words stays, so ids come before names, and both before parts.
    let mut add = |words: Vec<String>, name: Name| {
        names.entry(words).or_insert(name);
    };
    for license in LICENSES {
        add(words::of(license.name), Name::of_id(license.name));
    }
    for license in LICENSES {
        add(words::of(license.full_name), Name::of_id(license.name));
    }
    for license in LICENSES {
        let name = Name::of_id(license.name);
        let aliases = ALIASES.iter().filter(|(_, family)| *family == name.family);
        let mut stems: Vec<_> = aliases.map(|(alias, _)| words::of(alias)).collect();
        let Some(version) = name.version else {
            stems.into_iter().for_each(|stem| add(stem, name));
            continue;
        };
        stems.push(words::of(name.family));
        let full_name = words::of(license.full_name);
        if let Some(at) = full_name.iter().position(|word| words::is_number(word)) {
            stems.push(full_name[..at].to_vec());
        }
        let major = version.split('.').next();
        for stem in stems {
            for version in [Some(version), major, None] {
                let words = stem.iter().cloned().chain(version.map(String::from));
                let part = Name {
                    version,
                    variant: "",
                    or_later: false,
                    is_resolved: false,
                    ..name
                };
                add(words.collect(), part);
            }
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spdx_id_is_read_as_its_own_family() {
        for license in LICENSES {
            let read = Name::at_start(&words::of(license.name)).map(|(name, _)| name.family);
            assert_eq!(read, Some(Name::of_id(license.name).family));
        }
    }

    #[test]
    fn an_id_comes_apart() {
        let name = Name::of_id("GFDL-1.3-invariants-or-later");
        assert_eq!(name.family, "GFDL");
        assert_eq!(name.version, Some("1.3"));
        assert_eq!(name.variant, "invariants");
        assert!(name.or_later);
        assert_eq!(Name::of_id("0BSD").version, None);
    }
}
