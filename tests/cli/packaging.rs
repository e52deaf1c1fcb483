//! The action, the schemas and the docs stay in step with the code.
//!
//! `UPDATE=1 cargo test packaging` rewrites what is generated.

use clap::{Arg, CommandFactory};
use debrief::model::{Code, Level};
use debrief::settings::{Settings, config_schema};
use yaml_rust2::{Yaml, YamlLoader};

use crate::stand_in::Server;
use crate::stand_in::github::{GitHub, Step};
use crate::support::reports::green;
use crate::support::{Workspace, project_file, project_path};

#[track_caller]
fn assert_current(path: &str, content: &str) {
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(project_path(path), content).unwrap();
    }
    assert!(
        project_file(path) == content,
        "{path} is stale; run UPDATE=1 cargo test packaging"
    );
}

/// The file with what lies between two marker lines replaced.
fn with_part(path: &str, [start, end]: [&str; 2], part: &str) -> String {
    let text = project_file(path);
    let (before, rest) = text.split_once(start).unwrap();
    format!(
        "{before}{start}\n{part}{end}{}",
        rest.split_once(end).unwrap().1
    )
}

fn each_setting(describe: impl Fn(&str, &Arg, String) -> String) -> String {
    let command = Settings::command();
    let name = |setting: &Arg| {
        setting
            .get_long()
            .unwrap_or(setting.get_id().as_str())
            .to_owned()
    };
    command
        .get_arguments()
        .map(|setting| {
            describe(
                &name(setting),
                setting,
                setting.get_help().unwrap().to_string(),
            )
        })
        .collect()
}

fn takes(setting: &Arg) -> String {
    let choices: Vec<_> = setting
        .get_possible_values()
        .iter()
        .map(|choice| choice.get_name().to_owned())
        .collect();
    match setting.get_value_names().unwrap()[0].to_lowercase() {
        name if name == "bool" => "true or false".into(),
        name if matches!(setting.get_action(), clap::ArgAction::Append) => {
            format!("{name}, repeatable")
        }
        name if choices.is_empty() => name,
        _ => choices.join(", "),
    }
}

#[test]
fn every_setting_is_an_input_with_no_default_of_its_own() {
    let inputs = each_setting(|name, setting, help| {
        let description = format!(
            "{help} ({}).",
            takes(setting).replace("repeatable", "one on each line")
        );
        format!("  {name}:\n    description: {description:?}\n")
    });
    let markers = [
        "  # The settings, generated. None has a default here, so that debrief.toml can supply it.",
        "\noutputs:",
    ];
    let action = with_part("action.yml", markers, &inputs);
    assert_current("action.yml", &action);
    assert_current("native/action.yml", &as_native(&action));
}

/// The container action's inputs and outputs, run by the launcher.
fn as_native(action: &str) -> String {
    let (declaration, _) = action.split_once("\nruns:\n").unwrap();
    format!(
        "# Generated from ../action.yml by `UPDATE=1 cargo test packaging`.\n\
         {declaration}\nruns:\n  using: node24\n  main: main.mjs\n"
    )
}

#[test]
fn every_output_is_declared_and_documented() {
    let action = YamlLoader::load_from_str(&project_file("action.yml"))
        .unwrap()
        .remove(0);
    let mut declared: Vec<_> = action["outputs"]
        .as_hash()
        .unwrap()
        .keys()
        .filter_map(Yaml::as_str)
        .collect();
    declared.sort_unstable();
    let written = Server::start(GitHub::default())
        .run(
            &Workspace::with(&[("junit.xml", &green())]),
            &Step::push('1'),
        )
        .outputs;
    assert_eq!(declared, written.keys().collect::<Vec<_>>());
    assert!(
        declared
            .iter()
            .all(|name| project_file("docs/outputs.md").contains(&format!("`{name}`")))
    );
}

#[test]
fn the_settings_reference_is_current() {
    let rows = each_setting(|name, setting, help| {
        let default = setting
            .get_default_values()
            .first()
            .filter(|_| !setting.is_hide_default_value_set());
        format!(
            "| `{name}` | {} | {} | {help} |\n",
            takes(setting),
            default.map_or_else(String::new, |value| format!("`{}`", value.display()))
        )
    });
    let table = format!("\n| Setting | Takes | Default | Meaning |\n|---|---|---|---|\n{rows}\n");
    assert_current(
        "docs/settings.md",
        &with_part(
            "docs/settings.md",
            ["<!-- generated -->", "<!-- end -->"],
            &table,
        ),
    );
}

#[test]
fn the_table_of_problems_is_current() {
    let table = |level| {
        let codes = Code::ALL.iter().filter(|code| code.level() == level);
        let rows: String = codes
            .map(|code| format!("| `{}` | {} |\n", code.id(), code.meaning()))
            .collect();
        format!("\n| Id | What it means, and what to do |\n|---|---|\n{rows}\n")
    };
    let page = "docs/troubleshooting.md";
    for (level, start) in [
        (Level::Error, "<!-- errors -->"),
        (Level::Issue, "<!-- issues -->"),
    ] {
        assert_current(
            page,
            &with_part(page, [start, "<!-- end -->"], &table(level)),
        );
    }
}

#[test]
fn the_schemas_are_current() {
    assert_current(
        "schemas/debrief.schema.json",
        &format!("{:#}\n", config_schema()),
    );
    assert_current(
        "schemas/ci-results.schema.json",
        &format!("{:#}\n", debrief::results_schema().to_value()),
    );
}

#[test]
fn the_readme_shows_what_its_command_prints() {
    let readme = project_file("README.md");
    assert!(readme.contains("\ncargo run -- --html examples/shop/reports/*\n"));
    // As the shell expands it.
    let arguments = [
        "--html",
        "examples/shop/reports/junit.xml",
        "examples/shop/reports/lcov.info",
        "examples/shop/reports/sbom.cdx.json",
    ];
    let workspace = Workspace::new();
    std::fs::create_dir(workspace.root.join("examples")).unwrap();
    std::fs::rename(
        &Workspace::example().root,
        workspace.root.join("examples/shop"),
    )
    .unwrap();
    let printed = workspace.track(&["examples"]).run(&arguments).stdout;
    assert_current(
        "README.md",
        &with_part("README.md", ["```console", "```"], &printed),
    );
}

/// An untuned heap is committed whole when it is reserved, and counts no commit after that.
#[cfg(target_os = "linux")]
#[test]
fn the_allocator_is_tuned_with_no_help_from_the_environment() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_debrief"))
        .arg("--version")
        .env_clear()
        .env("MIMALLOC_SHOW_STATS", "1")
        .output()
        .unwrap();
    let statistics = String::from_utf8(output.stderr).unwrap();
    let commits = statistics
        .lines()
        .find(|line| line.trim_start().starts_with("commits"))
        .and_then(|line| line.split_whitespace().last());
    assert_ne!(commits.unwrap(), "0", "{statistics}");
}
