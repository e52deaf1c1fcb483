//! What fetching and publishing share.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};

use crate::ci::{self, Ci};
use crate::env::Env;
use crate::host::{Change, Conversation, Stamp, fingerprint};
use crate::http::{self, Http};
use crate::settings::Settings;

pub struct Session<'a> {
    pub env: &'a Env,
    pub settings: &'a Settings,
    pub ci: Box<dyn Ci + 'a>,
    pub http: Arc<Http>,
    /// Dropping a runtime waits for a hung name look-up, so this one never is.
    runtime: &'static Runtime,
}

/// Where a run publishes, as fetching found out.
pub struct Target {
    pub(super) key: String,
    pub(super) change: http::Result<Option<Change>>,
}

impl<'a> Session<'a> {
    pub fn detect(
        env: &'a Env,
        settings: &'a Settings,
        checked_out: Option<&str>,
    ) -> io::Result<Option<Self>> {
        let http = Arc::new(ci::http(env, Duration::from_secs(settings.api_timeout)));
        let Some(ci) = ci::detect(env, &http, checked_out) else {
            return Ok(None);
        };
        let runtime = Builder::new_current_thread().enable_all().build()?;
        Ok(Some(Self {
            env,
            settings,
            ci,
            http,
            runtime: Box::leak(Box::new(runtime)),
        }))
    }

    pub fn block_on<T>(&self, future: impl Future<Output = T>) -> T {
        self.runtime.block_on(future)
    }

    /// `None` for a change that is no pull request. The stamp has no status yet.
    pub fn conversation(&self, change: &Change, key: &str) -> Option<Conversation<'_>> {
        let job = self.ci.job();
        Some(Conversation {
            host: self.ci.host(),
            http: &self.http,
            number: change.number?,
            stamp: Stamp {
                key: fingerprint(key),
                commit: fingerprint(&change.head),
                run: job.run,
                attempt: job.attempt,
                job: fingerprint(&job.attempts_of),
                ..Stamp::default()
            },
        })
    }
}
