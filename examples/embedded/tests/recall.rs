//! The application, as a user runs it.

use std::process::{Command, Output};

const NOTES: &str = include_str!("../notes.txt");
const PAGE: &str = ".TH LS 1\n.SH NAME\nls \\- list files\n.SH SYNOPSIS\n.B ls\n[OPTION]... [FILE]...\n\
    .SH OPTIONS\n.TP\n.B \\-a\nshow hidden files\n.TP\n.B \\-S\nsort by size\n.TP\n.B \\-t\nsort by time\n";

/// Runs with a manual of one page, and with no model to be found.
fn recall(notes: &str, request: &str) -> Output {
    let home = tempfile::tempdir().unwrap();
    std::fs::create_dir(home.path().join("man1")).unwrap();
    std::fs::write(home.path().join("man1/ls.1"), PAGE).unwrap();
    std::fs::write(home.path().join("notes"), notes).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_recall"));
    command.envs(["MANPATH", "HF_HUB_CACHE", "XDG_CACHE_HOME"].map(|name| (name, home.path())));
    command.env("HF_HUB_OFFLINE", "1").arg(home.path().join("notes")).arg(request);
    command.output().unwrap()
}

#[test]
fn it_answers_with_its_own_generator_and_passes_over_an_invented_flag() {
    for (request, code) in
        [("which are the newest files", "ls -t\n"), ("hidden ones too", "ls -a\n")]
    {
        let output = recall(NOTES, request);
        assert_eq!(String::from_utf8_lossy(&output.stdout), code, "{output:?}");
    }
    let notes = "ls --by-size # the biggest files first\nls -S # biggest\n";
    assert_eq!(recall(notes, "the biggest files first").stdout, b"ls -S\n");
}

#[test]
fn it_fails_when_every_note_has_an_invented_name() {
    let output = recall("ls --by-size # biggest\nls -Q # biggest\nlsize # biggest\n", "biggest");
    assert!(!output.status.success() && output.stdout.is_empty(), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("no valid code"), "{output:?}");
}
