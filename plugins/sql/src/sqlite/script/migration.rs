//! The conventions of migration tools: which files and sections apply, and in what order.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use regex::regex;

use super::Cursor;
use super::metadata::key;
use super::split::Statements;
use crate::lexer::{self, Flavor, Token};
use crate::sqlite::text::Text;

/// The tokens in which a statement on rows has named its table.
const HEAD_TOKENS: usize = 12;

/// The scripts below `root` that migrate forwards, in the order in which they apply.
pub(crate) fn in_order(root: &Path, mut scripts: Vec<PathBuf>) -> Vec<PathBuf> {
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

/// Puts off each script until those that create what it uses have run, as `data.sql` waits for
/// `schema.sql`. Otherwise the order stays.
pub(super) fn after_their_tables(scripts: Vec<Text>, flavor: Flavor) -> Vec<Text> {
    if scripts.len() < 2 {
        return scripts;
    }
    let mut pending: VecDeque<_> =
        scripts.into_iter().map(|it| (Dependencies::of(&it.content, flavor), it)).collect();
    // Whether each object that a script creates exists by now.
    let mut exists: HashMap<_, _> = pending
        .iter()
        .flat_map(|(dependencies, _)| &dependencies.creates)
        .map(|it| (it.clone(), false))
        .collect();
    let mut ordered = Vec::new();
    loop {
        let is_ready = |dependencies: &Dependencies| {
            dependencies.uses.iter().all(|it| exists.get(it) != Some(&false))
        };
        let next = pending.iter().position(|(dependencies, _)| is_ready(dependencies)).unwrap_or(0);
        let Some((dependencies, script)) = pending.remove(next) else { return ordered };
        exists.extend(dependencies.creates.into_iter().map(|object| (object, true)));
        ordered.push(script);
    }
}

/// A name in lower case, and whether it is a type's or else a table's.
type Object = (String, bool);

#[derive(Default)]
struct Dependencies {
    creates: HashSet<Object>,
    /// What it needs and does not create itself.
    uses: HashSet<Object>,
}

impl Dependencies {
    fn of(script: &str, flavor: Flavor) -> Self {
        let mut dependencies = Self::default();
        for statement in Statements::new(script, flavor).filter(|it| !it.starts_with("drop")) {
            let has_rows = statement.starts_with_any("insert,replace,copy,update,delete,truncate");
            let length = if has_rows { HEAD_TOKENS } else { usize::MAX };
            let tokens: Vec<Token> = lexer::tokens(statement.text, flavor).take(length).collect();
            let mut input = Cursor { rest: &tokens, flavor };
            let name = |mut input: Cursor| {
                input.eat_all("if not exists only");
                input.path().ok()?.pop().map(|name| key(&name))
            };
            let after = |word| Cursor { rest: &tokens, flavor }.after(word).and_then(name);
            let names = || tokens.iter().filter(|it| it.is_name()).map(|it| key(&it.value()));
            let mut tables = Vec::new();
            match statement.object {
                _ if tokens.iter().any(|it| it.is_any("rename sp_rename")) && !has_rows => {
                    let new = tokens.windows(2).filter(|it| it[0].is_any("to as , rename"));
                    let is_type = statement.object == "type";
                    dependencies.creates.extend(new.map(|it| (key(&it[1].value()), is_type)));
                }
                "type" | "domain" => {
                    dependencies.creates.extend(after(statement.object).map(|it| (it, true)))
                }
                "table" if statement.starts_with("create") => {
                    dependencies.creates.extend(after("table").map(|it| (it, false)));
                    dependencies.uses.extend(names().map(|it| (it, true)));
                    tables.extend(after("inherits (").or(after("partition of")).or(after("from")));
                }
                "table" => tables.extend(after("table")),
                "index" | "trigger" => tables.extend(after("on")),
                "" if has_rows => {
                    input.eat_all(
                        "insert replace copy update delete truncate or ignore into from table",
                    );
                    tables.extend(name(input));
                }
                _ => {}
            }
            dependencies.uses.extend(tables.into_iter().map(|table| (table, false)));
        }
        dependencies.uses.retain(|used| !dependencies.creates.contains(used));
        dependencies
    }
}

fn undoes(path: &str) -> bool {
    regex!(r"(^|/)(U[0-9._]+__|(down|revert|verify)/)|(^|[/.])(down|undo|rollback)\.")
        .is_match(path)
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
    let marker = regex!(r"(?im-u)^--[ \t]*(migrate:|\+goose[ \t]+|\+migrate[ \t]+)(up|(down))\b");
    if !marker.is_match(script) {
        return;
    }
    let mut is_down = false;
    let lines = script.split_inclusive('\n').map(|line| {
        is_down = marker.captures(line).map_or(is_down, |marker| marker.get(3).is_some());
        if is_down { "\n" } else { line }
    });
    *script = lines.collect();
}
