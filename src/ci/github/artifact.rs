//! Uploads a workflow artifact, by the protocol of GitHub's own toolkit.
//!
//! It takes three steps. `CreateArtifact` reserves a name and answers with a signed address in
//! Azure's blob storage. The bytes go there in blocks, followed by the list of those blocks.
//! `FinalizeArtifact` then makes the artifact visible. The protocol is internal, and may change.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
use http::Method;
use reqwest::Url;
use serde_json::{Value, json};

use crate::ci::interface::NotStored;
use crate::env::Env;
use crate::host::sha256;
use crate::http::{Error, Http, Request, Result, encoded, with_query};

const BLOCK_BYTES: usize = 8 << 20;
const ROUTE: &str = "twirp/github.actions.results.api.v1.ArtifactService";
const BAD_CREDENTIALS: Error =
    Error::Unexpected("the runner's artifact credentials are not as expected");

pub struct Service<'a> {
    http: Arc<Http>,
    url: &'a str,
    token: &'a str,
}

impl<'a> Service<'a> {
    pub fn of(env: &'a Env, http: &Arc<Http>) -> Option<Self> {
        Some(Self {
            http: Arc::clone(http),
            url: env.get("ACTIONS_RESULTS_URL")?,
            token: env.get("ACTIONS_RUNTIME_TOKEN")?,
        })
    }

    pub async fn upload_zip(&self, name: &str, archive: &[u8]) -> Result<()> {
        let address = self.create(name, json!({ "version": 4 })).await?;
        self.send(&address, archive).await?;
        self.finalize(name, archive).await
    }

    /// Returns the signed address.
    async fn create(&self, name: &str, options: Value) -> Result<String> {
        let answer = self.call("CreateArtifact", name, options).await?;
        ["signed_upload_url", "signedUploadUrl"]
            .iter()
            .find_map(|key| answer[key].as_str())
            .map(str::to_owned)
            .ok_or(Error::Unexpected(
                "the artifact service named no place to upload to",
            ))
    }

    async fn send(&self, address: &str, content: &[u8]) -> Result<()> {
        let client = self.http.client()?;
        let put = |query: &str| Request::new(Method::PUT, with_query(address, query)).signed();
        let mut list = String::new();
        for (nth, block) in content.chunks(BLOCK_BYTES).enumerate() {
            // A blob's ids must all have one length.
            let id = BASE64_STANDARD.encode(format!("{nth:012}"));
            let request = put(&format!("comp=block&blockid={}", encoded(&id)));
            let request = request.body(block.into()).bulky();
            self.http.send(client, &request).await?;
            list += &format!("<Latest>{id}</Latest>");
        }
        let list =
            format!(r#"<?xml version="1.0" encoding="utf-8"?><BlockList>{list}</BlockList>"#);
        let request = put("comp=blocklist").body(list.into());
        self.http.send(client, &request).await?;
        Ok(())
    }

    async fn finalize(&self, name: &str, content: &[u8]) -> Result<()> {
        let body = json!({
            "size": content.len().to_string(),
            "hash": format!("sha256:{}", sha256(content)),
        });
        self.call("FinalizeArtifact", name, body).await?;
        Ok(())
    }

    async fn call(&self, method: &str, name: &str, mut body: Value) -> Result<Value> {
        let (run, job) = backend_ids(self.token).ok_or(BAD_CREDENTIALS)?;
        body["workflow_run_backend_id"] = run.into();
        body["workflow_job_run_backend_id"] = job.into();
        body["name"] = name.into();
        let url = Url::parse(self.url).map_err(|_| BAD_CREDENTIALS)?;
        let origin = url.origin().ascii_serialization();
        let request = Request::new(Method::POST, format!("{origin}/{ROUTE}/{method}"))
            .header("authorization", format!("Bearer {}", self.token))
            .json(&body);
        let answer: Value = self
            .http
            .send(self.http.client()?, &request)
            .await?
            .json()?;
        if answer["ok"] != true {
            return Err(Error::Unexpected("the artifact service refused it"));
        }
        Ok(answer)
    }
}

/// The token is a JWT whose scopes hold `Actions.Results:RUN:JOB`.
fn backend_ids(token: &str) -> Option<(String, String)> {
    let claims = token.split('.').nth(1)?.trim_end_matches('=');
    let claims = BASE64_URL_SAFE_NO_PAD.decode(claims).ok()?;
    let claims: Value = serde_json::from_slice(&claims).ok()?;
    let (run, job) = claims["scp"]
        .as_str()?
        .split(' ')
        .find_map(|scope| scope.strip_prefix("Actions.Results:"))?
        .split_once(':')?;
    Some((run.into(), job.into()))
}

/// `if_refused` is the way out on a server that has no such service.
pub fn not_stored(error: Error, if_refused: &'static str) -> NotStored {
    match &error {
        Error::Status(_, message) if message.contains("insufficient usage") => NotStored::QuotaFull,
        _ if error.has_status(409) => NotStored::NameTaken,
        _ => error.advised(if_refused).into(),
    }
}
