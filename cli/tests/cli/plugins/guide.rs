//! The steps of `docs/plugins.md`, as they stand there.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::sandbox::{Run, Sandbox};

const GUIDE: &str = include_str!("../../../../docs/plugins.md");

/// The language and the text of each block in the guide's numbered steps.
fn blocks() -> Vec<(&'static str, &'static str)> {
    let steps = GUIDE.split("\n## ").filter(|part| part.starts_with(|c: char| c.is_ascii_digit()));
    let blocks = steps.flat_map(|step| step.split("```").skip(1).step_by(2));
    blocks.map(|block| block.split_once('\n').unwrap()).collect()
}

/// One script: an `sh` block runs, a `rust` block is added to `src/lib.rs`, and a `diff` block
/// replaces a line there. Each line of a `text` block must be in what the block before it printed.
fn script() -> String {
    let step = |(language, text): (&str, &str)| match language {
        "sh" => format!("{{\n{text}}} > \"$SEEN\"\ncat \"$SEEN\"\n"),
        "text" => format!(
            "while IFS= read -r line; do grep -qF -- \"$line\" \"$SEEN\"; done <<'END'\n{text}END\n"
        ),
        "rust" => format!("cat >> src/lib.rs <<'END'\n{text}END\n"),
        "diff" => {
            let [old, new] = ['-', '+'].map(|sign| {
                Vec::from_iter(text.lines().filter_map(|line| line.strip_prefix(sign))).join("\n")
            });
            format!(
                "code=$(cat src/lib.rs) old='{old}' new='{new}'\n[[ $code == *\"$old\"* ]]\n\
                 printf '%s\\n' \"${{code/\"$old\"/\"$new\"}}\" > src/lib.rs\n"
            )
        }
        _ => panic!("the guide has a block of {language:?}"),
    };
    blocks().into_iter().map(step).collect()
}

#[test]
#[ignore = "builds a crate and its dependencies"]
fn the_guide_works() {
    let sandbox = Sandbox::new();
    let binary = Path::new(env!("CARGO_BIN_EXE_namebound"));
    let path = format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("bash");
    shell.args(["-euxo", "pipefail", "-c", &script()]).current_dir(sandbox.path(""));
    for (name, value) in sandbox.command(&[]).get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }
    shell.env("PATH", path).env("SEEN", sandbox.path("seen")).env_remove("CARGO_TARGET_DIR");
    shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let run = Run::of(&mut shell, "");
    assert_eq!(run.status, 0, "{}\n{}", run.stdout, run.stderr);
    assert!(!run.stderr.contains("\nwarning"), "{}", run.stderr);
    assert!(sandbox.path("user/namebound/plugins/libshelf_plugin.so").exists());
    // Cargo says how long the cold build took.
    run.stderr.lines().filter(|line| line.contains("Finished")).for_each(|line| println!("{line}"));
}
