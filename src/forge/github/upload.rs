//! Uploads a workflow artifact, by the protocol of GitHub's own toolkit.

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
use http::Method;
use serde_json::{Value, json};

use crate::env::Env;
use crate::forge::http::{Error, Http, Request, Result, encoded};
use crate::forge::sha256;

const BLOCK_BYTES: usize = 8 << 20;

pub struct Service<'a> {
    http: &'a Http<'a>,
    url: &'a str,
    token: &'a str,
}

impl<'a> Service<'a> {
    pub fn of(http: &'a Http, env: &'a Env) -> Option<Self> {
        Some(Self {
            http,
            url: env.get("ACTIONS_RESULTS_URL")?,
            token: env.get("ACTIONS_RUNTIME_TOKEN")?,
        })
    }

    pub fn upload(&self, name: &str, archive: &[u8]) -> Result<()> {
        let created = self.call("CreateArtifact", name, json!({ "version": 4 }))?;
        let target = ["signed_upload_url", "signedUploadUrl"]
            .iter()
            .find_map(|key| created[key].as_str());
        let target = target.ok_or_else(|| {
            Error::Other("the artifact service named no place to upload to".into())
        })?;
        let put = |query: String, body: Vec<u8>| {
            let joint = if target.contains('?') { '&' } else { '?' };
            self.http.send(&Request {
                body,
                ..Request::new(Method::PUT, format!("{target}{joint}{query}")).bulky()
            })
        };
        let mut list = String::new();
        for (nth, block) in archive.chunks(BLOCK_BYTES).enumerate() {
            let id = BASE64_STANDARD.encode(format!("{nth:012}"));
            put(format!("comp=block&blockid={}", encoded(&id)), block.into())?;
            list += &format!("<Latest>{id}</Latest>");
        }
        put(
            "comp=blocklist".into(),
            format!(r#"<?xml version="1.0" encoding="utf-8"?><BlockList>{list}</BlockList>"#)
                .into(),
        )?;
        self.call("FinalizeArtifact", name, json!({ "size": archive.len().to_string(), "hash": format!("sha256:{}", sha256(archive)) })).map(drop)
    }

    fn call(&self, method: &str, name: &str, mut body: Value) -> Result<Value> {
        let unusable =
            || Error::Other("the runner's artifact credentials are not as expected".into());
        let (run, job) = self.backend_ids().ok_or_else(unusable)?;
        (
            body["workflow_run_backend_id"],
            body["workflow_job_run_backend_id"],
            body["name"],
        ) = (run.into(), job.into(), name.into());
        let origin = reqwest::Url::parse(self.url)
            .map_err(|_| unusable())?
            .origin()
            .ascii_serialization();
        let request = Request::new(
            Method::POST,
            format!("{origin}/twirp/github.actions.results.api.v1.ArtifactService/{method}"),
        );
        let answer: Value = self
            .http
            .send(
                &request
                    .header("authorization", format!("Bearer {}", self.token))
                    .json(&body),
            )?
            .json()?;
        if answer["ok"] == true {
            Ok(answer)
        } else {
            Err(Error::Other(format!(
                "the artifact service refused {method}"
            )))
        }
    }

    /// The token's scopes hold `Actions.Results:RUN:JOB`.
    fn backend_ids(&self) -> Option<(String, String)> {
        let claims = BASE64_URL_SAFE_NO_PAD
            .decode(self.token.split('.').nth(1)?.trim_end_matches('='))
            .ok()?;
        let claims: Value = serde_json::from_slice(&claims).ok()?;
        let (run, job) = claims["scp"]
            .as_str()?
            .split(' ')
            .find_map(|scope| scope.strip_prefix("Actions.Results:"))?
            .split_once(':')?;
        Some((run.into(), job.into()))
    }
}
