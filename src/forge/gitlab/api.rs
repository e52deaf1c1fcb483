//! GitLab's REST API.

use std::cell::OnceCell;

use http::Method;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::NEEDS_TOKEN;
use crate::env::Env;
use crate::forge::http::{Error, Http, Request, Result, encoded};

const MAX_PAGES: usize = 100;

pub struct Api<'a> {
    pub http: Http<'a>,
    pub env: &'a Env,
    /// The merge request's project: a fork's pipeline runs in another.
    pub project: String,
    iid: Option<&'a str>,
    merge_request: OnceCell<Result<Value>>,
}

impl<'a> Api<'a> {
    pub fn new(env: &'a Env, timeout_seconds: u64, iid: Option<&'a str>) -> Self {
        let project = env
            .get("CI_MERGE_REQUEST_PROJECT_ID")
            .unwrap_or(env.text("CI_PROJECT_ID"));
        Self {
            http: Http::new(env, timeout_seconds),
            env,
            project: format!("projects/{}", encoded(project)),
            iid,
            merge_request: OnceCell::new(),
        }
    }

    /// With the access token.
    pub fn request(&self, method: Method, path: &str) -> Result<Request<'static>> {
        let token = self
            .env
            .get("GITLAB_TOKEN")
            .ok_or_else(|| Error::Other(format!("there is no token; {NEEDS_TOKEN}")))?;
        Ok(self.bare(method, path)?.header("private-token", token))
    }

    /// With the access token, else the job's own, which may read only a few routes.
    pub fn modest_request(&self, path: &str) -> Result<Request<'static>> {
        self.request(Method::GET, path).or_else(|error| {
            Ok(self
                .bare(Method::GET, path)?
                .header("job-token", self.env.get("CI_JOB_TOKEN").ok_or(error)?))
        })
    }

    /// The address comes from the runner alone, so no setting can send a token elsewhere.
    fn bare(&self, method: Method, path: &str) -> Result<Request<'static>> {
        let base = self
            .env
            .get("CI_API_V4_URL")
            .ok_or_else(|| Error::Other("CI_API_V4_URL is not set".into()))?;
        Ok(Request::new(method, format!("{base}/{path}")))
    }

    pub fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        self.http.send(&self.request(Method::GET, path)?)?.json()
    }

    /// A short page need not be the last, and `Link` may name another host: only `x-next-page` tells.
    pub fn list<T: DeserializeOwned>(&self, path: &str) -> Result<Vec<T>> {
        let (mut items, joint) = (Vec::new(), if path.contains('?') { '&' } else { '?' });
        for page in 1..=MAX_PAGES {
            let reply = self.http.send(&self.request(
                Method::GET,
                &format!("{path}{joint}per_page=100&page={page}"),
            )?)?;
            items.extend(reply.json::<Vec<T>>()?);
            if reply.header("x-next-page").is_empty() {
                return Ok(items);
            }
        }
        Err(Error::Other(format!(
            "the server's list has more than {MAX_PAGES} pages"
        )))
    }

    pub fn merge_request(&self) -> Result<&Value> {
        let path = format!(
            "{}/merge_requests/{}",
            self.project,
            self.iid.unwrap_or_default()
        );
        self.merge_request
            .get_or_init(|| self.http.send(&self.modest_request(&path)?)?.json())
            .as_ref()
            .map_err(Error::clone)
    }

    /// Whether a job of an earlier stage failed, and was not allowed to.
    pub fn has_failed_job(&self) -> Result<bool> {
        let [project, pipeline] =
            ["CI_PROJECT_ID", "CI_PIPELINE_ID"].map(|name| encoded(self.env.text(name)));
        let jobs = self.list::<Value>(&format!(
            "projects/{project}/pipelines/{pipeline}/jobs?scope=failed"
        ))?;
        Ok(jobs.iter().any(|job| {
            job["status"] == "failed" && job["allow_failure"] != true && job["stage"] != ".post"
        }))
    }
}
