//! The tables of one schema, from a SQLite file or from a benchmark's `tables.json`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rusqlite::{Connection, OpenFlags};
use serde_json::Value;

#[derive(Clone)]
pub struct Schema {
    pub id: String,
    /// The database that holds its rows, if it has any.
    pub file: Option<PathBuf>,
    pub tables: Vec<Table>,
}

#[derive(Clone, Default)]
pub struct Table {
    pub name: String,
    /// Each name with its declared type.
    pub columns: Vec<(String, String)>,
    pub primary_key: Vec<String>,
    pub foreign_keys: Vec<ForeignKey>,
}

#[derive(Clone, Default)]
pub struct ForeignKey {
    pub columns: Vec<String>,
    pub table: String,
    /// Empty for the primary key.
    pub targets: Vec<String>,
}

impl Schema {
    pub fn of_file(id: &str, path: &Path) -> Result<Self> {
        let tables = open(path).and_then(|connection| read_tables(&connection));
        let tables = tables.with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self { id: id.into(), file: Some(path.into()), tables })
    }

    pub fn of_listing(path: &Path) -> Result<Vec<Self>> {
        let read = || {
            let listing: Vec<Value> = serde_json::from_slice(&std::fs::read(path)?)?;
            listing.iter().map(listed).collect::<Result<_>>()
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// Itself without the tables whose names `other` has too.
    pub fn without_namesakes_of(&self, other: &Self) -> Self {
        let is_taken =
            |name: &str| other.tables.iter().any(|it| it.name.eq_ignore_ascii_case(name));
        let tables = self.tables.iter().filter(|table| !is_taken(&table.name)).cloned().collect();
        Self { id: self.id.clone(), file: self.file.clone(), tables }
    }
}

pub fn open(path: &Path) -> rusqlite::Result<Connection> {
    Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)
}

fn read_tables(connection: &Connection) -> rusqlite::Result<Vec<Table>> {
    let mut names = connection.prepare(
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'",
    )?;
    let mut columns = connection.prepare("SELECT name, type FROM pragma_table_info(?)")?;
    let mut primary =
        connection.prepare("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk")?;
    let mut foreign = connection.prepare(
        r#"SELECT seq, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY id DESC, seq"#,
    )?;
    let mut tables = Vec::new();
    for name in names.query_map([], |row| row.get::<_, String>(0))? {
        let mut table = Table { name: name?, ..Table::default() };
        let own = columns.query_map([&table.name], |row| Ok((row.get(0)?, row.get(1)?)))?;
        table.columns = own.collect::<Result<_, _>>()?;
        table.primary_key =
            primary.query_map([&table.name], |row| row.get(0))?.collect::<Result<_, _>>()?;
        let mut rows = foreign.query([&table.name])?;
        while let Some(row) = rows.next()? {
            if row.get::<_, i64>(0)? == 0 {
                table.foreign_keys.push(ForeignKey { table: row.get(1)?, ..ForeignKey::default() });
            }
            if let Some(key) = table.foreign_keys.last_mut() {
                key.columns.push(row.get(2)?);
                key.targets.extend(row.get::<_, Option<String>>(3)?);
            }
        }
        tables.push(table);
    }
    Ok(tables)
}

/// Columns are numbered across the schema, and the first is `*`, in table -1.
fn listed(schema: &Value) -> Result<Schema> {
    let field = |name: &str| schema[name].clone();
    let names: Vec<String> = serde_json::from_value(field("table_names_original"))?;
    let columns: Vec<(i64, String)> = serde_json::from_value(field("column_names_original"))?;
    let types: Vec<String> = serde_json::from_value(field("column_types"))?;
    let primary: Vec<Value> = serde_json::from_value(field("primary_keys"))?;
    let foreign: Vec<(usize, usize)> = serde_json::from_value(field("foreign_keys"))?;
    let column = |at: usize| {
        let found = columns.get(at).map(|(table, name)| (*table as usize, name.clone()));
        found.filter(|(table, _)| *table < names.len()).context("a column is in no table")
    };
    let mut tables: Vec<Table> =
        names.iter().map(|name| Table { name: name.clone(), ..Table::default() }).collect();
    for (at, declared) in types.into_iter().enumerate().skip(1) {
        let (table, name) = column(at)?;
        tables[table].columns.push((name, declared));
    }
    for key in primary.iter().flat_map(|key| key.as_array().cloned().unwrap_or(vec![key.clone()])) {
        let (table, name) = column(serde_json::from_value(key)?)?;
        tables[table].primary_key.push(name);
    }
    for (from, to) in foreign {
        let (table, from) = column(from)?;
        let (target, to) = column(to)?;
        let key =
            ForeignKey { columns: vec![from], table: names[target].clone(), targets: vec![to] };
        tables[table].foreign_keys.push(key);
    }
    tables.retain(|table| !table.name.starts_with("sqlite_"));
    // Two benchmarks may use one id.
    let id = format!("listed {}", schema["db_id"]);
    Ok(Schema { id, file: None, tables })
}
