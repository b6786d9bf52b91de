//! Unused words and other signs of a wrong command.

use std::collections::BTreeMap;

use namebound_entity::{Options, Rendered, Request};
use serde_json::Value;

use super::{Shell, catalog};

const DESCRIPTIONS: [(&str, &str); 5] = [
    ("find.-mtime", "data was last modified n days ago"),
    ("find.-name", "base of file name matches pattern"),
    ("find.-perm", "permission bits are mode"),
    ("grep.--recursive", "read all files under each directory"),
    ("head.--lines", "print the first NUM lines"),
];

/// The small catalog, with descriptions and a few more of find's tests.
fn shell() -> Shell {
    let plain = Shell::new();
    let mut catalog = catalog();
    for (name, description) in DESCRIPTIONS {
        catalog.entities[plain.id(name)].description = description.into();
    }
    for (name, description) in [
        ("-size", "uses n units of space"),
        ("-mmin", "modified n minutes ago"),
        ("-user", "owner"),
    ] {
        let mut flag = catalog.entities[plain.id("find.-mtime")].clone();
        flag.name = name.into();
        flag.description = description.into();
        catalog.push(flag);
    }
    Shell::of(catalog)
}

fn unused<'a>(request: &'a Request, rendered: &Rendered) -> Vec<&'a str> {
    rendered.unused.iter().map(|run| request.slice(run.clone()).unwrap()).collect()
}

#[test]
fn words_that_the_command_leaves_out_are_named() {
    let shell = shell();
    let logs = "find log files over 100 MB changed this week";
    for (request, code, words) in [
        (logs, "find . -name '*.log' -mtime -7", "100 MB"),
        (logs, "find . -name '*.log' -mtime -100", "100 MB|this week"),
        (logs, "find . -size +100M", "log|this week"),
        ("files of user ann in /srv/www", "find .", "ann|/srv/www"),
        ("find \"my notes\" and *.bak, except today's", "find .", "my notes|*.bak|except today"),
        ("delete and count the é.txt files", "find . -name é.txt", "delete|count"),
        ("find a b, but do not delete", "find a b", ""),
        ("list to `stdout` (like `dir`) what is big (> 5 GB)", "ls", "5 GB"),
        ("the first 20 lines of a.txt", "head -n 5 a.txt", "20"),
    ] {
        let rendered = shell.finish(request, code).unwrap();
        assert_eq!(unused(&Request::new(request), &rendered).join("|"), words, "{code}");
    }
}

#[test]
fn right_commands_raise_no_doubt() {
    let shell = shell();
    for (request, code) in [
        (
            "find log files over 100 MB changed this week",
            "find . -name '*.log' -size +100M -mtime -7",
        ),
        ("files changed in the last 2 hours", "find . -mmin -120"),
        ("files/folders older than two weeks, e.g. here", "find . -mtime +13"),
        ("files larger than 2KB", "find . -size +2048c"),
        ("jpg files in any case", "find . -name '*.[Jj][Pp][Gg]'"),
        ("the first 10 lines of \"sort 5.txt\"", "head 'sort 5.txt'"),
        ("find ''", "find ."),
    ] {
        let rendered = shell.finish(request, code).unwrap();
        assert!(rendered.unused.is_empty() && rendered.doubts.is_empty(), "{rendered:?}");
    }
}

#[test]
fn each_doubt_has_its_name() {
    let shell = shell();
    for (request, code, names) in [
        ("find 3 or 40 of them", "find . -name 3", "number_unused"),
        ("find a.txt", "find .", "literal_unused"),
        ("find the newest", "find .", "time_unused"),
        ("find the largest", "find .", "size_unused"),
        ("find what is not a.txt", "find . -name a.txt", "negation_unused"),
        ("find and sort", "find .", "action_unused"),
        ("find what was modified", "find . -mtime 30", "number_unasked"),
        ("find everything", "find /var", "literal_unasked"),
        ("find everything", "find . -perm 0", "flag_unasked"),
        ("find everything", "find . | tail", "utility_unasked"),
        ("find a.txt", "find . -name a.txt -name a.txt", "repeated"),
        ("the last part", "ls | tail | tail", "repeated utility_unasked"),
    ] {
        let doubts = shell.finish(request, code).unwrap().doubts;
        assert_eq!(doubts.into_keys().collect::<Vec<_>>().join(" "), names, "{code}");
    }
}

/// The command without one of find's tests, or else without its last stage.
fn spoil(code: &str) -> Option<String> {
    const TESTS: [&str; 8] =
        ["-size", "-mtime", "-mmin", "-atime", "-user", "-perm", "-iname", "-name"];
    let mut words: Vec<_> = code.split(' ').collect();
    match TESTS.iter().find_map(|test| words.iter().position(|word| word == test)) {
        Some(at) => drop(words.drain(at..words.len().min(at + 2))),
        None => words.truncate(words.iter().rposition(|word| *word == "|")?),
    }
    Some(words.join(" "))
}

#[test]
#[ignore = "needs a manual in MANPATH, and lines of request and code in the file SHELL_EXAMPLES"]
fn real_commands_raise_few_alarms_until_they_are_spoiled() {
    let path = std::env::var("SHELL_EXAMPLES").expect("set SHELL_EXAMPLES");
    let shell = Shell::of(crate::open("", &Options::default()).unwrap());
    let mut counts = BTreeMap::<String, [usize; 2]>::new();
    for line in std::fs::read_to_string(path).unwrap().lines() {
        let example: Value = serde_json::from_str(line).unwrap();
        let request = Request::new(example["request"].as_str().unwrap())
            .with_place(example["place"].as_str().map(Into::into));
        let code = example["code"].as_str().unwrap();
        for (side, code) in [Some(code.into()), spoil(code)].into_iter().flatten().enumerate() {
            let Ok(rendered) = shell.text().finish(&request, &code) else { break };
            let totals = [
                ("all", true),
                ("any unused", !rendered.unused.is_empty()),
                ("any doubt", !rendered.doubts.is_empty()),
            ];
            let totals = totals.into_iter().filter(|it| it.1).map(|it| it.0.to_owned());
            for name in totals.chain(rendered.doubts.into_keys()) {
                counts.entry(name).or_default()[side] += 1;
            }
        }
    }
    println!("[right, spoiled]: {counts:?}");
    assert!(counts["any unused"][0] * 20 <= counts["all"][0]);
}
