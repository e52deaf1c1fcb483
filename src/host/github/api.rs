//! GitHub's API, through octocrab.

use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use http::Method;
use octocrab::Octocrab;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::http::{
    Error, Http, Reply, Request, Result, Transport, no_answer, read_reply, with_query,
};

pub const PAGE_SIZE: usize = 100;

/// How to reach a repository. What is missing holds the error that a request then fails with.
pub struct Access {
    /// `owner/name`.
    pub repository: String,
    pub api_url: Result<String>,
    pub graphql_url: Result<String>,
    pub token: Result<String>,
}

pub struct Api {
    http: Arc<Http>,
    access: Access,
    octocrab: OnceLock<Result<Octocrab>>,
}

#[async_trait(?Send)]
impl Transport for Octocrab {
    async fn exchange(&self, request: http::Request<Vec<u8>>) -> Result<Reply> {
        match self.execute(request).await {
            Ok(response) => read_reply(response).await,
            Err(error) => Err(no_answer(&error)),
        }
    }
}

impl Api {
    pub fn new(http: Arc<Http>, access: Access) -> Self {
        Self {
            http,
            access,
            octocrab: OnceLock::new(),
        }
    }

    pub fn repository(&self) -> &str {
        &self.access.repository
    }

    /// `route` is below the repository's own, here and in the other methods.
    pub fn request(&self, method: Method, route: &str) -> Request {
        let path = format!("/repos/{}/{route}", self.access.repository);
        rest_request(method, &path)
    }

    pub async fn send(&self, request: &Request) -> Result<Reply> {
        self.http.send(self.octocrab()?, request).await
    }

    pub async fn send_once(&self, request: &Request) -> Result<Reply> {
        self.http.send_once(self.octocrab()?, request).await
    }

    /// For what does not change while a job runs: tasks that ask for the same share one request.
    pub async fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T> {
        let request = self.request(Method::GET, route);
        let reply = self.http.send_shared(self.octocrab()?, &request).await?;
        reply.json()
    }

    pub fn pages(&self, route: &str, limit: usize) -> Pages<'_> {
        Pages {
            api: self,
            route: route.into(),
            numbers: 1..limit + 1,
        }
    }

    /// The items of a list, from its first `limit` pages.
    pub async fn list<T: DeserializeOwned>(&self, route: &str, limit: usize) -> Result<Vec<T>> {
        let mut pages = self.pages(route, limit);
        let mut items = Vec::new();
        while let Some(page) = pages.next::<Vec<T>>().await? {
            items.extend(page);
        }
        Ok(items)
    }

    pub(super) async fn user<T: DeserializeOwned>(&self) -> Result<T> {
        self.send(&rest_request(Method::GET, "/user")).await?.json()
    }

    /// Not through octocrab, which would put Enterprise Server's `/api/v3` before the address.
    pub(super) async fn graphql(&self, query: &str) -> Result<Value> {
        let token = self.access.token.clone()?;
        let request = Request::new(Method::POST, self.access.graphql_url.clone()?)
            .header("authorization", format!("Bearer {token}"))
            .json(&json!({ "query": query }));
        self.http.send(self.http.client()?, &request).await?.json()
    }

    /// Built at the first request, since that needs a running runtime.
    fn octocrab(&self) -> Result<&Octocrab> {
        let build = || {
            let token = self.access.token.clone()?;
            let url = self.access.api_url.clone()?;
            let client = self.http.client()?.clone();
            Octocrab::builder()
                .personal_token(token)
                .base_uri(url)
                .and_then(|builder| builder.build_with_reqwest(client))
                .map_err(|_| Error::Malformed)
        };
        let octocrab = self.octocrab.get_or_init(build);
        octocrab.as_ref().map_err(Error::clone)
    }
}

fn rest_request(method: Method, path: &str) -> Request {
    Request::new(method, path).header("accept", "application/vnd.github+json")
}

/// The pages of a list, fetched as they are taken.
pub struct Pages<'a> {
    api: &'a Api,
    route: String,
    /// Those that may still follow.
    numbers: std::ops::Range<usize>,
}

impl Pages<'_> {
    pub async fn next<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        let Some(number) = self.numbers.next() else {
            return Ok(None);
        };
        let route = with_query(&self.route, &format!("per_page={PAGE_SIZE}&page={number}"));
        let request = self.api.request(Method::GET, &route);
        let reply = self.api.send(&request).await?;
        if !reply.header("link").contains(r#"rel="next""#) {
            self.numbers = 0..0;
        }
        reply.json().map(Some)
    }
}
