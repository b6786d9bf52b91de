//! What runs leave on the disk, and where.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use crate::sandbox::{Run, Sandbox};

/// The cache's files, but for converted weights.
fn kept(sandbox: &Sandbox) -> Vec<(PathBuf, Vec<u8>)> {
    let paths = sandbox.path("cache").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_none_or(|it| it != "bulk"));
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[test]
fn the_cache_does_not_depend_on_stored_values_and_goes_with_its_database() {
    let sandbox = Sandbox::new();
    let cache_with = |password: &str, flags: &[&str]| {
        let script = format!(
            "CREATE TABLE users (name TEXT, password TEXT); \
             INSERT INTO users VALUES ('Ada', '{password}')"
        );
        sandbox.write("app.sql", script);
        let long_ago = SystemTime::now() - Duration::from_secs(60);
        File::open(sandbox.path("app.sql")).unwrap().set_modified(long_ago).unwrap();
        sandbox.run(&[&["sql", "app.sql", "password of Ada"], flags].concat()).succeeded();
        let files = kept(&sandbox);

        fs::remove_file(sandbox.path("app.sql")).unwrap();
        sandbox.write("cache/0123456789abcdef.catalog", "namebound 0.1.0 2 \"sql\"\nhunter2");
        sandbox.run(&["entities", "sql:shop.sql"]).succeeded();
        assert_eq!(kept(&sandbox), []);
        files
    };
    let first = cache_with("hunter2", &[]);
    assert!(first.len() == 1 && first == cache_with("correct horse", &["--run"]));
}

#[test]
#[cfg(unix)]
fn a_tilde_is_the_home_folder_and_an_empty_variable_is_unset() {
    let sandbox = Sandbox::new();
    let names = ["HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "XDG_CACHE_HOME"];
    for (name, value, folder) in [
        ("HF_HOME", "~/models", "models/hub"),
        ("HF_HUB_CACHE", "~/models", "models"),
        ("NAMEBOUND_HUB_CACHE", "~/models", "models"),
        ("XDG_CACHE_HOME", "", ".cache/huggingface/hub"),
    ] {
        let mut command = sandbox.command(&["doctor"]);
        command.envs(names.map(|name| (name, ""))).env_remove("HF_HUB_OFFLINE");
        let run = Run::of(command.env("HOME", sandbox.path("me")).env(name, value), "");
        let said = format!("into {}\n", sandbox.path("me").join(folder).display());
        assert!(run.stdout.contains(&said), "{name}: {run:?}");
    }
}
