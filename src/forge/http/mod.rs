//! HTTP with bounds on time, retries and size, behind a blocking interface.

mod error;
mod message;

use std::cell::{Cell, OnceCell, RefCell};
use std::time::{Duration, Instant};

use http::Method;
use http_body_util::{BodyExt, Limited};
use octocrab::Octocrab;
use reqwest::{Certificate, Client, Url};
use tokio::runtime::Runtime;

pub use error::{Error, Result};
pub use message::{Reply, Request, encoded};

use crate::env::Env;
use crate::{files, text};

const ATTEMPTS: u32 = 3;
const MAX_REPLY_BYTES: usize = 64 << 20;
const MAX_REDIRECTS: usize = 3;
/// All the fetching, and then all the publishing, may each take this many timeouts.
const TIMEOUTS_PER_PHASE: u32 = 6;

pub struct Http<'a> {
    env: &'a Env,
    timeout: Duration,
    connection: OnceCell<Result<Connection>>,
    deadline: Cell<Option<Instant>>,
    /// A host that answered none of the attempts is not asked again in this phase.
    silent: RefCell<Vec<(Option<String>, Error)>>,
}

struct Connection {
    /// Dropping a runtime waits for a hung name look-up, so this one never is.
    runtime: &'static Runtime,
    client: Client,
}

impl<'a> Http<'a> {
    pub fn new(env: &'a Env, timeout_seconds: u64) -> Self {
        let timeout = Duration::from_secs(timeout_seconds);
        Self {
            env,
            timeout,
            connection: OnceCell::new(),
            deadline: Cell::new(None),
            silent: RefCell::default(),
        }
    }

    /// Publishing gets its own time, however the fetching went.
    pub fn start_phase(&self) {
        self.deadline.set(None);
        self.silent.take();
    }

    pub fn octocrab(&self, api_url: &str, token: &str) -> Result<Octocrab> {
        let Connection { runtime, client } = self.connection()?;
        let _in_runtime = runtime.enter();
        let builder = Octocrab::builder()
            .personal_token(token.to_owned())
            .base_uri(api_url);
        builder
            .and_then(|builder| builder.build_with_reqwest(client.clone()))
            .map_err(|_| Error::Other("the API's URL or the token is malformed".into()))
    }

    /// For a request that is safe to repeat.
    pub fn send(&self, request: &Request) -> Result<Reply> {
        let host = Url::parse(&request.url)
            .ok()
            .map(|url| url.origin().ascii_serialization());
        if let Some((_, error)) = self
            .silent
            .borrow()
            .iter()
            .find(|(silent, _)| *silent == host)
        {
            return Err(error.clone());
        }
        let mut attempt = 1;
        loop {
            match self.send_once(request) {
                Err(error) if self.pause_to_retry(&error, attempt) => attempt += 1,
                Err(error @ (Error::NoAnswer(_) | Error::RateLimited(_))) => {
                    self.silent.borrow_mut().push((host, error.clone()));
                    return Err(error);
                }
                result => return result,
            }
        }
    }

    /// Waits and returns true, if another attempt may help and there is time for it.
    pub fn pause_to_retry(&self, error: &Error, attempt: u32) -> bool {
        let pause = match error {
            Error::RateLimited(wait) => *wait,
            // A second timeout in a row is rarely followed by an answer.
            Error::NoAnswer(_) if attempt > 1 => return false,
            Error::Status(status, _) if !status.is_server_error() => return false,
            Error::Other(_) => return false,
            _ => self.timeout / 20 * attempt,
        };
        let is_worth_it = attempt < ATTEMPTS && pause < self.time_left().min(2 * self.timeout);
        if is_worth_it {
            std::thread::sleep(pause);
        }
        is_worth_it
    }

    /// Follows a GET's redirects. No header follows one to another host.
    pub fn send_once(&self, request: &Request) -> Result<Reply> {
        let mut request = request.clone();
        for _ in 0..=MAX_REDIRECTS {
            let reply = self.exchange(&request)?.checked()?;
            if !reply.status.is_redirection() {
                return Ok(reply);
            }
            let from = Url::parse(&request.url).ok();
            let to = Url::options()
                .base_url(from.as_ref())
                .parse(reply.header("location"))
                .ok()
                .filter(|_| request.method == Method::GET);
            let Some(to) = to else {
                return Err(Error::Status(
                    reply.status,
                    "a redirect that is not followed".into(),
                ));
            };
            if from.is_none_or(|from| from.origin() != to.origin()) {
                request.headers.clear();
            }
            (request.url, request.github) = (to.into(), None);
        }
        Err(Error::Other("the server redirects in a loop".into()))
    }

