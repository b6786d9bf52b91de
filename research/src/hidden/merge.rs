//! One SQLite database that holds the tables of many schemas.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rusqlite::Connection;
use rusqlite::types::ValueRef;

use super::rename;
use super::tables::{self, Schema, Table};

/// A schema's tables by their names in lower case, each with the name that it has when merged.
pub type Names = HashMap<String, String>;

pub struct Merged {
    connection: Connection,
    names: HashMap<String, Names>,
}

impl Merged {
    /// Treats every schema alike. The tables are shuffled, and one whose name is taken gains
    /// underscores, which leaves the words of its name as they were.
    pub fn write(path: &Path, schemas: &[&Schema]) -> Result<Self> {
        let mut order: Vec<(&Schema, &Table)> =
            schemas.iter().flat_map(|&it| it.tables.iter().map(move |table| (it, table))).collect();
        let seed = crc32fast::hash(path.file_name().unwrap_or_default().as_encoded_bytes());
        order.shuffle(&mut StdRng::seed_from_u64(seed.into()));
        let mut names = HashMap::<String, Names>::new();
        let mut taken = HashSet::new();
        for (schema, table) in &order {
            let mut name = table.name.clone();
            while !taken.insert(name.to_lowercase()) {
                name.push('_');
            }
            names.entry(schema.id.clone()).or_default().insert(table.name.to_lowercase(), name);
        }

        std::fs::create_dir_all(path.parent().context("the database has no folder")?)?;
        std::fs::write(path, [])?;
        let connection = Connection::open(path)?;
        connection.execute_batch(
            "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF; BEGIN",
        )?;
        for (schema, table) in &order {
            connection.execute_batch(&create(table, &names[&schema.id]))?;
        }
        for schema in schemas {
            let Some(file) = &schema.file else { continue };
            let source = tables::open(file)?;
            for table in &schema.tables {
                let name = &names[&schema.id][&table.name.to_lowercase()];
                copy(&source, table, &connection, name)
                    .with_context(|| format!("cannot copy {} of {}", table.name, schema.id))?;
            }
        }
        connection.execute_batch("COMMIT")?;
        Ok(Self { connection, names })
    }

    /// A query on one of the schemas, with the names that its tables have here.
    pub fn query(&self, schema: &str, query: &str) -> String {
        rename::tables(query, &self.names[schema])
    }

    /// Fails unless a query gives the same rows here as on its own database.
    pub fn check(&self, schema: &Schema, query: &str) -> Result<()> {
        let own = tables::open(schema.file.as_deref().context("the schema has no rows")?)?;
        let is_same = rows(&own, query)? == rows(&self.connection, &self.query(&schema.id, query))?;
        ensure!(is_same, "a query on {} gives other rows once it is hidden", schema.id);
        Ok(())
    }
}

/// A key to a table that its schema lacks is dropped, or it might find another schema's.
fn create(table: &Table, names: &Names) -> String {
    let list = |columns: &[String]| Vec::from_iter(columns.iter().map(|it| quoted(it))).join(", ");
    let mut parts: Vec<String> = table
        .columns
        .iter()
        .map(|(name, declared)| format!("{} {declared}", quoted(name)))
        .collect();
    if !table.primary_key.is_empty() {
        parts.push(format!("PRIMARY KEY ({})", list(&table.primary_key)));
    }
    for key in &table.foreign_keys {
        let Some(target) = names.get(&key.table.to_lowercase()) else { continue };
        let targets = if key.targets.is_empty() {
            String::new()
        } else {
            format!("({})", list(&key.targets))
        };
        parts.push(format!(
            "FOREIGN KEY ({}) REFERENCES {}{targets}",
            list(&key.columns),
            quoted(target)
        ));
    }
    format!("CREATE TABLE {} ({})", quoted(&names[&table.name.to_lowercase()]), parts.join(", "))
}

fn copy(source: &Connection, table: &Table, target: &Connection, name: &str) -> Result<()> {
    let marks = vec!["?"; table.columns.len()].join(", ");
    let mut insert = target.prepare(&format!("INSERT INTO {} VALUES ({marks})", quoted(name)))?;
    let mut select =
        source.prepare(&format!("SELECT * FROM {} NOT INDEXED", quoted(&table.name)))?;
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        for at in 0..table.columns.len() {
            insert.raw_bind_parameter(at + 1, row.get_ref(at)?)?;
        }
        insert.raw_execute()?;
    }
    Ok(())
}

/// In an order of their own, and as text, since a cell need not be UTF-8.
fn rows(connection: &Connection, query: &str) -> Result<Vec<String>> {
    let mut statement = connection.prepare(query)?;
    let width = statement.column_count();
    let rows = statement.query_map([], |row| {
        let cells: Vec<ValueRef> =
            (0..width).map(|at| row.get_ref(at)).collect::<Result<_, _>>()?;
        Ok(format!("{cells:?}"))
    });
    let mut rows = rows?.collect::<Result<Vec<_>, _>>()?;
    rows.sort_unstable();
    Ok(rows)
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn namesakes_keep_their_own_rows_and_keys() {
        let folder = tempfile::tempdir().unwrap();
        let schemas = ["ant", "bee", "cow"].map(|id| {
            let path = folder.path().join(id);
            let script = format!(
                "CREATE TABLE farm (id INT PRIMARY KEY); INSERT INTO farm VALUES (1);
                 CREATE TABLE Pet (name TEXT, farm INT REFERENCES farm); INSERT INTO pet VALUES ('{id}', 1)"
            );
            Connection::open(&path).unwrap().execute_batch(&script).unwrap();
            Schema::of_file(id, &path).unwrap()
        });
        let merged = Merged::write(&folder.path().join("all"), &schemas.each_ref()).unwrap();
        let read = Schema::of_file("all", &folder.path().join("all")).unwrap();
        assert_eq!(read.tables.len(), 6);
        for schema in &schemas {
            merged
                .check(schema, "SELECT pet.name FROM pet JOIN farm ON pet.farm = farm.id")
                .unwrap();
            let names = &merged.names[&schema.id];
            let pet = read.tables.iter().find(|table| table.name == names["pet"]).unwrap();
            assert_eq!(pet.foreign_keys[0].table, names["farm"]);
        }
        let impostor = Schema { file: schemas[1].file.clone(), ..schemas[0].clone() };
        assert!(merged.check(&impostor, "SELECT name FROM pet").is_err());
        assert!(schemas[0].without_namesakes_of(&schemas[1]).tables.is_empty());
    }
}
