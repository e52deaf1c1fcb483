//! GitHub's REST API, through octocrab.

use std::cell::OnceCell;

use http::Method;
use octocrab::Octocrab;
use serde::de::DeserializeOwned;

use crate::env::Env;
use crate::forge::http::{Error, Http, Request, Result};

pub const PAGE_SIZE: usize = 100;

pub struct Api<'a> {
    pub http: Http<'a>,
    pub env: &'a Env,
    client: OnceCell<Result<Octocrab>>,
}

impl<'a> Api<'a> {
    pub fn new(env: &'a Env, timeout_seconds: u64) -> Self {
        Self {
            http: Http::new(env, timeout_seconds),
            env,
            client: OnceCell::new(),
        }
    }

    pub fn token(&self) -> Result<&'a str> {
        let token = self
            .env
            .get("INPUT_TOKEN")
            .or_else(|| self.env.get("GITHUB_TOKEN"));
        token.ok_or_else(|| {
            Error::Other("there is no token; set GITHUB_TOKEN in the step's env".into())
        })
    }

    pub fn request(&self, method: Method, path: &str) -> Result<Request<'_>> {
        // The address comes from the runner alone, so no setting can send the token elsewhere.
        let connect = || {
            let token = self.token()?;
            self.http.octocrab(
                self.env
                    .get("GITHUB_API_URL")
                    .ok_or_else(|| Error::Other("GITHUB_API_URL is not set".into()))?,
                token,
            )
        };
        let client = self
            .client
            .get_or_init(connect)
            .as_ref()
            .map_err(Error::clone)?;
        let request = Request {
            github: Some(client),
            ..Request::new(method, path)
        };
        Ok(request.header("accept", "application/vnd.github+json"))
    }

    /// `path` is below the repository's own.
    pub fn in_repository(&self, method: Method, path: &str) -> Result<Request<'_>> {
        self.request(
            method,
            &format!("/repos/{}/{path}", self.env.text("GITHUB_REPOSITORY")),
        )
    }

    pub fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        self.http
            .send(&self.in_repository(Method::GET, path)?)?
            .json()
    }

    /// The pages of a list, fetched as they are taken. It ends after an error.
    pub fn pages<T: DeserializeOwned>(&self, path: &str) -> impl Iterator<Item = Result<T>> {
        let mut has_next = true;
        (1..).map_while(move |page| {
            std::mem::take(&mut has_next).then(|| {
                let joint = if path.contains('?') { '&' } else { '?' };
                let reply = self.http.send(&self.in_repository(
                    Method::GET,
                    &format!("{path}{joint}per_page={PAGE_SIZE}&page={page}"),
                )?)?;
                has_next = reply.header("link").contains(r#"rel="next""#);
                reply.json()
            })
        })
    }
}
