//! Facts about a run that only its readers need.

use std::ops::RangeInclusive;

use super::blank::blank_fields;
use crate::model::Location;
use crate::paths;

pub struct About {
    pub title: String,
    pub project: String,
    pub time: jiff::Timestamp,
    /// The commit that was tested.
    pub commit: Option<String>,
    /// The test root, relative to the root.
    pub test_root: String,
    /// The root, relative to the top of the work tree.
    pub root_in_work_tree: String,
    /// The output folder, from the current one.
    pub output: String,
    pub lists_passing: bool,
    /// Whether `report.html` is written.
    pub has_page: bool,
    /// Whether some output shows a failure's whole text, beside its explanation.
    pub quotes_failures: bool,
    /// In CI: the comment's key, the job's page, and the tested commit's files.
    pub key: Option<String>,
    pub run_url: Option<String>,
    pub files_url: Option<String>,
}

impl About {
    /// The folder of a test's source, where that is below the test root.
    pub fn group<'s>(&self, source: &'s str) -> Option<&'s str> {
        let folder = paths::split(source).0;
        if paths::is_absolute(folder) || folder.starts_with("..") {
            return None;
        }
        paths::below(&self.test_root, folder).filter(|group| !group.is_empty())
    }

    pub fn timestamp(&self) -> String {
        format!("{:.3}", self.time)
    }

    /// `None` too for a file that the host does not have.
    pub fn link_to(&self, location: &Location) -> Option<String> {
        if !location.is_committed {
            return None;
        }
        self.link(&location.path, location.line.map(|line| line..=line))
    }

    /// A file of the tested commit on its host.
    pub fn link(&self, path: &str, lines: Option<RangeInclusive<u32>>) -> Option<String> {
        let files = self.files_url.as_ref()?;
        let path = paths::join(&self.root_in_work_tree, path);
        let fragment = match lines.map(RangeInclusive::into_inner) {
            None => String::new(),
            Some((start, end)) if start == end => format!("#L{start}"),
            Some((start, end)) => format!("#L{start}-L{end}"),
        };
        Some(format!("{files}/{}{fragment}", paths::encoded(&path)))
    }
}

blank_fields!(About { title, project, output, key } no_text {
    time, commit, test_root, root_in_work_tree, lists_passing, has_page, quotes_failures, run_url, files_url
});
