//! The conventions of migration tools: which files and sections apply, and in what order.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

/// The scripts below `root` that migrate forwards, in the order in which they apply.
pub(in crate::database) fn in_order(root: &Path, mut scripts: Vec<PathBuf>) -> Vec<PathBuf> {
    let relative =
        |path: &Path| path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace('\\', "/");
    scripts.retain(|path| !undoes(&relative(path)));
    scripts.sort_by_cached_key(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // Flyway orders by version alone, across folders, and runs repeatable scripts last.
        let version = name.strip_prefix('V').and_then(|rest| rest.split_once("__"));
        let version = version.map(|(version, _)| natural(&version.replace('_', ".")));
        (name.starts_with("R__"), version, natural(&relative(path)), path.clone())
    });
    scripts
}

fn undoes(path: &str) -> bool {
    static UNDO: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(^|/)(U[0-9._]+__|(down|revert|verify)/)|(^|[/.])(down|undo|rollback)\.";
        Regex::new(pattern).expect("the pattern is a valid constant")
    });
    UNDO.is_match(path)
}

/// A key under which runs of digits compare as numbers, so that `V2` comes before `V10`.
fn natural(text: &str) -> Vec<(u8, usize, Vec<u8>)> {
    let runs = text.as_bytes().chunk_by(|one, two| one.is_ascii_digit() && two.is_ascii_digit());
    runs.map(|run| match run[0] {
        b'0'..=b'9' => {
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            (b'0', digits.len(), digits.to_vec())
        }
        // `1_init` comes before `1.1_more`.
        b'_' => (b'!', 0, Vec::new()),
        other => (other.to_ascii_lowercase(), 0, Vec::new()),
    })
    .collect()
}

/// Empties the lines of the down sections of dbmate, goose and sql-migrate.
pub(super) fn keep_up_sections(script: &mut String) {
    static MARKER: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?im-u)^--[ \t]*(migrate:|\+goose[ \t]+|\+migrate[ \t]+)(up|(down))\b";
        Regex::new(pattern).expect("the pattern is a valid constant")
    });
    if !MARKER.is_match(script) {
        return;
    }
    let mut is_down = false;
    let lines = script.split_inclusive('\n').map(|line| {
        is_down = MARKER.captures(line).map_or(is_down, |marker| marker.get(3).is_some());
        if is_down { "\n" } else { line }
    });
    *script = lines.collect();
}
