//! `report.html` as a workflow artifact. One that is not zipped opens in the browser.

use std::path::Path;
use std::time::Duration;

use async_trait::async_trait;

use super::archive;
use super::artifact::{self, Content, Packing, Service};
use super::downloads::{self, Downloads};
use crate::ci::interface::{NotStored, Upload};
use crate::env::Env;
use crate::host::fingerprint;
use crate::http::Error;
use crate::stored::names::HTML;

/// Long enough for a review. Each push makes another, and all count towards the storage quota.
const RETENTION_DAYS: u64 = 7;
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

pub struct PageUpload {
    service: Service,
    run_url: String,
    name: String,
    packing: Packing,
    address: String,
    sent: Option<Content>,
}

impl PageUpload {
    /// `job` tells this job's page from the others of its run.
    pub async fn start(
        service: &Service,
        env: &Env,
        checkout: &Path,
        run_url: &str,
        job: &str,
    ) -> Result<Self, NotStored> {
        let attempt = env.text("GITHUB_RUN_ATTEMPT");
        let stem = format!("debrief-report-{}-{attempt}", fingerprint(job));
        let file_name = format!("{stem}.html");
        let days = env.text("GITHUB_RETENTION_DAYS").parse();
        let days = days.map_or(RETENTION_DAYS, |allowed| RETENTION_DAYS.min(allowed));
        let expiry = Some(jiff::Timestamp::now() + DAY * days as u32);
        let create = async |name: String, packing| {
            Ok(Self {
                address: service.create(&name, packing, expiry).await?,
                service: service.clone(),
                run_url: run_url.into(),
                name,
                packing,
                sent: None,
            })
        };
        match downloads::of(&file_name, env, checkout) {
            Downloads::WouldTakeIt(workflow) => return Err(NotStored::WouldBeTaken { workflow }),
            Downloads::Unknown => log::debug!("the page is zipped: not every workflow can be read"),
            Downloads::Harmless => match create(file_name, Packing::Html).await {
                Err(error) if artifact::may_want_a_zip(&error) => {
                    log::debug!("the page is zipped: the server refused it bare");
                }
                created => return created.map_err(not_stored),
            },
        }
        create(stem, Packing::Zip).await.map_err(not_stored)
    }
}

fn not_stored(error: Error) -> NotStored {
    let fix = "on a server with no artifact service, set upload: false";
    artifact::not_stored(error, fix)
}

#[async_trait(?Send)]
impl Upload for PageUpload {
    async fn send(&mut self, folder: &Path) -> Result<(), NotStored> {
        let bytes = match self.packing {
            Packing::Html => std::fs::read(folder.join(HTML))?,
            Packing::Zip => archive::pack(folder, &[HTML])?,
        };
        let sent = self.service.send(&self.address, self.packing, &bytes).await;
        self.sent = Some(sent.map_err(not_stored)?);
        Ok(())
    }

    async fn finish(&self) -> Result<Option<String>, NotStored> {
        let Some(content) = &self.sent else {
            return Ok(None);
        };
        let id = self.service.finalize(&self.name, content).await;
        let link = |id| format!("{}/artifacts/{id}", self.run_url);
        Ok(id.map_err(not_stored)?.map(link))
    }
}
