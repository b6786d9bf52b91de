//! Settings, plugin folders, `doctor` and `pack`.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};

use crate::sandbox::{Run, Sandbox};

#[test]
fn flags_overrule_the_environment_which_overrules_the_file() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", "threads = 11\nhub_cache = 'empty'");
    for (variable, flags, expected) in [
        ("", &[][..], "threads: 11"),
        ("12", &[], "threads: 12"),
        ("12", &["--threads=13"], "threads: 13"),
    ] {
        let mut command = sandbox.command(&["doctor", "--config=mine.toml"]);
        let run = Run::of(command.args(flags).env("NAMEBOUND_THREADS", variable), "");
        assert!(run.stdout.contains(expected), "{run:?}");
    }
}

#[test]
fn doctor_downloads_nothing_and_fails_only_for_a_fault() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["doctor"]);
    command.env("HF_HUB_CACHE", sandbox.path("empty")).env_remove("HF_HUB_OFFLINE");
    let run = Run::of(&mut command, "").succeeded();
    assert!(run.stdout.contains("sql, built in") && run.stdout.contains("not here yet"), "{run:?}");
    assert!(!sandbox.path("empty").exists());

    sandbox.write("typo.toml", "beem = 3");
    for (flag, cause) in [
        ("--config=typo.toml", "beem"),
        ("--pack=shop.sql", "damaged"),
        ("--plugin=shop.sql", "cannot load"),
        ("--base-model=.", "config.json is missing"),
    ] {
        let run = sandbox.run_without_model(&["doctor", flag]);
        assert_eq!(run.status, 1);
        let reported = |line: &str| line.starts_with("FAIL") && line.contains(cause);
        assert!(run.stdout.lines().any(reported), "{run:?}");
    }
}

#[test]
fn nothing_is_taken_from_the_working_directory() {
    let sandbox = Sandbox::new();
    let library = format!("{DLL_PREFIX}namebound_sql{DLL_SUFFIX}");
    for folder in [".", "plugins", "namebound", "namebound/plugins"] {
        sandbox.write(&format!("{folder}/{library}"), "loading this would fail");
        sandbox.write(&format!("{folder}/config.toml"), "so would reading this");
    }
    sandbox.run_without_model(&["entities", "sql:shop.sql"]).succeeded();
}

#[cfg(target_os = "linux")]
#[test]
fn the_users_folder_holds_settings_and_plugins() {
    let sandbox = Sandbox::new();
    sandbox.write("user/namebound/config.toml", "threads = 17");
    let built = std::env::current_exe().unwrap().with_file_name("libnamebound_sql.so");
    sandbox.write("user/namebound/plugins/libnamebound_sql.so", std::fs::read(built).unwrap());
    let run = sandbox.run_without_model(&["doctor"]);
    assert!(run.stdout.contains("threads: 17") && run.stdout.contains("sql, from "), "{run:?}");
}

#[test]
fn pack_prints_the_manifest() {
    let run = Sandbox::new().run_without_model(&["pack"]).succeeded();
    let manifest: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(manifest["language"], "sql");
    assert_eq!(manifest["base"]["revision"].as_str().unwrap().len(), 40);
}

#[test]
fn a_language_overrules_the_pack_of_the_settings() {
    let sandbox = Sandbox::new();
    sandbox.run(&["pack", "--save=sql.pack"]).succeeded();
    let run = sandbox.run(&["pack", "--pack=sql.pack", "--language=shell"]).succeeded();
    assert!(run.stdout.contains(r#""language": "shell""#), "{run:?}");
}

#[test]
fn a_closed_pipe_costs_no_file() {
    let sandbox = Sandbox::new();
    let (reader, closed) = std::io::pipe().unwrap();
    drop(reader);
    sandbox.command(&["pack", "--save=sql.pack"]).stdout(closed).status().unwrap();
    assert!(sandbox.path("sql.pack").exists());
}

#[test]
fn a_folder_that_is_named_like_a_pinned_model_is_not_used() {
    let sandbox = Sandbox::new();
    sandbox.write("google-t5/t5-small/config.json", "reading this would fail");
    sandbox.run(&["sql", "shop.sql", "How many customers?"]).succeeded();
}
