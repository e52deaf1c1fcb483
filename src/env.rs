//! The process's environment, read once.

use std::collections::BTreeMap;
use std::ffi::OsString;

use serde_json::Value;

use crate::files;

const MAX_EVENT_BYTES: usize = 32 << 20;

pub struct Env(BTreeMap<String, String>);

impl Env {
    pub fn capture() -> Self {
        let lossy = |text: OsString| text.to_string_lossy().into_owned();
        std::env::vars_os()
            .map(|(name, value)| (lossy(name), lossy(value)))
            .collect()
    }

    /// An empty variable counts as absent: that is how an unset action input arrives.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0
            .get(name)
            .map(|value| value.trim())
            .filter(|value| !value.is_empty())
    }

    pub fn text(&self, name: &str) -> &str {
        self.get(name).unwrap_or_default()
    }

    pub fn is_true(&self, name: &str) -> bool {
        self.get(name) == Some("true")
    }

    /// What started the GitHub workflow, from the file that a variable names.
    pub fn github_event(&self) -> Option<Value> {
        let json = files::read(self.get("GITHUB_EVENT_PATH")?.as_ref(), MAX_EVENT_BYTES).ok()?;
        serde_json::from_slice(&json).ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

impl<T: Into<String>> FromIterator<(T, T)> for Env {
    fn from_iter<I: IntoIterator<Item = (T, T)>>(variables: I) -> Self {
        let owned = |(name, value): (T, T)| (name.into(), value.into());
        Self(variables.into_iter().map(owned).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blank_variable_is_absent() {
        let env = Env::from_iter([("BLANK", " \n"), ("PADDED", " true\n")]);
        assert_eq!(env.get("BLANK"), None);
        assert!(env.is_true("PADDED"));
    }
}
