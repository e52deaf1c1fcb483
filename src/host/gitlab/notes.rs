//! A merge request's notes.

use http::Method;
use serde::Deserialize;
use serde_json::json;

use super::api::Api;
use super::merge_request;
use crate::host::interface::Comment;
use crate::http::Result;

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

impl Note {
    fn into_comment(self) -> Option<Comment> {
        Some(Comment {
            id: self.id,
            author: self.author?.id.to_string(),
            body: self.body?,
        })
    }
}

fn route(api: &Api, number: u64) -> String {
    merge_request::route(api, number) + "/notes"
}

pub async fn list(api: &Api, number: u64) -> Result<Vec<Comment>> {
    let route = route(api, number) + "?sort=asc&activity_filter=only_comments";
    let notes = api.list(&route).await?;
    Ok(notes.into_iter().filter_map(Note::into_comment).collect())
}

pub async fn get(api: &Api, number: u64, id: u64) -> Result<Option<Comment>> {
    let note: Note = api.get(&format!("{}/{id}", route(api, number))).await?;
    Ok(note.into_comment())
}

pub async fn own_user(api: &Api) -> Result<String> {
    Ok(api.get::<User>("user").await?.id.to_string())
}

pub async fn create(api: &Api, number: u64, body: &str) -> Result<()> {
    let request = api.request(Method::POST, &route(api, number))?;
    api.send_once(&request.json(&json!({ "body": body })))
        .await?;
    Ok(())
}

pub async fn edit(api: &Api, number: u64, id: u64, body: &str) -> Result<()> {
    let request = api.request(Method::PUT, &format!("{}/{id}", route(api, number)))?;
    api.send(&request.json(&json!({ "body": body }))).await?;
    Ok(())
}
