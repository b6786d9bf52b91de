//! The shell's builtins.

use namebound_man::schema;

use crate::{Manual, flags, page, utilities};

pub const BASH: &str = r#".TH BASH 1
.SH OPTIONS
.TP
.B \-\-norc
Read no file.
.SH "CONDITIONAL EXPRESSIONS"
.TP
.B \-d \fIfile\fP
True for a directory.
.SH "SHELL BUILTIN COMMANDS"
Each accepts \-\-.
.TP
\fBcd\fP [\fB\-LP\fP] [\fIdir\fP]
Change directory. The \fB\-P\fP option resolves .. first; \fB\-L\fP does not.
.TP
\fBmapfile\fP [\fB\-u\fP \fIfd\fP]
.PD 0
.TP
\fBreadarray\fP [\fB\-u\fP \fIfd\fP]
.PD
Read lines. With \-u, from fd.
.TP
\fBread\fP [\fB\-r\fP] [\fB\-p\fP \fIprompt\fP]
Read a line.
.RS
.TP
.B \-p \fIprompt\fP
Display prompt.
.TP
.B \-r
Keep backslashes.
.RE
.TP
\fBtest\fP \fIexpr\fP
Evaluate expr.
"#;

fn manual() -> Manual {
    let manual = Manual::new();
    manual.file("man1/bash.1.gz", BASH);
    manual
}

#[test]
fn a_builtin_has_the_flags_that_it_lists() {
    let catalog = manual().open("read").unwrap();
    assert_eq!(utilities(&catalog), ["read"]);
    assert!(catalog.entities[0].has_tag(schema::BUILTIN));
    assert_eq!(catalog.entities[0].description, "Read a line.");
    assert_eq!(catalog.entities[0].properties[schema::SYNOPSIS], "read [-r] [-p prompt]");
    assert_eq!(flags(&catalog), ["-p =prompt: Display prompt.", "-r: Keep backslashes."]);
}

#[test]
fn flags_that_are_not_listed_come_from_the_synopsis() {
    let manual = manual();
    let sentence = "The -P option resolves .. first; -L does not.";
    let expected = [format!("-L: {sentence}"), format!("-P: {sentence}")];
    assert_eq!(flags(&manual.open("cd").unwrap()), expected);
    assert_eq!(flags(&manual.open("mapfile").unwrap()), ["-u =fd: With -u, from fd."]);
}

#[test]
fn the_operators_of_test_are_not_the_shells_flags() {
    let manual = manual();
    assert_eq!(flags(&manual.open("bash").unwrap()), ["--norc: Read no file."]);
    assert_eq!(flags(&manual.open("test").unwrap()), ["-d =file: True for a directory."]);
}

#[test]
fn a_builtin_yields_to_a_page_but_not_to_a_redirect() {
    let manual = manual();
    manual.file("man1/test.1", page("test", "--own"));
    manual.file("man1/cd.1", ".so man1/bash.1\n");
    assert_eq!(flags(&manual.open("test").unwrap()), ["--own: text"]);
    assert!(manual.open("cd").unwrap().entities[0].has_tag(schema::BUILTIN));
    let all = manual.open("").unwrap();
    assert_eq!(utilities(&all), ["bash", "test", "cd", "mapfile", "readarray", "read"]);
    assert!(all.entities[0].aliases.is_empty());
}
