//! Tokens are put together here, so that no scanner takes this file for a leak.

use proptest::prelude::*;

use super::blanker::Secrets;

const RANDOM: &str = "R8xq2LmZ7vKt4NwB9cYd3HsF6gJp1TaE5uQo";

fn with(variables: &[(&str, &str)]) -> Secrets {
    Secrets::new(variables.iter().copied())
}

/// `{}` in each text stands for the secret, which must become `***` and nothing else change.
#[track_caller]
fn assert_blanked(secrets: &Secrets, secret: &str, texts: &[&str]) {
    for text in texts {
        let raw = text.replace("{}", secret);
        assert_eq!(secrets.scrubbed(&raw), text.replace("{}", "***"));
    }
}

#[track_caller]
fn assert_whole(secrets: &Secrets, texts: &[&str]) {
    for text in texts {
        assert_eq!(secrets.scrubbed(text), *text);
    }
}

#[test]
fn a_token_is_blanked_wherever_it_stands() {
    let places = ["{}", "got {}.", r"a\n{}", "t%3D{}&b", r"\u003d{}", "[{}]"];
    for start in [
        "ghp_",
        "github_pat_",
        "glpat-",
        "glagent-",
        "gloas-",
        "xoxb-",
        "sk-",
        "npm_",
    ] {
        assert_blanked(&with(&[]), &format!("{start}{RANDOM}"), &places);
    }
    for start in ["AKIA", "ASIA"] {
        assert_blanked(&with(&[]), &format!("{start}Q7RZ2LMX4NWB6CYD"), &places);
    }
}

#[test]
fn credentials_in_headers_are_blanked() {
    let basic = ["{'Authorization': 'Basic {}'}", "sent basic {}"];
    assert_blanked(&with(&[]), "YWRhOmxvdmVsYWNl", &basic);
    let others = [
        "authorization: bearer {}",
        "?h=Bearer%20{}",
        "Authorization: token {}",
        "map[Authorization:[{}]]",
        r#"{\"x-api-key\":\"{}\"}"#,
        r#"{"PRIVATE-TOKEN"=>"{}"}"#,
    ];
    assert_blanked(&with(&[]), RANDOM, &others);
}

#[test]
fn passwords_in_addresses_and_connection_strings_are_blanked() {
    let places = [
        "postgres://app:{}@db/shop",
        "test_connects[redis://:{}@cache]",
        "jdbc:postgresql://db/shop?password={}&ssl=true",
        "test_connects[jdbc:mysql://db?user=a&password={}]",
        "Server=db;Password={};Pooling=true",
        "Password={};Server=db",
        "Server=db; Pwd='{}';",
        "host=db password={} dbname=shop",
    ];
    for password in ["swordfish", "p4$$w0rd!x"] {
        assert_blanked(&with(&[]), password, &places);
    }
    assert_blanked(&with(&[]), "two words", &["Server=db;Password={};"]);
    let keys = ["AccountName=a;AccountKey={};Suffix=b", "?sv=1&sig={}"];
    assert_blanked(&with(&[]), &format!("{RANDOM}+/=="), &keys);
    let fields = ["{'password': '{}'}", "Login(password={}, user=ada)"];
    assert_blanked(&with(&[]), "Tr0ub4dor3", &fields);
}

#[test]
fn a_webhook_is_blanked() {
    let path = format!("services/T01/B02/{RANDOM}");
    assert_blanked(
        &with(&[]),
        &path,
        &["POST https://hooks.slack.com/{} failed"],
    );
}

#[test]
fn a_private_key_is_blanked_with_either_end_cut_off() {
    let begin = ["-----BEGIN RSA PRIVATE", "KEY-----"].join(" ");
    let end = begin.replace("BEGIN", "END");
    for line_break in ["\n", r"\n", "\nE     "] {
        let body = [RANDOM, RANDOM, "Zz9="].join(line_break);
        for key in [
            [&*begin, &body, &end].join(line_break),
            [&*body, &end].join(line_break),
            [&*begin, RANDOM, RANDOM].join(line_break),
        ] {
            let text = format!("could not parse: {key} (bad padding)");
            let shown = with(&[]).scrubbed(&text);
            assert!(
                !shown.contains(&RANDOM[..6]) && !shown.contains("Zz9"),
                "{shown}"
            );
            assert_eq!(shown.lines().count(), text.lines().count());
            assert!(shown.starts_with("could not parse: ") && shown.ends_with("(bad padding)"));
        }
    }
    assert_whole(
        &with(&[]),
        &[&format!("expected {begin} in /etc/shop/keys/server")],
    );
}

