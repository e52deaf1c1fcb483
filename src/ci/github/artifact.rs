//! Uploads a workflow artifact, by the protocol of GitHub's own toolkit.
//!
//! It takes three steps. `CreateArtifact` reserves a name and answers with a signed address in
//! Azure's blob storage. The bytes go there in blocks, followed by the list of those blocks.
//! `FinalizeArtifact` then makes the artifact visible. The protocol is internal, and may change.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
use http::Method;
use jiff::Timestamp;
use reqwest::Url;
use serde_json::{Value, json};

use crate::ci::interface::NotStored;
use crate::env::Env;
use crate::host::sha256;
use crate::http::{Error, Http, Request, Result, encoded, with_query};

const BLOCK_BYTES: usize = 8 << 20;
const HTML_TYPE: &str = "text/html";
const ROUTE: &str = "twirp/github.actions.results.api.v1.ArtifactService";
const BAD_CREDENTIALS: Error =
    Error::Unexpected("the runner's artifact credentials are not as expected");

#[derive(Clone)]
pub struct Service {
    http: Arc<Http>,
    url: String,
    token: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    Zip,
    /// One page, as it is.
    Html,
}

/// What was sent, for the service to check.
pub struct Content {
    size: usize,
    sha256: String,
}

impl Service {
    pub fn of(env: &Env, http: &Arc<Http>) -> Option<Self> {
        Some(Self {
            http: Arc::clone(http),
            url: env.get("ACTIONS_RESULTS_URL")?.into(),
            token: env.get("ACTIONS_RUNTIME_TOKEN")?.into(),
        })
    }

    /// It is kept for as long as the repository keeps any artifact.
    pub async fn upload_zip(&self, name: &str, archive: &[u8]) -> Result<()> {
        let address = self.create(name, Packing::Zip, None).await?;
        let content = self.send(&address, Packing::Zip, archive).await?;
        self.finalize(name, &content).await?;
        Ok(())
    }

    /// Returns the signed address.
    pub async fn create(
        &self,
        name: &str,
        packing: Packing,
        expiry: Option<Timestamp>,
    ) -> Result<String> {
        let mut options = match packing {
            Packing::Zip => json!({ "version": 4 }),
            Packing::Html => json!({ "version": 7, "mime_type": HTML_TYPE }),
        };
        if let Some(expiry) = expiry {
            options["expires_at"] = format!("{expiry:.0}").into();
        }
        let answer = self.call("CreateArtifact", name, options).await?;
        let address = field(&answer, ["signed_upload_url", "signedUploadUrl"]);
        let missing = Error::Unexpected("the artifact service named no place to upload to");
        address.map(str::to_owned).ok_or(missing)
    }

    pub async fn send(&self, address: &str, packing: Packing, bytes: &[u8]) -> Result<Content> {
        let client = self.http.client()?;
        let put = |query: &str| Request::new(Method::PUT, with_query(address, query)).signed();
        let mut list = String::new();
        for (nth, block) in bytes.chunks(BLOCK_BYTES).enumerate() {
            // A blob's ids must all have one length.
            let id = BASE64_STANDARD.encode(format!("{nth:012}"));
            let request = put(&format!("comp=block&blockid={}", encoded(&id)));
            let request = request.body(block.into()).bulky();
            self.http.send(client, &request).await?;
            list += &format!("<Latest>{id}</Latest>");
        }
        let list =
            format!(r#"<?xml version="1.0" encoding="utf-8"?><BlockList>{list}</BlockList>"#);
        let mut request = put("comp=blocklist").body(list.into());
        if packing == Packing::Html {
            request = request.header("x-ms-blob-content-type", HTML_TYPE);
        }
        self.http.send(client, &request).await?;
        Ok(Content {
            size: bytes.len(),
            sha256: sha256(bytes),
        })
    }

    /// Returns the artifact's id, if the service tells it.
    pub async fn finalize(&self, name: &str, content: &Content) -> Result<Option<u64>> {
        let body = json!({
            "size": content.size.to_string(),
            "hash": format!("sha256:{}", content.sha256),
        });
        let answer = self.call("FinalizeArtifact", name, body).await?;
        Ok(field(&answer, ["artifact_id", "artifactId"]).and_then(|id| id.parse().ok()))
    }

    async fn call(&self, method: &str, name: &str, mut body: Value) -> Result<Value> {
        let (run, job) = backend_ids(&self.token).ok_or(BAD_CREDENTIALS)?;
        body["workflow_run_backend_id"] = run.into();
        body["workflow_job_run_backend_id"] = job.into();
        body["name"] = name.into();
        let url = Url::parse(&self.url).map_err(|_| BAD_CREDENTIALS)?;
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

/// Servers spell a key in either of protobuf's two ways.
fn field<'a>(answer: &'a Value, spellings: [&str; 2]) -> Option<&'a str> {
    spellings.iter().find_map(|key| answer[key].as_str())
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

/// A server that knows only zips answers with one of these to the field that it does not know.
pub fn may_want_a_zip(error: &Error) -> bool {
    error.has_status(400) || error.has_status(422) || error.is_server_fault()
}

/// `if_refused` is the way out on a server that has no such service.
pub fn not_stored(error: Error, if_refused: &'static str) -> NotStored {
    match &error {
        Error::Status(_, message) if message.contains("insufficient usage") => NotStored::QuotaFull,
        _ if error.has_status(409) => NotStored::NameTaken,
        _ => error.advised(if_refused).into(),
    }
}
