//! Flags that are not plain terms of a list.

use crate::{Manual, flags};

fn read(body: &str) -> Vec<String> {
    let manual = Manual::new();
    let page = format!(".TH ZAP 1\n.SH NAME\nzap \\- a test\n{body}");
    flags(&manual.open(manual.file("zap.1", page)).unwrap())
}

fn in_synopsis(forms: &str) -> String {
    read(&format!(".SH SYNOPSIS\n.nf\n{forms}\n")).concat().replace(": ", ";")
}

#[test]
fn operators_are_flags_without_values() {
    let body = ".SH OPERATORS\n.IP \"\\-not \\fIexpr\\fR\"\nNot.\n\
                .IP \"\\fIexpr1\\fR \\-o \\fIexpr2\\fR\"\nOr.\n.IP \"left \\-x right\"\nNothing.\n";
    assert_eq!(read(body), ["-not: Not.", "-o: Or."]);
}

#[test]
fn a_list_may_start_with_what_is_no_flag() {
    let body = ".SH OPTIONS\n.TP\n-, -l, --login\nIn.\n.TP\n-<n>, --max=<n>\nMost.\n\
                .PP\nOtherwise, -x is not what you want.\n";
    assert_eq!(read(body), ["--login -l: In.", "--max =n: Most."]);
}

#[test]
fn a_family_is_spelled_out_from_its_table() {
    let body = ".SH TESTS\n.IP \"\\-newerXY \\fIfile\\fR\"\nCompares.\n.TS\nl l.\nm\tChanged\n\
                t\tA time\n.TE\nIt is invalid for X to be t.\n";
    let expected = [
        "-newermm =file: Compares. X: Changed. Y: Changed.",
        "-newermt =file: Compares. X: Changed. Y: A time.",
    ];
    assert_eq!(read(body), expected);
}

#[test]
fn a_synopsis_completes_the_list() {
    let body = ".SH SYNOPSIS\nzap [ -u user ] [--port=<n>] { -e | -l }\n.SH DESCRIPTION\n\
                It zaps. With -l it lists.\n.TP\n--port\nWhere.\n";
    assert_eq!(read(body), ["--port =n: Where.", "-u =user: ", "-e: ", "-l: With -l it lists."]);
}

#[test]
fn clusters_are_told_from_words() {
    assert_eq!(in_synopsis("zap [-mlV] [-help] [-sampleUCS]"), "-m;-l;-V;-help;-sampleUCS;");
    assert_eq!(in_synopsis("zap [-white|-black] [-color name]"), "-white;-black;-color =name;");
    assert_eq!(in_synopsis("zap [-options] [-Olevel] [-\\fIn\\fP] -d file"), "-d;");
}

#[test]
fn other_programs_in_a_synopsis_give_no_flags() {
    assert_eq!(in_synopsis("chsh -s zap\nzap-list --all | zap -q"), "-q;");
}
