//! A pull request's comments.

use http::Method;
use serde::Deserialize;
use serde_json::json;

use super::api::Api;
use crate::host::interface::Comment;
use crate::http::{Error, Result};

/// GitHub closes a conversation at 2,500 comments.
const MAX_PAGES: usize = 100;
const WORKFLOW_USER: &str = "github-actions[bot]";

#[derive(Deserialize)]
struct Listed {
    id: u64,
    user: Option<User>,
    body: Option<String>,
}

#[derive(Deserialize)]
struct User {
    login: String,
}

impl Listed {
    /// A deleted account's comment has no user.
    fn into_comment(self) -> Option<Comment> {
        Some(Comment {
            id: self.id,
            author: self.user?.login,
            body: self.body?,
        })
    }
}

pub async fn list(api: &Api, number: u64) -> Result<Vec<Comment>> {
    let route = format!("issues/{number}/comments");
    let listed = api.list(&route, MAX_PAGES).await?;
    Ok(listed
        .into_iter()
        .filter_map(Listed::into_comment)
        .collect())
}

pub async fn get(api: &Api, id: u64) -> Result<Option<Comment>> {
    let request = api.request(Method::GET, &format!("issues/comments/{id}"));
    Ok(api.send(&request).await?.json::<Listed>()?.into_comment())
}

/// REST will not name a workflow's or an app's token. GraphQL names any, but not every server has it.
pub async fn own_user(api: &Api) -> Result<String> {
    if let Ok(answer) = api.graphql("{viewer{login}}").await
        && let Some(login) = answer["data"]["viewer"]["login"].as_str()
    {
        return Ok(login.into());
    }
    match api.user::<User>().await {
        Err(Error::Status(status, _)) if status.is_client_error() => Ok(WORKFLOW_USER.into()),
        user => Ok(user?.login),
    }
}

pub async fn create(api: &Api, number: u64, body: &str) -> Result<()> {
    let request = api
        .request(Method::POST, &format!("issues/{number}/comments"))
        .json(&json!({ "body": body }));
    api.send_once(&request).await?;
    Ok(())
}

pub async fn edit(api: &Api, id: u64, body: &str) -> Result<()> {
    let request = api
        .request(Method::PATCH, &format!("issues/comments/{id}"))
        .json(&json!({ "body": body }));
    api.send(&request).await?;
    Ok(())
}
