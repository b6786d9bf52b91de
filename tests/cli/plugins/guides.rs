//! The steps of the guides, as they stand there.

use std::path::Path;
use std::process::{Command, Stdio};

use super::{in_repository, rust_library};
use crate::sandbox::{Run, Sandbox};

/// The language and the text of each block in the guide's numbered steps.
fn blocks(guide: &str) -> Vec<(&str, &str)> {
    let steps = guide.split("\n## ").filter(|part| part.starts_with(|c: char| c.is_ascii_digit()));
    let blocks = steps.flat_map(|step| step.split("```").skip(1).step_by(2));
    blocks.map(|block| block.split_once('\n').unwrap()).collect()
}

/// One script: an `sh` block runs, a `rust` block is added to `src/lib.rs`, and a `diff` block
/// replaces a line there. Each line of a `text` block must be in what the block before it printed.
fn script(guide: &str) -> String {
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
    blocks(guide).into_iter().map(step).collect()
}

fn follow(guide: &str, sandbox: &Sandbox) -> Run {
    let binary = Path::new(env!("CARGO_BIN_EXE_namebound"));
    let path = format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("bash");
    shell.args(["-euxo", "pipefail", "-c", &script(guide)]).current_dir(sandbox.path(""));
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
    run
}

#[test]
fn the_guide_to_a_pack_of_ones_own_works() {
    let sandbox = Sandbox::new();
    let mut copy = Command::new("cp");
    assert!(
        copy.arg("-r")
            .arg(in_repository("examples"))
            .arg(sandbox.path(""))
            .status()
            .unwrap()
            .success()
    );
    let plugin = std::fs::read(rust_library("openapi")).unwrap();
    sandbox.write("target/release/libnamebound_openapi.so", plugin);
    let run = follow(include_str!("../../../docs/guide/own-pack.md"), &sandbox);
    assert!(run.stderr.contains("Haulier: 50 examples, 0 skipped"), "{}", run.stderr);
    let reports = run.stdout.lines().filter_map(|line| serde_json::from_str(line).ok());
    let scores = reports.filter_map(|it: serde_json::Value| it["scores"]["execution"].as_f64());
    let [stock, own] = Vec::from_iter(scores)[..] else { panic!("{}", run.stdout) };
    assert!(own >= stock + 30.0, "{stock} before, and {own} after");
}

#[test]
#[ignore = "builds a crate and its dependencies"]
fn the_guide_to_plugins_works() {
    let sandbox = Sandbox::new();
    let run = follow(include_str!("../../../docs/guide/plugins.md"), &sandbox);
    assert!(!run.stderr.contains("\nwarning"), "{}", run.stderr);
    assert!(sandbox.path("user/namebound/plugins/libshelf_plugin.so").exists());
    // Cargo says how long the cold build took.
    run.stderr.lines().filter(|line| line.contains("Finished")).for_each(|line| println!("{line}"));
}
