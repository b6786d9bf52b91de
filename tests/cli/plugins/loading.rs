//! What is loaded, and what is said of a library that is wrong.

use std::path::PathBuf;

use super::{compile, faulty, in_repository};
use crate::sandbox::{Run, Sandbox};

#[test]
fn a_wrong_library_gives_an_error_that_names_the_file() {
    let sandbox = Sandbox::new();
    for (flag, cause) in [
        ("-DABI=999", "uses plugin ABI 999 and this program uses ABI 1"),
        ("-DABI=0", "uses plugin ABI 0 and this program uses ABI 1; rebuild it"),
        ("-DNO_ENTRY", "namebound_plugin"),
        ("-DUNLINKED", "no_such_function"),
        (r#"-DENTITY="{\"name\": \"\xff\"}""#, "not UTF-8"),
        (r#"-DENTITY="{\"links\": [{\"kind\": \"to\", \"target\": 7}]}""#, "link to no entity"),
        (r#"-DENTITY="{""#, "malformed"),
    ] {
        faulty(&sandbox, "libwrong.so", &[flag]);
        let run = sandbox.run_without_model(&["--plugin", "libwrong.so", "entities", "faulty:"]);
        run.failed(1, &["/libwrong.so", cause]);
    }
}

#[test]
fn a_library_that_was_copied_in_part_is_an_error_and_no_crash() {
    let sandbox = Sandbox::new();
    faulty(&sandbox, "libwhole.so", &[]);
    let whole = std::fs::read(sandbox.path("libwhole.so")).unwrap();
    for length in [0, 30, 1000, whole.len() / 2] {
        sandbox.write("libpart.so", &whole[..length]);
        let run = sandbox.run_without_model(&["--plugin", "libpart.so", "entities", "faulty:"]);
        run.failed(1, &["/libpart.so", "short"]);
    }
}

#[test]
fn no_library_is_opened_for_being_in_the_working_directory_or_the_project() {
    let sandbox = Sandbox::new();
    let canary = sandbox.path("opened");
    faulty(&sandbox, "canary.so", &[&format!("-DCANARY={canary:?}")]);
    let library = std::fs::read(sandbox.path("canary.so")).unwrap();
    let settings = format!("plugins = [{:?}]", sandbox.path("canary.so"));
    for root in [".", "project"] {
        for folder in [".", "plugins", "namebound/plugins", ".config/namebound/plugins"] {
            for file in ["libfaulty.so", "libnamebound_python.so", "libnamebound_sql.so"] {
                sandbox.write(&format!("{root}/{folder}/{file}"), &library);
            }
        }
        for file in ["config.toml", "namebound.toml", ".namebound.toml", "namebound/config.toml"] {
            sandbox.write(&format!("{root}/{file}"), &settings);
        }
    }
    sandbox.write("project/app.py", "def main():\n    pass\n");
    for arguments in
        [&["entities", "python:project"][..], &["entities", "sql:shop.sql"], &["plugin", "list"]]
    {
        sandbox.run_without_model(arguments).succeeded();
        // Each of these could be taken to mean the working directory.
        let mut command = sandbox.command(arguments);
        command.envs([("HOME", "."), ("XDG_CONFIG_HOME", "."), ("NAMEBOUND_PLUGINS", ":")]);
        Run::of(&mut command, "").succeeded();
        let run = Run::of(sandbox.command(arguments).env("NAMEBOUND_PLUGINS", "plugins"), "");
        run.failed(1, &["NAMEBOUND_PLUGINS", "absolute"]);
    }
    sandbox.run_without_model(&["entities", "faulty:"]).failed(1, &["names no plugin"]);
    assert!(!canary.exists());

    sandbox.run_without_model(&["--plugin", "canary.so", "entities", "faulty:"]).succeeded();
    assert!(canary.exists(), "the canary works");
}

#[test]
fn a_plugin_built_against_an_old_header_loads_and_conforms() {
    let sandbox = Sandbox::new();
    let old = PathBuf::from(in_repository("tests/fixtures/f5daec4"));
    compile(old.join("make.c"), &old, &[], &sandbox.path("libmake.so"));
    sandbox.write("Makefile", "all: test ## Build it\ntest: ## Try it\n");
    let sample = ["--sample", "build and try it", "make all test"];
    sandbox
        .run(&[&["plugin", "check", "libmake.so", "Makefile"][..], &sample].concat())
        .succeeded();
    let listing = sandbox.run(&["--plugin", "libmake.so", "entities", "make:Makefile"]);
    assert_eq!(listing.succeeded().stdout, "all (target): Build it\ntest (target): Try it\n");
}
