//! The JSON Schema of `debrief.toml`, from the same declaration as the flags.

use clap::{Arg, CommandFactory};
use serde_json::{Map, Value, json};

use super::kind::{Kind, is_list, name_of};
use super::list::Settings;

pub fn config_schema() -> Value {
    let properties: Map<_, _> = Settings::command()
        .get_arguments()
        .filter(|setting| name_of(setting) != "config")
        .map(|setting| (name_of(setting).into(), property(setting)))
        .collect();
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "debrief.toml",
        "type": "object",
        "additionalProperties": false,
        "properties": properties,
    })
}

fn property(setting: &Arg) -> Value {
    let item = match Kind::of(setting) {
        Kind::Switch => json!({ "type": "boolean" }),
        Kind::Count | Kind::Percent => json!({ "type": "number", "minimum": 0 }),
        Kind::Choice(choices) => json!({ "enum": choices }),
        Kind::Text | Kind::Path => json!({ "type": "string" }),
    };
    let mut property = if is_list(setting) {
        json!({ "type": ["array", "string"], "items": item })
    } else {
        item
    };
    property["description"] = setting.get_help().map(ToString::to_string).into();
    property
}
