//! A merge request's notes.

use http::Method;
use serde::Deserialize;
use serde_json::json;

use super::api::Api;
use crate::forge::comment::{Comment, Thread, is_marked};
use crate::forge::http::Result;

pub struct Notes<'a> {
    pub api: &'a Api<'a>,
    pub iid: &'a str,
}

#[derive(Deserialize)]
struct Note {
    id: u64,
    body: Option<String>,
    author: Option<User>,
}

#[derive(Deserialize)]
struct User {
    id: u64,
}

impl Notes<'_> {
    fn path(&self) -> String {
        format!("{}/merge_requests/{}/notes", self.api.project, self.iid)
    }
}

impl Thread for Notes<'_> {
    fn marked(&self) -> Result<Vec<Comment>> {
        let notes = self.api.list::<Note>(&format!(
            "{}?sort=asc&activity_filter=only_comments",
            self.path()
        ))?;
        let comments = notes.into_iter().filter_map(|note| {
            Some(Comment {
                id: note.id,
                author: note.author?.id.to_string(),
                body: note.body?,
            })
        });
        Ok(comments
            .filter(|comment| is_marked(&comment.body))
            .collect())
    }

    fn me(&self) -> Result<String> {
        Ok(self.api.get::<User>("user")?.id.to_string())
    }

    fn create(&self, body: &str) -> Result<()> {
        self.api
            .http
            .send_once(
                &self
                    .api
                    .request(Method::POST, &self.path())?
                    .json(&json!({ "body": body })),
            )
            .map(drop)
    }

    fn edit(&self, id: u64, body: &str) -> Result<()> {
        self.api
            .http
            .send(
                &self
                    .api
                    .request(Method::PUT, &format!("{}/{id}", self.path()))?
                    .json(&json!({ "body": body })),
            )
            .map(drop)
    }
}
