//! What a setting is called and what it takes, read from the type of its field.

use std::any::TypeId;
use std::path::PathBuf;

use clap::{Arg, ArgAction};

use crate::model::Percent;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Switch,
    Count,
    Percent,
    Path,
    Choice(Vec<String>),
    Text,
}

impl Kind {
    /// For a list, the kind of each item.
    pub fn of(setting: &Arg) -> Self {
        let field = setting.get_value_parser().type_id();
        let choices = setting.get_possible_values();
        if field == TypeId::of::<bool>() {
            Self::Switch
        } else if field == TypeId::of::<usize>() || field == TypeId::of::<u64>() {
            Self::Count
        } else if field == TypeId::of::<Percent>() {
            Self::Percent
        } else if field == TypeId::of::<PathBuf>() {
            Self::Path
        } else if choices.is_empty() {
            Self::Text
        } else {
            Self::Choice(choices.iter().map(|it| it.get_name().into()).collect())
        }
    }
}

pub fn is_list(setting: &Arg) -> bool {
    matches!(setting.get_action(), ArgAction::Append)
}

/// A setting's name as a key or an input.
pub fn name_of(setting: &Arg) -> &str {
    setting.get_long().unwrap_or(setting.get_id().as_str())
}

#[cfg(test)]
mod tests {
    use clap::value_parser;

    use super::*;

    #[test]
    fn the_type_makes_a_path_whatever_the_help_says() {
        let path = Arg::new("a").value_parser(value_parser!(PathBuf));
        assert_eq!(Kind::of(&path.value_name("TEXT")), Kind::Path);
        assert_eq!(Kind::of(&Arg::new("b").value_name("DIR")), Kind::Text);
    }
}
