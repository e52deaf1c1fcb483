//! The JSON Schema of `debrief.toml`, from the same declaration as the flags.

use clap::{Arg, CommandFactory};
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Map, Value, json};

use super::kind::{Kind, is_list, name_of};
use super::list::Settings;
use super::tables::{CoverageGates, Quarantine};

pub fn config_schema() -> Value {
    let mut properties: Map<_, _> = Settings::command()
        .get_arguments()
        .filter(|setting| name_of(setting) != "config")
        .map(|setting| (name_of(setting).into(), property(setting)))
        .collect();
    let components = json!({
        "description": "Coverage gates by folder, which hold beside the top-level ones",
        "type": "object",
        "additionalProperties": table::<CoverageGates>(),
    });
    let quarantine = json!({ "type": "array", "items": table::<Quarantine>() });
    properties.insert("components".into(), components);
    properties.insert("quarantine".into(), quarantine);
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "debrief.toml",
        "type": "object",
        "additionalProperties": false,
        "properties": properties,
    })
}

fn table<T: JsonSchema>() -> Value {
    T::json_schema(&mut SchemaGenerator::default()).to_value()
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
