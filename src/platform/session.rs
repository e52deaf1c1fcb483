//! What fetching and publishing share.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};

use crate::ci::{self, Checkout, Ci, Key};
use crate::env::Env;
use crate::host::{Change, Conversation, Stamp, fingerprint};
use crate::http::{self, Http};
use crate::settings::{CommentWhen, Settings};

pub struct Session<'a> {
    pub env: &'a Env,
    pub settings: &'a Settings,
    pub ci: Box<dyn Ci + 'a>,
    pub http: Arc<Http>,
    /// Dropping a runtime waits for a hung name look-up, so this one never is.
    runtime: &'static Runtime,
}

impl<'a> Session<'a> {
    pub fn detect(
        env: &'a Env,
        settings: &'a Settings,
        checkout: Checkout,
    ) -> io::Result<Option<Self>> {
        let http = Arc::new(ci::http(env, Duration::from_secs(settings.api_timeout)));
        let Some(ci) = ci::detect(env, &http, checkout) else {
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

    /// A push need not belong to a pull request, nor its token be allowed to ask.
    pub fn may_ignore(&self, lookup: &http::Error) -> bool {
        self.ci.job().is_of_push && lookup.is_lack_of_access()
    }

    /// `None` where there is to be no comment. The stamp says nothing of the result yet.
    pub fn conversation(&self, change: &Change, key: &Key) -> Option<Conversation<'_>> {
        if self.settings.comment == CommentWhen::Never {
            return None;
        }
        let job = self.ci.job();
        Some(Conversation {
            host: self.ci.host(),
            http: &self.http,
            number: change.number?,
            stamp: Stamp {
                key: fingerprint(&key.name),
                commit: fingerprint(&change.head),
                run: job.run,
                attempt: job.attempt,
                job: fingerprint(&job.attempts_of),
                of_push: Some(job.is_of_push),
                tested: fingerprint(&format!("{}\n{}", change.tested, job.name)),
                ..Stamp::default()
            },
        })
    }
}
