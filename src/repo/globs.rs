//! Globs as `exclude` and `ignore-coverage` take them.

use std::path::Path;

use anyhow::Context;
use globset::{Glob, GlobBuilder, GlobSet};

use crate::paths;

/// The settings that leave files out. Their paths start at the root or in the current folder.
#[derive(Default)]
pub struct Filters {
    exclude: Globs,
    ignore_coverage: Globs,
    here: String,
}

impl Filters {
    pub fn new(
        exclude: &[String],
        ignore_coverage: &[String],
        root: &Path,
        here: &Path,
    ) -> anyhow::Result<Self> {
        Ok(Self {
            exclude: Globs::anywhere(exclude, root).context("exclude takes a glob")?,
            ignore_coverage: Globs::anywhere(ignore_coverage, root)
                .context("ignore-coverage takes a glob")?,
            here: paths::relative(root, here),
        })
    }

    pub fn exclude(&self, path: &str) -> bool {
        self.cover(&self.exclude, path)
    }

    pub fn ignore_coverage_of(&self, path: &str) -> bool {
        self.cover(&self.ignore_coverage, path)
    }

    fn cover(&self, globs: &Globs, path: &str) -> bool {
        globs.cover(path) || paths::below(&self.here, path).is_some_and(|path| globs.cover(path))
    }
}

/// A glob that matches a folder takes all that is in it.
#[derive(Default)]
pub struct Globs(GlobSet);

impl Globs {
    /// As in `.gitignore`, a bare name matches at any depth, and any other glob starts at the root.
    fn anywhere(patterns: &[String], root: &Path) -> Result<Self, globset::Error> {
        let anchored = patterns.iter().map(|pattern| {
            let pattern = paths::with_slashes(pattern);
            let pattern = pattern.trim_end_matches('/');
            match Path::new(pattern)
                .strip_prefix(root)
                .ok()
                .and_then(Path::to_str)
            {
                Some(from_root) => from_root.into(),
                None if pattern.contains('/') => pattern
                    .trim_start_matches("./")
                    .trim_start_matches('/')
                    .into(),
                None => format!("**/{pattern}"),
            }
        });
        Self::anchored(anchored)
    }

    pub fn anchored(patterns: impl IntoIterator<Item = String>) -> Result<Self, globset::Error> {
        let mut set = GlobSet::builder();
        for pattern in patterns {
            let pattern = pattern.trim_end_matches('/');
            set.add(glob(pattern)?);
            set.add(glob(&format!("{pattern}/**"))?);
        }
        Ok(Self(set.build()?))
    }

    pub fn cover(&self, path: &str) -> bool {
        !self.0.is_empty() && self.0.is_match(path.trim_start_matches('/'))
    }
}

fn glob(pattern: &str) -> Result<Glob, globset::Error> {
    GlobBuilder::new(pattern).literal_separator(true).build()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covers(pattern: &str, path: &str) -> bool {
        Globs::anywhere(&[pattern.into()], "/work".as_ref())
            .unwrap()
            .cover(path)
    }

    #[test]
    fn a_bare_name_matches_at_any_depth_and_a_path_from_the_root() {
        for pattern in [
            "gen",
            "*.ts",
            "web/gen/",
            "./web",
            "/work/web",
            "web/**",
            "**/gen/*",
        ] {
            assert!(covers(pattern, "web/gen/api.ts"), "{pattern}");
        }
        for pattern in ["/gen", "ge", "web/*.ts", "gen/api.ts"] {
            assert!(!covers(pattern, "web/gen/api.ts"), "{pattern}");
        }
        assert!(covers("/usr/include", "/usr/include/stdio.h"));
    }
}
