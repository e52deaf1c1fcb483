//! The attachments that the page shows: raster images, known by their first bytes.
//!
//! SVG and HTML can hold scripts, and any other file could be a secret that a report names.

use std::fs::File;
use std::io::Read;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rustc_hash::FxHashMap;

use crate::files;
use crate::model::AttachmentContent;
use crate::repo::Repo;
use crate::view::{AttachmentId, Image, NotEmbedded, View};

const BUDGET_MIB: usize = 16;
const MAX_IMAGE_BYTES: usize = 4 << 20;
/// Enough for the longest signature, WebP's.
const SIGNATURE_BYTES: usize = 12;
const SIGNATURE_BYTES_AS_BASE64: usize = 16;

#[derive(Default)]
pub struct Screenshots {
    pub images: Vec<Image>,
    pub attached: FxHashMap<AttachmentId, Result<usize, NotEmbedded>>,
    spent_bytes: usize,
}

pub fn read(view: &View, repo: &Repo) -> Screenshots {
    let mut screenshots = Screenshots::default();
    let mut by_path = FxHashMap::default();
    for failure in most_useful_first(view) {
        let clues = view.failures[failure].explanation.clues.iter();
        for (attachment, placed) in clues.flat_map(|clues| &clues.attachments).enumerate() {
            let image = match &placed.content {
                AttachmentContent::File(path) => *by_path
                    .entry(path)
                    .or_insert_with(|| screenshots.add_file(repo, path)),
                AttachmentContent::Inline { base64, .. } => screenshots.add_inline(base64),
                AttachmentContent::Elsewhere(_) => None,
            };
            if let Some(image) = image {
                let id = AttachmentId {
                    failure,
                    attachment,
                };
                screenshots.attached.insert(id, image);
            }
        }
    }
    screenshots
}

/// Every cause gets its picture before any gets a second.
fn most_useful_first(view: &View) -> Vec<usize> {
    let mut order: Vec<_> = view.causes.iter().map(|cause| cause.tests[0]).collect();
    let mut is_taken = vec![false; view.failures.len()];
    for at in &order {
        is_taken[*at] = true;
    }
    order.extend((0..view.failures.len()).filter(|at| !is_taken[*at]));
    order
}

/// Each method gives `None` for what is not an image.
impl Screenshots {
    fn add_file(&mut self, repo: &Repo, path: &str) -> Option<Result<usize, NotEmbedded>> {
        // The walk saw it, so it is not a link and lies inside the root.
        let path = repo.root.join(repo.file(path)?.path());
        let size = files::regular_size(&path).ok()?;
        let mut start = [0; SIGNATURE_BYTES];
        File::open(&path).ok()?.read_exact(&mut start).ok()?;
        let load = || files::read(&path, MAX_IMAGE_BYTES).ok();
        Some(self.add(media_type(&start)?, size, load))
    }

    fn add_inline(&mut self, base64: &str) -> Option<Result<usize, NotEmbedded>> {
        let base64: String = base64.split_ascii_whitespace().collect();
        let start = BASE64_STANDARD.decode(base64.get(..SIGNATURE_BYTES_AS_BASE64)?);
        let size = base64::decoded_len_estimate(base64.len());
        let load = || BASE64_STANDARD.decode(&base64).ok();
        Some(self.add(media_type(&start.ok()?)?, size, load))
    }

    fn add(
        &mut self,
        media_type: &'static str,
        size: usize,
        load: impl FnOnce() -> Option<Vec<u8>>,
    ) -> Result<usize, NotEmbedded> {
        if size > MAX_IMAGE_BYTES {
            return Err(NotEmbedded::Unreadable);
        }
        if self.spent_bytes + size > BUDGET_MIB << 20 {
            return Err(NotEmbedded::OverBudget(BUDGET_MIB));
        }
        let bytes = load().ok_or(NotEmbedded::Unreadable)?;
        self.spent_bytes += size;
        self.images.push(Image { media_type, bytes });
        Ok(self.images.len() - 1)
    }
}

fn media_type(start: &[u8]) -> Option<&'static str> {
    if start.starts_with(b"\x89PNG\r\n\x1a\n") {
        Some("image/png")
    } else if start.starts_with(b"\xff\xd8\xff") {
        Some("image/jpeg")
    } else if start.starts_with(b"GIF87a") || start.starts_with(b"GIF89a") {
        Some("image/gif")
    } else if start.starts_with(b"RIFF") && start.get(8..12) == Some(b"WEBP") {
        Some("image/webp")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::media_type;

    #[test]
    fn only_raster_images_have_a_type() {
        assert_eq!(media_type(b"\xff\xd8\xff\xe0"), Some("image/jpeg"));
        assert_eq!(media_type(b"RIFF\0\0\0\0WEBP"), Some("image/webp"));
        for other in [&b"RIFF\0\0\0\0WAVE"[..], b"<svg xmlns=", b"GIF8", b""] {
            assert_eq!(media_type(other), None);
        }
    }
}
