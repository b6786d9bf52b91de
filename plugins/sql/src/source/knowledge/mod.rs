//! The file in which a user says what a database cannot, described in `docs/guide/knowledge.md`.
//!
//! Most of it is `notes` on the tables, which go into the description before keys are inferred.
//! The `definitions` hold SQL, so they go into the catalog, where the language checks them.

mod definitions;
mod draft;
mod entry;
mod notes;

use std::collections::HashMap;
use std::io;

use namebound_entity::{Error, ErrorKind, FileWatch, Limits, Result};

pub(crate) use self::definitions::Fault;
pub use self::draft::draft_knowledge;
use self::entry::{Entry, File};
use super::Description;
use crate::cells::unit;

const FILE_KEYS: [&str; 2] = ["tables", "metrics"];
const TABLE_KEYS: [&str; 6] =
    ["description", "synonyms", "columns", "primary_key", "foreign_keys", "filter"];
const COLUMN_KEYS: [&str; 5] = ["description", "synonyms", "codes", "unit", "references"];
const METRIC_KEYS: [&str; 6] = ["table", "sql", "filter", "description", "synonyms", "unit"];

/// A knowledge file as it was read.
#[derive(Debug)]
pub(crate) struct Knowledge {
    file: File,
    watch: FileWatch,
}

impl Knowledge {
    /// Fails unless the file is TOML. Its names are checked once there is a database.
    pub fn read(path: &str, limits: &Limits) -> Result<Self> {
        let watch = FileWatch::default();
        watch.add(path);
        let opened = namebound_files::File::open(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                Error::new(ErrorKind::NotFound, format!("there is no knowledge file {path}"))
            }
            _ => Error::new(ErrorKind::Other, format!("{path} cannot be read: {error}")),
        })?;
        let file = File { path: path.into(), text: limits.read_text_from(opened, path)? };
        file.parse(|whole| whole.fields(&FILE_KEYS).map(drop))?;
        Ok(Self { file, watch })
    }

    pub fn has_changed(&self) -> bool {
        self.watch.has_changed()
    }
}

/// The names by which the file may call a database's tables.
struct TableNames {
    /// The full names of its tables, and then of those that are left out.
    names: Vec<String>,
    kept: usize,
    /// Positions in `names`, under each name in lower case.
    by_name: HashMap<String, Vec<usize>>,
}

impl TableNames {
    fn new(description: &Description) -> Self {
        let kept = description.tables.iter().map(|table| table.full_name());
        let names = Vec::from_iter(kept.chain(description.left_out.iter().cloned()));
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (at, name) in names.iter().enumerate() {
            let qualified = format!("{}.{name}", description.default_schema);
            for name in [name, &qualified] {
                by_name.entry(name.trim().to_lowercase()).or_default().push(at);
            }
        }
        Self { names, kept: description.tables.len(), by_name }
    }

    fn position(&self, name: &str) -> Option<usize> {
        let namesakes = self.by_name.get(&name.trim().to_lowercase())?;
        namesakes.iter().find(|&&at| self.names[at] == name).or(namesakes.first()).copied()
    }

    fn is_left_out(&self, name: &str) -> bool {
        self.position(name).is_some_and(|at| at >= self.kept)
    }

    /// The position of the table that `entry` calls `name`, or `None` if it is left out.
    fn find(&self, entry: &Entry, name: &str) -> Result<Option<usize>> {
        match self.position(name) {
            Some(at) => Ok((at < self.kept).then_some(at)),
            None => Err(entry.unknown("there is no table", name, &self.names)),
        }
    }
}

/// The text of an entry that names a unit.
fn unit_in(entry: &Entry) -> Result<String> {
    let text = entry.text()?;
    if unit::declared(text).is_empty() {
        return Err(entry.unknown("Namebound knows no unit", text, &unit::spellings()));
    }
    Ok(text.into())
}
