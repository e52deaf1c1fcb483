//! GitLab's REST API.

use std::sync::Arc;

use http::Method;
use serde::de::DeserializeOwned;

use crate::http::{Error, Http, Reply, Request, Result, encoded, with_query};

const PAGE_SIZE: usize = 100;
const MAX_PAGES: usize = 100;

/// How to reach a project. What is missing holds the error that a request then fails with.
pub struct Access {
    pub api_url: Result<String>,
    /// The id of the project that merge requests go to.
    pub project: String,
    /// The id of the project that holds the tested commit: a fork, where the pipeline runs there.
    pub tested_project: String,
    pub access_token: Result<String>,
    /// May read only a few routes.
    pub job_token: Option<String>,
}

pub struct Api {
    http: Arc<Http>,
    access: Access,
}

impl Api {
    pub fn new(http: Arc<Http>, access: Access) -> Self {
        Self { http, access }
    }

    /// A route below the project that merge requests go to.
    pub fn in_project(&self, route: &str) -> String {
        format!("projects/{}/{route}", encoded(&self.access.project))
    }

    /// A route below the project that holds the tested commit.
    pub fn in_tested_project(&self, route: &str) -> String {
        format!("projects/{}/{route}", encoded(&self.access.tested_project))
    }

    pub fn access_token(&self) -> Result<String> {
        self.access.access_token.clone()
    }

    /// With the access token.
    pub fn request(&self, method: Method, route: &str) -> Result<Request> {
        let token = self.access_token()?;
        Ok(self.bare(method, route)?.header("private-token", token))
    }

    /// A GET of a route that the job's own token may read, if there is no access token.
    pub fn request_with_any_token(&self, route: &str) -> Result<Request> {
        self.request(Method::GET, route)
            .or_else(|error| self.request_as_job(route).ok_or(error))
    }

    fn request_as_job(&self, route: &str) -> Option<Request> {
        let request = self.bare(Method::GET, route).ok()?;
        Some(request.header("job-token", self.access.job_token.as_ref()?))
    }

    /// A file of a job's artifacts. Those that are for developers alone are closed to an access
    /// token of a lower role, and open to the job's own.
    pub async fn download(&self, route: &str) -> Result<Vec<u8>> {
        let mut reply = self
            .send(&self.request_with_any_token(route)?.bulky())
            .await;
        if reply.as_ref().is_err_and(|error| error.has_status(403))
            && self.access.access_token.is_ok()
            && let Some(request) = self.request_as_job(route)
        {
            reply = self.send(&request.bulky()).await;
        }
        Ok(reply?.body)
    }

    fn bare(&self, method: Method, route: &str) -> Result<Request> {
        let url = self.access.api_url.clone()?;
        Ok(Request::new(method, format!("{url}/{route}")))
    }

    pub async fn send(&self, request: &Request) -> Result<Reply> {
        self.http.send(self.http.client()?, request).await
    }

    pub async fn send_once(&self, request: &Request) -> Result<Reply> {
        self.http.send_once(self.http.client()?, request).await
    }

    /// Tasks that ask for the same share one request.
    pub async fn send_shared(&self, request: &Request) -> Result<Arc<Reply>> {
        self.http.send_shared(self.http.client()?, request).await
    }

    pub async fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T> {
        self.send(&self.request(Method::GET, route)?).await?.json()
    }

    pub async fn list<T: DeserializeOwned>(&self, route: &str) -> Result<Vec<T>> {
        self.list_in_pages_of(PAGE_SIZE, route).await
    }

    /// A short page need not be the last, and `Link` may name another host: only `x-next-page` tells.
    pub async fn list_in_pages_of<T: DeserializeOwned>(
        &self,
        size: usize,
        route: &str,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        for page in 1..=MAX_PAGES {
            let route = with_query(route, &format!("per_page={size}&page={page}"));
            let reply = self.send(&self.request(Method::GET, &route)?).await?;
            items.extend(reply.json::<Vec<T>>()?);
            if reply.header("x-next-page").is_empty() {
                return Ok(items);
            }
        }
        Err(Error::Unexpected("the server's list does not end"))
    }
}