    fn exchange(&self, request: &Request) -> Result<Reply> {
        let Connection { runtime, client } = self.connection()?;
        let limit = if request.is_bulky {
            self.time_left()
        } else {
            self.time_left().min(self.timeout)
        };
        let mut builder = http::Request::builder()
            .method(&request.method)
            .uri(&request.url);
        for (name, value) in &request.headers {
            builder = builder.header(*name, value);
        }
        let message = builder
            .body(request.body.clone())
            .map_err(|_| Error::Other("a URL or a token is malformed".into()))?;
        let exchange = async {
            match request.github {
                Some(github) => {
                    read(
                        github
                            .execute(message)
                            .await
                            .map_err(|error| no_answer(&error))?,
                    )
                    .await
                }
                None => {
                    let reply = async { client.execute(message.try_into()?).await }.await;
                    read(http::Response::from(
                        reply.map_err(|error| no_answer(&error.without_url()))?,
                    ))
                    .await
                }
            }
        };
        let timed = runtime.block_on(async { tokio::time::timeout(limit, exchange).await });
        timed.unwrap_or_else(|_| Err(Error::NoAnswer("it timed out".into())))
    }

    fn time_left(&self) -> Duration {
        let deadline = self
            .deadline
            .get()
            .unwrap_or_else(|| Instant::now() + self.timeout * TIMEOUTS_PER_PHASE);
        self.deadline.set(Some(deadline));
        deadline.saturating_duration_since(Instant::now())
    }

    fn connection(&self) -> Result<&Connection> {
        let connect = || {
            self.connect()
                .map_err(|error| Error::Other(format!("no HTTP client could be set up: {error:#}")))
        };
        self.connection
            .get_or_init(connect)
            .as_ref()
            .map_err(Error::clone)
    }

    fn connect(&self) -> anyhow::Result<Connection> {
        #[allow(deprecated, reason = "ring keeps the build to a plain C compiler")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        // The image has no system roots. `SSL_CERT_FILE` is honoured besides these.
        let bundled = webpki_root_certs::TLS_SERVER_ROOT_CERTS
            .iter()
            .filter_map(|der| Certificate::from_der(der).ok());
        let private = ["CI_SERVER_TLS_CA_FILE", "NODE_EXTRA_CA_CERTS"]
            .into_iter()
            .filter_map(|name| {
                Certificate::from_pem_bundle(
                    &files::read(self.env.get(name)?.as_ref(), 16 << 20).ok()?,
                )
                .ok()
            });
        let client = Client::builder()
            .user_agent(concat!("debrief/", env!("CARGO_PKG_VERSION")))
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(self.timeout)
            .tls_certs_merge(bundled.chain(private.flatten()))
            .build()?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        Ok(Connection {
            runtime: Box::leak(Box::new(runtime)),
            client,
        })
    }
}

async fn read<B>(response: http::Response<B>) -> Result<Reply>
where
    B: BodyExt<Error: std::error::Error + Send + Sync + 'static>,
{
    let (parts, body) = response.into_parts();
    match Limited::new(body, MAX_REPLY_BYTES).collect().await {
        Ok(body) => Ok(Reply {
            status: parts.status,
            headers: parts.headers,
            body: body.to_bytes().into(),
        }),
        Err(error) if error.is::<http_body_util::LengthLimitError>() => {
            Err(Error::Other(files::past(MAX_REPLY_BYTES).to_string()))
        }
        Err(error) => Err(no_answer(&*error)),
    }
}

/// Only the innermost cause says anything, and it holds no signed URL.
fn no_answer(error: &(dyn std::error::Error + 'static)) -> Error {
    let innermost = std::iter::successors(Some(error), |error| error.source())
        .last()
        .unwrap_or(error);
    Error::NoAnswer(text::shorten(text::first_line(&innermost.to_string()), 200).into())
}
