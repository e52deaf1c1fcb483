//! A pull request's comments.

use http::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::api::Api;
use crate::forge::comment::{Comment, Thread, is_marked};
use crate::forge::http::{Error, Request, Result};

/// GitHub closes a conversation at 2,500 comments.
const MAX_PAGES: usize = 100;

pub struct Conversation<'a> {
    pub api: &'a Api<'a>,
    pub number: u64,
}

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

impl Thread for Conversation<'_> {
    fn marked(&self) -> Result<Vec<Comment>> {
        let mut marked = Vec::new();
        for page in self
            .api
            .pages::<Vec<Listed>>(&format!("issues/{}/comments", self.number))
            .take(MAX_PAGES)
        {
            let comments = page?.into_iter().filter_map(|listed| {
                Some(Comment {
                    id: listed.id,
                    author: listed.user?.login,
                    body: listed.body?,
                })
            });
            marked.extend(comments.filter(|comment| is_marked(&comment.body)));
        }
        Ok(marked)
    }

    /// REST will not name a workflow's or an app's token; GraphQL names any.
    fn me(&self) -> Result<String> {
        let Api { http, env, .. } = self.api;
        let by_graphql = || {
            let request = Request::new(Method::POST, env.get("GITHUB_GRAPHQL_URL")?).header(
                "authorization",
                format!("Bearer {}", self.api.token().ok()?),
            );
            let answer: Value = http
                .send(&request.json(&json!({ "query": "{viewer{login}}" })))
                .ok()?
                .json()
                .ok()?;
            Some(answer["data"]["viewer"]["login"].as_str()?.to_owned())
        };
        by_graphql().map_or_else(
            || match http.send(&self.api.request(Method::GET, "/user")?) {
                Err(Error::Status(status, _)) if status.is_client_error() => {
                    Ok("github-actions[bot]".into())
                }
                reply => Ok(reply?.json::<User>()?.login),
            },
            Ok,
        )
    }

    fn create(&self, body: &str) -> Result<()> {
        let request = self
            .api
            .in_repository(Method::POST, &format!("issues/{}/comments", self.number))?;
        self.api
            .http
            .send_once(&request.json(&json!({ "body": body })))
            .map(drop)
    }

    fn edit(&self, id: u64, body: &str) -> Result<()> {
        let request = self
            .api
            .in_repository(Method::PATCH, &format!("issues/comments/{id}"))?;
        self.api
            .http
            .send(&request.json(&json!({ "body": body })))
            .map(drop)
    }
}
