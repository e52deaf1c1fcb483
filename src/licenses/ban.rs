//! A value of `deny-license`. One that could match nothing is refused, not silently met.

use std::fmt;
use std::str::FromStr;

use spdx::identifiers::LICENSES;

use super::names::Name;
use super::words;

#[derive(Clone, Debug, PartialEq)]
pub enum Ban {
    /// An SPDX id. `GPL-3.0` covers `-only` and `-or-later`.
    Id(&'static str),
    /// Every version and variant: `GPL`, `CC-BY-NC`.
    Family(&'static str),
    /// An SBOM's own `LicenseRef-…`.
    Reference(String),
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum UnknownLicense {
    #[error("that is not an SPDX id; write {id}, or {family} for every version")]
    NearVersion {
        id: &'static str,
        family: &'static str,
    },
    #[error("that is not an SPDX id; write {0}")]
    Near(&'static str),
    #[error("it takes an SPDX id such as GPL-3.0, a family such as GPL, or a LicenseRef-…")]
    Other,
}

impl Ban {
    /// An unresolved name is covered unless something that it states rules the ban out.
    pub(super) fn covers(&self, name: &Name) -> bool {
        match self {
            Self::Family(family) => starts_with_part(name.family, family, '-'),
            Self::Id(id) => id_covers(id, name),
            Self::Reference(_) => false,
        }
    }

    pub(super) fn is_reference(&self, word: &str) -> bool {
        matches!(self, Self::Reference(reference) if reference.eq_ignore_ascii_case(word))
    }
}

fn id_covers(id: &'static str, name: &Name) -> bool {
    let banned = Name::of_id(id);
    if banned.family != name.family {
        return false;
    }
    let same_version = match (banned.version, name.version) {
        (Some(_), None) => return !name.is_resolved,
        (Some(banned), Some(stated)) if !name.is_resolved => starts_with_part(banned, stated, '.'),
        (banned, stated) => banned == stated,
    };
    let same_variant =
        banned.variant.is_empty() || !name.is_resolved || banned.variant == name.variant;
    let same_range = if name.or_later {
        !id.ends_with("-only")
    } else {
        !banned.or_later
    };
    same_version && same_variant && same_range
}

/// Whether `start` is all of `text`, or its first parts.
fn starts_with_part(text: &str, start: &str, separator: char) -> bool {
    text.strip_prefix(start)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(separator))
}

fn ids() -> impl Iterator<Item = &'static str> {
    LICENSES.iter().map(|license| license.name)
}

impl FromStr for Ban {
    type Err = UnknownLicense;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let mut families = ids().map(|id| Name::of_id(id).family);
        if let Some(id) = ids().find(|id| id.eq_ignore_ascii_case(text)) {
            Ok(Self::Id(id))
        } else if let Some(family) = families.find(|it| it.eq_ignore_ascii_case(text)) {
            Ok(Self::Family(family))
        } else if is_reference(text) {
            Ok(Self::Reference(text.into()))
        } else {
            Err(what_to_write(text))
        }
    }
}

fn is_reference(text: &str) -> bool {
    let words = words::of(text);
    let first = words.first().map_or("", String::as_str);
    first.starts_with(words::REFERENCE) && first.eq_ignore_ascii_case(text)
}

fn what_to_write(text: &str) -> UnknownLicense {
    let Some((name, _)) = Name::at_start(&words::of(text)) else {
        return UnknownLicense::Other;
    };
    let family = name.family;
    // The list is sorted, so an id comes before its `-only` and `-or-later`.
    let any_range = Name {
        or_later: false,
        ..name
    };
    match ids().find(|id| id_covers(id, &any_range)) {
        Some(id) if name.version.is_some() => UnknownLicense::NearVersion { id, family },
        _ => UnknownLicense::Near(family),
    }
}

impl fmt::Display for Ban {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Id(text) | Self::Family(text) => text,
            Self::Reference(text) => text,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ban_is_an_id_a_family_or_a_reference() {
        assert_eq!(" gpl-3.0".parse(), Ok(Ban::Id("GPL-3.0")));
        assert_eq!("MIT".parse(), Ok(Ban::Id("MIT")));
        assert_eq!("cc-by-nc".parse(), Ok(Ban::Family("CC-BY-NC")));
        let own = "LicenseRef-Own";
        assert_eq!(own.parse(), Ok(Ban::Reference(own.into())));
    }

    #[test]
    fn any_other_word_is_told_what_to_write() {
        for (text, advice) in [
            ("GPLv3", "write GPL-3.0, or GPL for every version"),
            ("Apache 2", "write Apache-2.0, or Apache for every version"),
            ("GNU Affero General Public License", "write AGPL"),
            ("GPL-4.0", "write GPL"),
            ("copyleft", "such as GPL-3.0"),
            ("", "such as GPL-3.0"),
        ] {
            let error = text.parse::<Ban>().map_err(|error| error.to_string());
            assert!(error.is_err_and(|error| error.contains(advice)), "{text}");
        }
    }
}
