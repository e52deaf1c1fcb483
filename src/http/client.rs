//! When to send a request again, and when to give up.
//!
//! An outage must not hold a job for long. Each request may take one timeout and has three
//! attempts. Requests come in phases, such as fetching and then commenting, and all those of a
//! phase share a deadline of six timeouts. A server that has stopped answering is not asked again
//! until the next phase. So with the default of 10 s, a server that hangs costs about 20 s a phase.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use reqwest::Client;
use tokio::sync::OnceCell;

use super::error::{Error, Result};
use super::message::{Reply, Request};
use super::transport::{Transport, build_client};

const ATTEMPTS: u32 = 3;
const MAX_REDIRECTS: usize = 3;
const TIMEOUTS_PER_PHASE: u32 = 6;
/// The longest wait for a rate limit to lift, in timeouts.
const TIMEOUTS_PER_PAUSE: u32 = 2;
/// The first pause after a fault is this many times shorter than the timeout.
const PAUSES_PER_TIMEOUT: u32 = 20;

pub struct Http {
    timeout: Duration,
    certificate_files: Vec<PathBuf>,
    client: OnceLock<Result<Client>>,
    phase: Mutex<Phase>,
}

#[derive(Default)]
struct Phase {
    /// Set by its first request.
    deadline: Option<Instant>,
    /// By origin: why a server is not asked again.
    given_up: HashMap<String, Error>,
    /// By address: see [`Http::send_shared`].
    shared: HashMap<String, Arc<OnceCell<Result<Arc<Reply>>>>>,
}

impl Http {
    /// Opens no connection yet. The files hold private certificate authorities.
    pub fn new(timeout: Duration, certificate_files: Vec<PathBuf>) -> Self {
        Self {
            timeout,
            certificate_files,
            client: OnceLock::new(),
            phase: Mutex::default(),
        }
    }

    /// What follows gets its own time, however the earlier requests went.
    pub fn start_phase(&self) {
        *self.phase() = Phase::default();
    }

    /// The transport for a whole URL.
    pub fn client(&self) -> Result<&Client> {
        self.client
            .get_or_init(|| build_client(self.timeout, &self.certificate_files))
            .as_ref()
            .map_err(Error::clone)
    }

    /// For a request that is safe to repeat.
    pub async fn send(&self, transport: &dyn Transport, request: &Request) -> Result<Reply> {
        let origin = request.origin();
        if let Some(error) = self.phase().given_up.get(&origin) {
            return Err(error.clone());
        }
        let mut attempt = 1;
        loop {
            let error = match self.send_once(transport, request).await {
                Ok(reply) => return Ok(reply),
                Err(error) => error,
            };
            if !self.pause_to_retry(&error, attempt).await {
                if matches!(error, Error::NoAnswer(_) | Error::RateLimited(_)) {
                    self.phase().given_up.insert(origin, error.clone());
                }
                return Err(error);
            }
            attempt += 1;
        }
    }

    /// For a GET that several tasks of one phase need. It is sent for the first, and all get its reply.
    pub async fn send_shared(
        &self,
        transport: &dyn Transport,
        request: &Request,
    ) -> Result<Arc<Reply>> {
        let reply = Arc::clone(self.phase().shared.entry(request.url.clone()).or_default());
        let send = async || self.send(transport, request).await.map(Arc::new);
        reply.get_or_init(send).await.clone()
    }

    /// Makes one attempt, and follows a GET's redirects.
    pub async fn send_once(&self, transport: &dyn Transport, request: &Request) -> Result<Reply> {
        let mut reply = self.exchange(transport, request).await?;
        let mut redirected: Option<Request> = None;
        for _ in 0..MAX_REDIRECTS {
            if !reply.status.is_redirection() {
                break;
            }
            let last = redirected.as_ref().unwrap_or(request);
            let Some(next) = last.redirected(reply.header("location")) else {
                let message = "a redirect that is not followed".into();
                return Err(Error::Status(reply.status, message));
            };
            // Never through the given transport, which may add a token of its own.
            reply = self.exchange(self.client()?, &next).await?;
            redirected = Some(next);
        }
        if reply.status.is_redirection() {
            return Err(Error::RedirectLoop);
        }
        Ok(reply)
    }

    /// Waits and returns true, if another attempt may help and there is time for it.
    pub async fn pause_to_retry(&self, error: &Error, attempt: u32) -> bool {
        let Some(pause) = pause_after(error, attempt, self.timeout) else {
            return false;
        };
        if pause >= self.time_left() {
            return false;
        }
        log::debug!("trying again in {} ms", pause.as_millis());
        tokio::time::sleep(pause).await;
        true
    }

    async fn exchange(&self, transport: &dyn Transport, request: &Request) -> Result<Reply> {
        let limit = if request.is_bulky {
            self.time_left()
        } else {
            self.time_left().min(self.timeout)
        };
        let mut message = http::Request::builder()
            .method(&request.method)
            .uri(&request.url);
        for (name, value) in &request.headers {
            message = message.header(*name, value);
        }
        let message = message
            .body(request.body.clone())
            .map_err(|_| Error::Malformed)?;
        let reply = match tokio::time::timeout(limit, transport.exchange(message)).await {
            Ok(reply) => reply.and_then(Reply::checked),
            Err(_) => Err(Error::NoAnswer("it timed out".into())),
        };
        match &reply {
            Ok(reply) => log::debug!("{}: {}", request.describe(), reply.status),
            Err(error) => log::debug!("{}: {error}", request.describe()),
        }
        reply
    }

    fn time_left(&self) -> Duration {
        let now = Instant::now();
        let whole_phase = self.timeout * TIMEOUTS_PER_PHASE;
        let deadline = *self.phase().deadline.get_or_insert(now + whole_phase);
        deadline.saturating_duration_since(now)
    }

    fn phase(&self) -> MutexGuard<'_, Phase> {
        self.phase.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// How long to wait before the next attempt, unless there should be none.
fn pause_after(error: &Error, attempt: u32, timeout: Duration) -> Option<Duration> {
    let backoff = timeout / PAUSES_PER_TIMEOUT * attempt;
    match error {
        _ if attempt >= ATTEMPTS => None,
        Error::RateLimited(wait) if *wait < timeout * TIMEOUTS_PER_PAUSE => Some(*wait),
        // A second timeout in a row is rarely followed by an answer.
        Error::NoAnswer(_) if attempt == 1 => Some(backoff),
        _ if error.is_server_fault() => Some(backoff),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use http::StatusCode;

    use super::*;

    /// In milliseconds, with a timeout of 10 s.
    fn pauses(error: Error) -> Vec<u128> {
        (1..)
            .map_while(|attempt| pause_after(&error, attempt, Duration::from_secs(10)))
            .map(|pause| pause.as_millis())
            .collect()
    }

    #[test]
    fn only_what_may_pass_is_tried_again() {
        let status = |status| Error::Status(status, String::new());
        let limited = |seconds| Error::RateLimited(Duration::from_secs(seconds));
        assert_eq!(pauses(status(StatusCode::BAD_GATEWAY)), [500, 1_000]);
        assert_eq!(pauses(Error::NoAnswer(String::new())), [500]);
        assert_eq!(pauses(limited(3)), [3_000, 3_000]);
        assert!(pauses(limited(3_600)).is_empty());
        assert!(pauses(status(StatusCode::FORBIDDEN)).is_empty());
    }
}