#[test]
fn names_and_code_stay_whole() {
    let texts = [
        "price[ASIA_NORTHEAST_TOKYO]",
        "price[ASIAPACIFICNORTHEAST]",
        "Login: Basic authentication",
        "Authorization: Basic authentication is required",
        "sends a Bearer authentication-challenge",
        "test_ghp_prefix_is_recognised_as_a_token",
        "task-R8xq2LmZ7vKt4NwB9cYd3HsF6gJp1TaE5uQo",
        "sk-learn-pipeline-with-a-very-long-name-v2",
        "npm_package_optionalDependencies_fsevents_version",
        "login(user, password=password)",
        "    password=user.password,",
        "password = make_password(user1234)",
        "assert password==other",
        "login(password='wrong')",
        "test_rejects[password=short]",
        "password: must have 8 characters",
        "auth::password::rejects_sha256",
        "tests/test_token.py:120: in test_refresh_token",
        "Unexpected token: 'identifier'",
        "PWD=/home/ada/shop2",
        "http://localhost:3000?mail=ada@example.com",
        "ssh://git@example.com/shop",
        "postgres://app:${DB_PASSWORD}@db",
    ];
    assert_whole(&with(&[]), &texts);
}

#[test]
fn the_values_of_secret_variables_are_blanked() {
    for name in [
        "MYSQL_PWD",
        "DBPASS",
        "PGPASSWORD",
        "STORAGE_CONNECTION_STRING",
        "SECRET_KEY_BASE",
        "STRIPE_API_KEY",
        "INPUT_TOKEN",
    ] {
        let places = ["denied for {}", "test_login[{}]", r"a\n{}"];
        assert_blanked(&with(&[(name, "swordfish")]), "swordfish", &places);
    }
    assert_blanked(&with(&[("SIGNING_KEY", RANDOM)]), RANDOM, &["a{}z"]);
}

#[test]
fn a_password_is_known_apart_from_its_address_and_in_each_form() {
    let secrets = with(&[("DATABASE_URL", "postgres://app:s3cr%40t%22x@db/shop")]);
    for form in ["s3cr%40t%22x", "s3cr@t\"x", "s3cr@t\\\"x"] {
        assert_blanked(&secrets, form, &["role app with {} on db/shop"]);
    }
}

#[test]
fn other_variables_hold_no_secret() {
    for (name, value) in [
        ("AUTH_HOST", "keycloak"),
        ("TOKEN_TYPE", "Bearer"),
        ("CACHE_KEY", "linux-9f8e7d6c"),
        ("SORT_KEY", "created_at"),
        ("PWD", "/home/ada/shop"),
        ("GIT_ASKPASS", "/bin/echo"),
        ("INPUT_KEY", "unit-py3.12"),
        ("POSTGRES_PASSWORD", "postgres"),
        ("MYSQL_ROOT_PASSWORD", "password"),
        ("RABBITMQ_DEFAULT_PASS", "rabbitmq"),
        ("CI_COMMIT_MESSAGE", "Refuse password=nothing at login"),
    ] {
        assert_whole(
            &with(&[(name, value)]),
            &[value.rsplit('=').next().unwrap_or(value)],
        );
    }
}

#[test]
fn the_projects_own_words_are_spared() {
    let secrets = with(&[("DB_PASSWORD", "billing"), ("API_TOKEN", RANDOM)]);
    assert_whole(&secrets, &["test_billing_total"]);
    assert_blanked(&secrets, "billing", &["denied for {}"]);

    let screenshot = format!("shots/{RANDOM}.png");
    let spared = secrets.sparing(["src/billing/db.py", &screenshot].into_iter());
    assert_whole(&spared, &["src/billing/db.py", "pytest -k billing"]);
    assert_blanked(&spared, "billing", &["postgres://app:{}@db"]);
    assert_blanked(&spared, RANDOM, &["shots/{}.png"]);
}

#[test]
fn overlapping_secrets_leave_no_part() {
    let secrets = with(&[("A_TOKEN", "abc123def"), ("B_TOKEN", "def456ghi")]);
    assert_eq!(secrets.scrubbed("<abc123def456ghi>"), "<***>");
}

/// Any rule that measured each of these starts to the end would take hours.
#[test]
fn a_long_run_of_false_starts_ends() {
    for start in [
        "sk-",
        "token=",
        "a:",
        "://",
        "Basic ",
        "-----END PRIVATE KEY",
    ] {
        let text = start.repeat(20_000);
        assert_eq!(with(&[]).scrubbed(&text), text);
    }
}

fn fragments() -> impl Strategy<Value = String> {
    let fragment = prop::sample::select(vec![
        "ghp_",
        "Bearer ",
        "Basic ",
        "password",
        "token",
        "=",
        ":",
        ";",
        "://",
        "@",
        "'",
        " ",
        "\n",
        "\\",
        "é",
        "*",
        "\x1b[1m",
        "-----BEGIN ",
        "-----END ",
        "PRIVATE KEY",
        "-----",
        "hunter2x",
        "billing",
        RANDOM,
    ]);
    prop::collection::vec(fragment, 0..16).prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(crate::seeded::cases(256))]

    #[test]
    fn blanking_is_complete_and_idempotent(texts in prop::collection::vec(fragments(), 20)) {
        let secrets = with(&[("DB_PASSWORD", "hunter2x"), ("MQ_PASSWORD", "billing")]);
        for text in texts {
            let once = secrets.scrubbed(&text);
            prop_assert!(!once.contains("hunter2x"));
            prop_assert_eq!(secrets.scrubbed(&once), &*once);
        }
    }
}
