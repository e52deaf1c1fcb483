//! What `report.html` holds beyond the reports: source files and screenshots.

use rustc_hash::FxHashMap;

use super::blank::{Blank, blank_fields};
use crate::secrets::Secrets;

#[derive(Default)]
pub struct Embeds {
    /// False where the user wants no source in the page, not even a few lines of it.
    pub quotes_source: bool,
    /// Each file that the page can open, in order of path.
    pub sources: Vec<SourceFile>,
    pub images: Vec<Image>,
    /// For each attachment that is an image: its index in `images`, or why it was left out.
    pub attached: FxHashMap<AttachmentId, Result<usize, NotEmbedded>>,
}

/// Indices into the view's failures, and into that failure's attachments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AttachmentId {
    pub failure: usize,
    pub attachment: usize,
}

pub struct SourceFile {
    pub path: String,
    pub text: Result<String, NotEmbedded>,
}

pub struct Image {
    /// By its content.
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

/// Why the page does not hold a file.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum NotEmbedded {
    #[error("html-source is none")]
    NotWanted,
    #[error("html-source is changed, and the change does not touch this file")]
    Unchanged,
    #[error("the checkout is of another commit than the one that was tested")]
    OtherCommit,
    #[error("it is not a file of the repository")]
    Outside,
    #[error("git does not track it")]
    Untracked,
    #[error("it is too large or cannot be read")]
    Unreadable,
    #[error("the page has room for {0} MiB of such files, and is full")]
    OverBudget(usize),
}

blank_fields!(Embeds { sources } no_text { quotes_source, images, attached });

impl Blank for SourceFile {
    fn blank(&mut self, secrets: &Secrets) {
        let Self { path, text } = self;
        path.blank(secrets);
        if let Ok(text) = text {
            text.blank(secrets);
        }
    }
}

impl Embeds {
    pub fn has_source(&self, path: &str) -> bool {
        let found = self
            .sources
            .binary_search_by(|file| file.path.as_str().cmp(path));
        found.is_ok_and(|at| self.sources[at].text.is_ok())
    }
}
