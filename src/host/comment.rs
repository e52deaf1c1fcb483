//! One comment per key, edited in place. The rules are the same on every host.
//!
//! No host can create a comment only if it is absent, and a request that seems to fail may have
//! worked. Say a POST is answered with a 504 after the comment was stored: sending it again would
//! leave two for ever. So each attempt starts by looking for the comment, and a POST that got no
//! answer at all is never repeated.
//!
//! The comment is first looked for while the reports are read. Another run may write it before this
//! one does, so that look only tells which comment to read again just before the edit.

use futures::join;

use super::interface::{Comment, Host};
use super::stamp::Stamp;
use crate::http::{Error, Http, Result};

/// GitHub's limit. GitLab would take more, but nobody would read it.
const MAX_BYTES: usize = 65_536;

/// A pull request's comments, as one run sees them.
pub struct Conversation<'a> {
    pub host: &'a dyn Host,
    pub http: &'a Http,
    pub number: u64,
    pub stamp: Stamp,
}

pub struct OwnComment {
    comment: Comment,
    pub stamp: Stamp,
}

impl OwnComment {
    fn read(comment: Comment, key: &str) -> Option<Self> {
        let stamp = Stamp::read(&comment.body)?;
        (stamp.key == key).then_some(Self { comment, stamp })
    }
}

impl Conversation<'_> {
    /// How many bytes of text fit in the comment.
    pub fn room(&self) -> usize {
        MAX_BYTES - self.stamp.marker().len()
    }

    /// Takes one round trip, where the comments fit on one page.
    pub async fn find(&self) -> Result<Option<OwnComment>> {
        let (comments, user) = join!(self.host.comments(self.number), self.host.own_user());
        self.pick_own(comments?, async { user }).await
    }

    /// The comment as it is now. `earlier` is what [`Self::find`] gave.
    pub async fn find_again(&self, earlier: Option<&OwnComment>) -> Result<Option<OwnComment>> {
        if let Some(earlier) = earlier
            && let Ok(Some(comment)) = self.host.comment(self.number, earlier.comment.id).await
            && let Some(own) = OwnComment::read(comment, &self.stamp.key)
        {
            return Ok(Some(own));
        }
        let comments = self.host.comments(self.number).await?;
        self.pick_own(comments, self.host.own_user()).await
    }

    /// `current` is what [`Self::find_again`] has just given.
    pub async fn publish(
        &self,
        text: &str,
        mut current: Option<OwnComment>,
        may_create: bool,
    ) -> Result<()> {
        let body = self.stamp.marker() + text;
        let mut attempt = 1;
        let mut unanswered = None;
        loop {
            if let Some(own) = current {
                match self.replace(&own, &body).await {
                    // Someone deleted it meanwhile.
                    Err(error) if error.has_status(404) && attempt == 1 => {}
                    result => return result,
                }
            } else if !may_create {
                return Ok(());
            } else if let Some(error) = unanswered {
                return Err(error);
            }
            let Err(error) = self.host.create_comment(self.number, &body).await else {
                return Ok(());
            };
            if !self.http.pause_to_retry(&error, attempt).await {
                return Err(error);
            }
            if matches!(error, Error::NoAnswer(_)) {
                unanswered = Some(error);
            }
            attempt += 1;
            current = self.find_again(None).await?;
        }
    }

    async fn replace(&self, own: &OwnComment, body: &str) -> Result<()> {
        let id = own.comment.id;
        if own.comment.body.trim_end() == body.trim_end() {
            log::debug!("comment {id} is up to date");
            return Ok(());
        }
        if !self.stamp.may_replace(&own.stamp) {
            log::debug!("comment {id} is left as run {} wrote it", own.stamp.run);
            return Ok(());
        }
        self.host.edit_comment(self.number, id, body).await
    }

    /// Anyone can paste the marker, so the author must be the token's user too.
    async fn pick_own(
        &self,
        comments: Vec<Comment>,
        user: impl Future<Output = Result<String>>,
    ) -> Result<Option<OwnComment>> {
        let with_key: Vec<_> = comments
            .into_iter()
            .filter_map(|comment| OwnComment::read(comment, &self.stamp.key))
            .collect();
        if with_key.is_empty() {
            return Ok(None);
        }
        let user = user.await?;
        Ok(with_key
            .into_iter()
            .find(|found| found.comment.author == user))
    }
}
