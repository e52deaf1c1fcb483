//! One request and its reply, with no retry and no redirect.

use std::path::PathBuf;
use std::time::Duration;

use async_trait::async_trait;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use reqwest::{Certificate, Client};

use super::error::{Error, Result};
use super::message::Reply;
use crate::{files, text};

const MAX_REPLY_BYTES: usize = 64 << 20;
const MAX_CERTIFICATE_FILE_BYTES: usize = 16 << 20;
const MAX_CAUSE_BYTES: usize = 200;

/// Lets a forge's own client library carry a request, under the same bounds as any other.
#[async_trait(?Send)]
pub trait Transport {
    async fn exchange(&self, request: http::Request<Vec<u8>>) -> Result<Reply>;
}

#[async_trait(?Send)]
impl Transport for Client {
    async fn exchange(&self, request: http::Request<Vec<u8>>) -> Result<Reply> {
        let request = request.try_into().map_err(|_| Error::Malformed)?;
        match self.execute(request).await {
            Ok(response) => read_reply(http::Response::from(response)).await,
            Err(error) => Err(no_answer(&error.without_url())),
        }
    }
}

pub fn build_client(timeout: Duration, certificate_files: &[PathBuf]) -> Result<Client> {
    #[allow(deprecated, reason = "ring keeps the build to a plain C compiler")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // The image has no system roots. `SSL_CERT_FILE` is honoured besides these.
    let bundled = webpki_root_certs::TLS_SERVER_ROOT_CERTS
        .iter()
        .filter_map(|der| Certificate::from_der(der).ok());
    let private = certificate_files.iter().filter_map(|path| {
        let pem = files::read(path, MAX_CERTIFICATE_FILE_BYTES).ok()?;
        Certificate::from_pem_bundle(&pem).ok()
    });
    Client::builder()
        .user_agent(concat!("debrief/", env!("CARGO_PKG_VERSION")))
        .redirect(reqwest::redirect::Policy::none())
        .connect_timeout(timeout)
        .tls_certs_merge(bundled.chain(private.flatten()))
        .build()
        .map_err(|error| Error::NoClient(innermost_cause(&error)))
}

pub async fn read_reply<B>(response: http::Response<B>) -> Result<Reply>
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
        Err(error) if error.is::<LengthLimitError>() => Err(Error::TooLarge(MAX_REPLY_BYTES)),
        Err(error) => Err(no_answer(&*error)),
    }
}

pub fn no_answer(error: &(dyn std::error::Error + 'static)) -> Error {
    Error::NoAnswer(innermost_cause(error))
}

/// The outer causes say nothing useful, and may hold a signed address.
fn innermost_cause(mut error: &(dyn std::error::Error + 'static)) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    text::shorten(text::first_line(&error.to_string()), MAX_CAUSE_BYTES).into()
}
