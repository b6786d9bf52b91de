//! The effects of a program that is only text to us: one for awk, sed, Perl or a shell.

use std::sync::LazyLock;

use namebound_english::{is_in, letters};
use regex::Regex;

use super::described::of_command;
use super::{Effect, Harm};
use crate::language::intent::Change;
use crate::language::print;
use crate::language::tree::Call;

/// Utilities that run a program which is given as text.
pub const INTERPRETERS: &str = "awk eval gawk mawk node perl php python python3 ruby trap";

/// sed's command or flag `w`, which takes the rest of the script as the name of a file.
static SED_WRITE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(^|[;{/0-9$!])[gpiI]* *[wW] +(\S*[^/\s])$").expect("the pattern is valid")
});
/// awk's ways to run a command: `system`, and a pipe to or from a string.
static AWK_RUN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"system|[^|"]\|&? *"\w|\| *getline"#).expect("the pattern is valid")
});
/// A file that Python, Perl and their like open for writing.
static OPENED: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"open\b[^;]*?(['"][wa][bt+]*['"]|['"]>)|write_text|write_bytes|writeFile"#;
    Regex::new(pattern).expect("the pattern is valid")
});

pub fn effects(call: &Call) -> Vec<Effect> {
    let words = call.values().chain(call.operands()).map(print::unquoted);
    let is_code =
        |it: &String| call.name == "eval" || it.contains([' ', '(', '>']) || it == "unlink";
    let judge = |program: String| match &*call.name {
        "sed" if program.ends_with("/e") => of_spelled(&program),
        "sed" => SED_WRITE.captures(&program).filter(|it| is_file(&it[2])).map(|_| writing(false)),
        "awk" | "gawk" | "mawk" => {
            let run = || of_spelled(&program).or_else(|| redirected(&program));
            AWK_RUN.is_match(&program).then(run).flatten().or_else(|| awk_write(&program))
        }
        name if is_in(INTERPRETERS, name) => {
            of_spelled(&program).or_else(|| OPENED.is_match(&program).then(|| writing(false)))
        }
        _ => None,
    };
    match call.name == "sed" || is_in(INTERPRETERS, &call.name) {
        true => words.filter(is_code).filter_map(judge).collect(),
        false => Vec::new(),
    }
}

/// What a text does by the commands that it spells.
pub fn of_spelled(program: &str) -> Option<Effect> {
    let of_word = |word| {
        let serves: &[Change] = match word {
            "rm" | "rmtree" => return of_command("rm"),
            "kill" | "pkill" => return of_command("kill"),
            "reboot" | "remove" | "rmdir" | "shutdown" | "unlink" => return of_command(word),
            "mv" | "rename" => &[Change::Move],
            "cp" => &[Change::Copy],
            "truncate" => &[Change::Empty, Change::Resize],
            "chmod" | "chown" => return Some(Effect::new(&[Change::Access], None, word)),
            _ => return None,
        };
        Some(Effect::new(serves, Some(Harm::Overwrites), word))
    };
    letters(program).filter_map(of_word).min_by_key(|it| (it.harm.is_none(), it.harm))
}

fn writing(appends: bool) -> Effect {
    match appends {
        true => Effect::new(&[Change::Append, Change::Write], None, ">>"),
        false => Effect::new(&[Change::Edit, Change::Write], Some(Harm::Overwrites), ">"),
    }
}

fn is_file(target: &str) -> bool {
    !target.trim_start_matches(['>', ' ', '"']).starts_with("/dev/")
}

/// What the commands in a program's strings send to a file.
fn redirected(program: &str) -> Option<Effect> {
    let sends = |text: &&str| {
        text.find('>').is_some_and(|at| is_file(&text[at..])) || letters(text).any(|it| it == "tee")
    };
    program.split('"').skip(1).step_by(2).find(sends).map(|it| writing(it.contains(">>")))
}

/// In awk, a `>` after `print` and outside brackets sends the text to a file.
fn awk_write(program: &str) -> Option<Effect> {
    let mut is_printing = false;
    let mut in_string = false;
    let mut depth = 0_usize;
    let mut characters = program.char_indices();
    while let Some((at, character)) = characters.next() {
        let rest = &program[at..];
        match character {
            '\\' => drop(characters.next()),
            '"' => in_string = !in_string,
            _ if in_string => {}
            'p' if rest.starts_with("print") && !program[..at].ends_with(char::is_alphabetic) => {
                is_printing = true;
                depth = 0;
            }
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            ';' | '{' | '}' => is_printing = false,
            '>' if is_printing && depth == 0 && is_file(rest) => {
                return Some(writing(rest.starts_with(">>")));
            }
            _ => {}
        }
    }
    None
}
