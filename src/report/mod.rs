//! A run as bytes, in each format. Nothing here decides anything or touches a file.

pub mod annotations;
pub mod cobertura;
pub mod debug;
pub mod evidence;
pub mod headline;
mod json;
pub mod junit;
mod listing;
pub mod markdown;
pub mod results;
pub mod terminal;
mod xml;

use crate::model::Run;
use crate::paths;
use crate::settings::Settings;

/// A run, and the facts about it that only its readers need.
pub struct Subject<'a> {
    pub run: &'a Run,
    pub settings: &'a Settings,
    pub about: &'a About,
}

pub struct About {
    pub project: String,
    pub time: jiff::Timestamp,
    /// The commit that was tested.
    pub commit: Option<String>,
    /// The test root, relative to the root.
    pub test_root: String,
    /// The root, relative to the top of the work tree.
    pub root_in_work_tree: String,
    /// On a forge: the comment's key, the job's page, and the tested commit's files.
    pub key: Option<String>,
    pub run_url: Option<String>,
    pub files_url: Option<String>,
}

impl Subject<'_> {
    /// The folder of a test's source, where that is below the test root.
    fn group<'s>(&self, source: &'s str) -> Option<&'s str> {
        let folder = paths::split(source).0;
        let is_inside = !paths::is_absolute(folder) && !folder.starts_with("..");
        paths::below(&self.about.test_root, folder).filter(|group| is_inside && !group.is_empty())
    }

    fn timestamp(&self) -> String {
        format!("{:.3}", self.about.time)
    }
}
