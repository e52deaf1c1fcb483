//! Gets `report.html` to where a link can lead.
//!
//! The comment needs the link, so it has to wait for the upload. To keep that short, a pull request
//! asks for the artifact's address while it fetches, and the upload's last request goes out together
//! with the comment's first.

use super::session::Session;
use crate::ci::{Key, NotStored, Upload};
use crate::model::Status;
use crate::stored::names;

/// `None` where there is nothing for debrief to upload.
pub type Started = Result<Option<Box<dyn Upload>>, NotStored>;

pub async fn start(session: &Session<'_>, key: &Key) -> Started {
    if session.settings.html && session.settings.upload {
        session.ci.start_page_upload(key).await
    } else {
        Ok(None)
    }
}

/// `early` is what a pull request has started. Any other run's page is worth its storage only if
/// the run did not pass.
pub async fn send(
    session: &Session<'_>,
    key: &Key,
    early: Option<Started>,
    status: Status,
) -> Started {
    let mut upload = match early {
        Some(started) => started?,
        None if status == Status::Pass => None,
        None => start(session, key).await?,
    };
    if let Some(upload) = &mut upload {
        upload.send(&session.settings.output).await?;
    }
    Ok(upload)
}

/// Returns the link.
pub async fn finish(session: &Session<'_>, sent: Started) -> Result<Option<String>, NotStored> {
    let settings = session.settings;
    match sent? {
        Some(upload) => upload.finish().await,
        None if settings.html => Ok(session.ci.kept_file_url(&settings.output.join(names::HTML))),
        None => Ok(None),
    }
}
