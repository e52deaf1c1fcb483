//! The JSON Schema of `debrief.toml`, from the same declaration as the flags.

use clap::{Arg, CommandFactory};
use serde_json::{Map, Value, json};

use super::{Settings, Shape, name_of};

pub fn config_schema() -> Value {
    let command = Settings::command();
    let keys = command
        .get_arguments()
        .filter(|setting| name_of(setting) != "config");
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "debrief.toml",
        "type": "object",
        "additionalProperties": false,
        "properties": keys.map(|setting| (name_of(setting).into(), property(setting))).collect::<Map<_, _>>(),
    })
}

fn property(setting: &Arg) -> Value {
    let choices: Vec<_> = setting
        .get_possible_values()
        .iter()
        .map(|value| value.get_name().to_owned())
        .collect();
    let mut property = match Shape::of(setting) {
        Shape::Switch => json!({ "type": "boolean" }),
        Shape::Number => json!({ "type": "number", "minimum": 0 }),
        Shape::List => json!({ "type": ["array", "string"], "items": { "type": "string" } }),
        Shape::Text if !choices.is_empty() => json!({ "enum": choices }),
        Shape::Text | Shape::Path => json!({ "type": "string" }),
    };
    property["description"] = setting.get_help().map(ToString::to_string).into();
    property
}
