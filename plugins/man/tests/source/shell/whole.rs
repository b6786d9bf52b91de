//! Commands as a chat model writes them: whole, and laid out freely.

use namebound_entity::{Request, Result};

use super::Shell;

const REQUEST: &str = "show the first lines of notes.txt and of each txt file here";

fn accept(code: &str) -> Result<String> {
    Ok(Shell::new().text().accept(&Request::new(REQUEST), code)?.code)
}

#[test]
fn a_command_over_several_lines_is_the_same_command() {
    for (code, line) in [
        ("$ head notes.txt", "head notes.txt"),
        ("$ head notes.txt\nfirst line\nit's the second", "head notes.txt"),
        ("#!/bin/sh\n# It's short\n\nhead notes.txt  # so it's said", "head notes.txt"),
        ("head \\\n  -n 3 \\\n  notes.txt", "head -n 3 notes.txt"),
        (
            "head notes.txt | # don't stop\n  grep '# a' &&\n  ls",
            "head notes.txt | grep '# a' && ls",
        ),
        (
            "for f in *.txt\ndo\n  if head \"$f\"; then\n    echo $f\n    ls\n  fi\ndone",
            "for f in *.txt; do if head \"$f\"; then echo $f; ls; fi; done",
        ),
        (
            "for f in *.txt; do\n  find . -exec head {} \\;\ndone",
            "for f in *.txt; do find . -exec head {} \\; ; done",
        ),
    ] {
        assert_eq!(accept(code), Ok(Shell::new().finish(REQUEST, line).unwrap().code), "{code}");
    }
}

#[test]
fn a_whole_command_may_name_its_own_variables() {
    let code = "top=$(head notes.txt); echo \"$top\"";
    assert_eq!(accept(code).as_deref(), Ok(code));
}

#[test]
fn the_rules_on_names_and_changes_hold_on_every_line() {
    for (code, cause) in [
        ("$ head --frob notes.txt", "no flag --frob"),
        ("head notes.txt |\n  frob", "\"frob\""),
        ("head notes.txt &&\n  rm notes.txt", "does not ask for"),
        ("head notes.txt\n# or\ntail notes.txt", "several commands"),
        ("$ ls\nnotes.txt\n$ head notes.txt", "several commands"),
        ("echo 'a\nb'", "one line"),
        ("# nothing", "expected a command"),
    ] {
        let error = accept(code).unwrap_err();
        assert!(error.message.contains(cause), "{code}: {error}");
    }
}
