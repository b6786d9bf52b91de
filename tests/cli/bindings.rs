//! The Ctrl-G key of `namebound init`, in a real terminal.
#![cfg(unix)]

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;

use crate::sandbox::{Run, Sandbox};
use crate::terminal::Terminal;

const PAGE: &str = r".TH STAMPBOX 1
.SH NAME
stampbox \- list the stamps in a box
.SH SYNOPSIS
.B stampbox
[\fIOPTION\fR]...
.SH OPTIONS
.TP
.B \-a
list all stamps, even hidden ones
";

/// A shell that ran it, split it or expanded it would show.
const REQUEST: &str = "list all stamps in Jo's box; stampbox $(stampbox) *";

/// The second of the prompt's two lines.
const PROMPT: &str = "ready>";

#[test]
fn bash() {
    for mode in ["emacs", "vi"] {
        let rc = format!("PS1='top\\n{PROMPT} '; set -o {mode}; eval \"$(namebound init bash)\"");
        check(&["bash", "--noprofile", "--rcfile", "rc"], ("rc", &rc), mode == "vi");
    }
}

#[test]
fn zsh() {
    for mode in ["-e", "-v"] {
        let rc = format!("PS1=$'top\\n{PROMPT} '; bindkey {mode}; eval \"$(namebound init zsh)\"");
        check(&["zsh", "--no-globalrcs"], (".zshrc", &rc), mode == "-v");
    }
}

#[test]
fn fish() {
    for mode in ["default", "vi"] {
        let rc = format!(
            "function fish_prompt; echo top; echo -n '{PROMPT} '; end
             function fish_mode_prompt; end
             set -g fish_autosuggestion_enabled 0
             set -g fish_key_bindings fish_{mode}_key_bindings
             namebound init fish | source"
        );
        check(&["fish", "--private"], ("user/fish/config.fish", &rc), mode == "vi");
    }
}

fn check(shell: &[&str], (rc_file, rc): (&str, &str), is_vi: bool) {
    let terminal = Terminal::new(stamp_machine(), PROMPT);
    let sandbox = &terminal.sandbox;
    sandbox.write(rc_file, rc);
    let answer = ask(&terminal).succeeded();
    let command = answer.stdout.trim_end();
    assert!(command.contains("stampbox") && command != REQUEST, "{answer:?}");
    terminal.start(shell);

    // An empty line is left alone. Then a request gives way to its command.
    terminal.press("C-g");
    terminal.type_text(REQUEST);
    terminal.wait_for_line(REQUEST);
    terminal.press("C-g");
    terminal.wait_for_line(command);
    terminal.wait_for_message(&answer.stderr);

    // Each further press gives an alternative, and the last one the request again.
    let others = Run::of(&mut terminal.namebound(&["sh", "--alternatives", "--", REQUEST]), "");
    assert!(!others.stdout.is_empty(), "{others:?}");
    for line in others.stdout.lines() {
        let (other, warnings) = line.split_once('\t').unwrap_or((line, ""));
        terminal.press("C-g");
        terminal.wait_for_line(other);
        terminal.wait_for_message(warnings);
    }
    terminal.press("C-g");
    terminal.wait_for_line(REQUEST);
    terminal.press("C-g");
    terminal.wait_for_line(command);
    terminal.type_text(" edited");
    terminal.wait_for_line(&format!("{command} edited"));
    terminal.clear_line();

    if is_vi {
        terminal.type_text(REQUEST);
        terminal.wait_for_line(REQUEST);
        terminal.leave_insert_mode();
        terminal.press("C-g");
        terminal.wait_for_line(command);
        terminal.type_text("ddi");
        terminal.wait_for_line("");
    }

    // With no page to write from, the request stays below the error.
    std::fs::remove_file(sandbox.path("manual/man1/stampbox.1")).unwrap();
    let failure = ask(&terminal);
    assert!(failure.status != 0 && !failure.stderr.is_empty(), "{failure:?}");
    terminal.type_text(REQUEST);
    terminal.press("C-g");
    terminal.wait_for_message(&failure.stderr);
    terminal.wait_for_line(REQUEST);
    terminal.type_text(" again");
    terminal.wait_for_line(&format!("{REQUEST} again"));
    terminal.wait_for_message(&failure.stderr);
    terminal.clear_line();

    // Nothing ran, and it would have shown.
    assert!(!sandbox.path("ran").exists());
    terminal.type_text("stampbox");
    terminal.press("Enter");
    terminal.wait_for("the marker", |_| sandbox.path("ran").exists());
}

/// A machine whose only utility with a page is `stampbox`.
fn stamp_machine() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("manual/man1/stampbox.1", PAGE);
    // Without this folder, fish starts a job that fills it.
    sandbox.write("fish/generated_completions/none", "");
    sandbox.write("bin/stampbox", "#!/bin/sh\n: > ran\n");
    std::fs::set_permissions(sandbox.path("bin/stampbox"), Permissions::from_mode(0o755)).unwrap();
    sandbox
}

/// What the key should bring.
fn ask(terminal: &Terminal) -> Run {
    Run::of(&mut terminal.namebound(&["sh", "--", REQUEST]), "")
}
