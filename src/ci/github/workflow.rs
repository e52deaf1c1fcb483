//! The repository's workflow files, for what no variable tells.

use std::path::{Path, PathBuf};

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

use crate::env::Env;
use crate::files;

const MAX_BYTES: usize = 1 << 20;
const MAX_DEPTH: usize = 32;

/// Or a composite action, which has steps too.
pub struct Workflow(Yaml);

/// The file that started this run, from `acme/shop/.github/workflows/ci.yml@refs/heads/main`.
pub fn own_path(env: &Env, checkout: &Path) -> Option<PathBuf> {
    let (file, _) = env.get("GITHUB_WORKFLOW_REF")?.split_once('@')?;
    Some(checkout.join(file.splitn(3, '/').nth(2)?))
}

impl Workflow {
    pub fn read(path: &Path) -> Option<Self> {
        let workflow = Self::parse(&files::read_text(path, MAX_BYTES).ok()?);
        if workflow.is_none() {
            log::debug!("{} was not understood", path.display());
        }
        workflow
    }

    pub fn parse(text: &str) -> Option<Self> {
        if !is_cheap_to_load(text) {
            return None;
        }
        let documents = YamlLoader::load_from_str(text).ok()?;
        documents.into_iter().next().map(Self)
    }

    fn jobs(&self) -> impl Iterator<Item = &Yaml> {
        let jobs = self.0["jobs"].as_hash();
        jobs.into_iter().flat_map(|jobs| jobs.values())
    }

    pub fn steps(&self) -> impl Iterator<Item = &Yaml> {
        let owners = self.jobs().chain([&self.0["runs"]]);
        owners.filter_map(|owner| owner["steps"].as_vec()).flatten()
    }

    /// Whether it starts when the workflow of this name ends.
    pub fn follows(&self, name: &str) -> bool {
        match &self.0["on"]["workflow_run"]["workflows"] {
            Yaml::Array(names) => names.iter().any(|listed| listed.as_str() == Some(name)),
            single => single.as_str() == Some(name),
        }
    }

    /// The reusable workflows that its jobs call.
    pub fn calls(&self) -> impl Iterator<Item = &str> {
        self.jobs().filter_map(|job| job["uses"].as_str())
    }

    pub fn job_name(&self, id: &str) -> Option<&str> {
        self.0["jobs"][id]["name"].as_str()
    }
}

/// The loader recurses, and copies what an alias stands for, so a small file could exhaust it.
fn is_cheap_to_load(text: &str) -> bool {
    let mut parser = Parser::new_from_str(text);
    let mut depth = 0;
    while depth <= MAX_DEPTH {
        match parser.next_token() {
            Ok((Event::StreamEnd, _)) => return true,
            Ok((Event::Alias(_), _)) | Err(_) => return false,
            Ok((Event::SequenceStart(..) | Event::MappingStart(..), _)) => depth += 1,
            Ok((Event::SequenceEnd | Event::MappingEnd, _)) => depth -= 1,
            Ok(_) => {}
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_could_exhaust_the_loader_is_not_loaded() {
        assert!(Workflow::parse("jobs: { a: { steps: [] } }").is_some());
        assert!(Workflow::parse(&"- ".repeat(100_000)).is_none());
        assert!(Workflow::parse("a: &a [1, 1]\nb: [*a, *a]").is_none());
    }
}
