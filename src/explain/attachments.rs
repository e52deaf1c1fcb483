//! Where the files that a test attached lie, as paths from the root. None is opened.

use super::case::FailedCase;
use crate::ecosystems::Runner;
use crate::model::{Attached, AttachmentContent, PlacedAttachment};
use crate::paths;
use crate::repo::Repo;

/// A test that attaches a picture for each step has hundreds. The last ones show the failure.
const MAX_ATTACHMENTS: usize = 10;

pub fn place(failed: &FailedCase, runner: Option<&Runner>, repo: &Repo) -> Vec<PlacedAttachment> {
    let all = &failed.detail.attachments;
    let attachments = all[all.len().saturating_sub(MAX_ATTACHMENTS)..].iter();
    let placed = attachments.map(|attachment| {
        let content = match &attachment.content {
            Attached::Path(stated) => find(stated, failed, repo),
            Attached::Inline { media_type, base64 } => AttachmentContent::Inline {
                media_type: media_type.clone(),
                base64: base64.clone(),
            },
        };
        let viewer = match &content {
            AttachmentContent::File(path) | AttachmentContent::Elsewhere(path) => {
                runner.and_then(|runner| (runner.viewer)(path))
            }
            AttachmentContent::Inline { .. } => None,
        };
        PlacedAttachment {
            name: attachment.name.clone(),
            content,
            viewer: viewer.map(|command| command.to_string()),
        }
    });
    placed.collect()
}

fn find(stated: &str, failed: &FailedCase, repo: &Repo) -> AttachmentContent {
    if stated.contains("://") && !stated.starts_with("file:") {
        return AttachmentContent::Elsewhere(stated.into());
    }
    let stated = paths::normalise(stated);
    let context = repo.context(&failed.report.path);
    let from = |folder: &str| paths::normalise(&paths::join(folder, &stated)).into_owned();
    let (file, likeliest) = if paths::is_absolute(&stated) {
        let root = repo.root.to_string_lossy();
        let inside = paths::below(&paths::normalise(&root), &stated);
        (
            repo.locate(&stated, &context),
            inside.unwrap_or(&stated).to_owned(),
        )
    } else {
        let folders = [context.folder, context.component, ""];
        (
            folders
                .into_iter()
                .find_map(|folder| repo.file(&from(folder))),
            from(context.folder),
        )
    };
    match file {
        Some(file) => AttachmentContent::File(file.path()),
        None => AttachmentContent::Elsewhere(likeliest),
    }
}
