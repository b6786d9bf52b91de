//! Loads and changes other systems' rows.

use rusqlite::params_from_iter;
use rusqlite::types::Value;

use super::alter::position;
use super::builder::Builder;
use super::create::list;
use super::cursor::Cursor;
use super::declared::TableName;
use super::definition::Definition;
use super::fault::{Fault, Outcome};
use super::flavor::Flavor;
use super::{token, translate};
use crate::cells;
use crate::database::quoted;
use crate::schema;
use crate::source::type_tag;

impl Builder<'_> {
    pub fn insert(&mut self, mut input: Cursor) -> Outcome {
        let (replaces, ignores) = (input.at("replace"), input.at("insert ignore"));
        input.step();
        input.eat_all("ignore delayed low_priority into");
        let table = self.holder(self.known_name(&input.path()?));
        let has_names = input.at("(") && !input.at("( select");
        let names = if has_names { input.names()? } else { Vec::new() };
        input.eat("overriding system value");
        let endings = ["on conflict", "on duplicate", "returning"];
        let mut source = input.until(|here| endings.iter().any(|ending| here.at(ending)));
        let has_defaults = || source.rest.iter().any(|token| token.is("default"));
        let rows = if (source.flavor == Flavor::Postgres || has_defaults()) && source.eat("values")
        {
            self.values(source, &self.columns_of(&table)?, &names)?
        } else {
            let names = if has_names { format!("({})", list(&names)) } else { String::new() };
            format!("{names} {}", translate::to_sqlite(source, &self.declared))
        };
        if let Some(changes) = input.after("update") {
            // After a bare FROM, `ON` would start a join.
            let is_open = source.after("from").is_some() && source.after("limit").is_none();
            return self.upsert(&table, &if is_open { rows + " LIMIT -1" } else { rows }, changes);
        }
        let verb = match () {
            () if replaces => "REPLACE",
            () if ignores || input.at("on") => "INSERT OR IGNORE",
            () => "INSERT",
        };
        self.execute(&format!("{verb} INTO {} {rows}", quoted(&table.stored())))
    }

    /// Adds the new rows and changes the others. If SQLite cannot make the changes, it only adds.
    fn upsert(&mut self, table: &TableName, rows: &str, mut changes: Cursor) -> Outcome {
        changes.eat("set");
        let changes = changes.until(|here| here.at("returning"));
        let changes = translate::upsert_changes(changes, &self.declared);
        // The changes know the table by its own name.
        let (stored, own) = (quoted(&table.stored()), quoted(&table.name));
        let sql =
            format!("INSERT INTO {stored} AS {own} {rows} ON CONFLICT DO UPDATE SET {changes}");
        if let Err(fault) = self.execute(&sql) {
            self.execute(&format!("INSERT OR IGNORE INTO {stored} {rows}"))?;
            let reason = fault.reason();
            self.warnings
                .push(format!("an upsert added rows to {stored} but changed none: {reason}"));
        }
        Ok(())
    }

    /// Rows cell by cell, for SQLite has no `DEFAULT` there and takes no generated column.
    fn values(&self, rows: Cursor, columns: &[Definition], names: &[String]) -> Outcome<String> {
        let (columns, mut width) = (chosen(columns, names)?, 0);
        let mut lists = Vec::new();
        for mut row in rows.items() {
            let row = row.group()?.items();
            if row.len() > columns.len() || row.len() < names.len() {
                let (cells, columns) = (row.len(), columns.len());
                return Err(Fault::Syntax(format!("it has {cells} values for {columns} columns")));
            }
            width = row.len();
            let cells = row.into_iter().zip(&columns).filter(|(_, column)| !column.is_generated);
            let cells: Vec<String> = cells.map(|(cell, column)| self.cell(cell, column)).collect();
            lists.push(format!("({})", cells.join(", ")));
        }
        let stored = columns[..width].iter().filter(|column| !column.is_generated);
        let names: Vec<String> = stored.map(|column| column.name.clone()).collect();
        Ok(format!("({}) VALUES {}", list(&names), lists.join(", ")))
    }

    fn cell(&self, cell: Cursor, column: &Definition) -> String {
        match cell.rest {
            [word] if word.is("default") => column.default.clone().unwrap_or("NULL".into()),
            [text] if text.is_text() => match Format::of(column).read(text.value()) {
                Value::Integer(number) => number.to_string(),
                Value::Real(number) => number.to_string(),
                Value::Blob(bytes) => translate::blob(&bytes),
                Value::Text(text) => translate::literal(&text),
                Value::Null => "NULL".into(),
            },
            _ => translate::to_sqlite(cell, &self.declared),
        }
    }

    /// `UPDATE`, `DELETE` or `TRUNCATE`.
    pub fn change_rows(&mut self, mut input: Cursor) -> Outcome {
        let verb = if input.at("update") { "UPDATE" } else { "DELETE FROM" };
        let truncates = input.at("truncate");
        input.step();
        input.eat_all("from table only");
        for mut item in if truncates { input.items() } else { vec![input] } {
            let table = quoted(&self.known_name(&item.path()?).stored());
            let rest =
                if truncates { String::new() } else { translate::to_sqlite(item, &self.declared) };
            self.execute(&format!("{verb} {table} {rest}"))?;
        }
        Ok(())
    }

    /// PostgreSQL's `COPY … FROM stdin`. A bad row costs only itself.
    pub fn copy(&mut self, mut input: Cursor, rows: Option<&str>) -> Outcome {
        let table = self.holder(self.known_name(&input.path()?));
        let names = if input.at("(") { input.names()? } else { Vec::new() };
        let Some(rows) = rows.filter(|_| input.eat("from stdin") && input.is_empty()) else {
            return Err(Fault::Other("only COPY FROM stdin without options is read".into()));
        };
        let columns = self.columns_of(&table)?;
        let columns = chosen(&columns, &names)?;
        let names: Vec<String> = columns.iter().map(|column| column.name.clone()).collect();
        let formats: Vec<Format> = columns.into_iter().map(Format::of).collect();
        let (stored, places) = (quoted(&table.stored()), vec!["?"; names.len()].join(", "));
        let sql = format!("INSERT INTO {stored} ({}) VALUES ({places})", list(&names));
        let mut insert = self.connection.prepare(&sql)?;
        // Spaces are data in a row, but those after the end mark were added to every line.
        let (rows, padding) = rows.split_at(rows.trim_end_matches(' ').len());
        let rows = rows.strip_suffix("\\.").unwrap_or_else(|| {
            self.warnings
                .push(format!("the dump is cut short in the rows of {stored}; make it again"));
            rows
        });
        let (mut lost, mut first) = (0, None);
        for (number, row) in (1..).zip(rows.lines()) {
            let row = row.strip_suffix(padding).unwrap_or(row);
            let formats = formats.iter().chain([&Format::Plain]);
            let cells = row.split('\t').zip(formats).map(|(cell, format)| match cell {
                "\\N" => Value::Null,
                _ => format.read(token::unescape(cell, None)),
            });
            if let Err(error) = insert.execute(params_from_iter(cells)) {
                lost += 1;
                first.get_or_insert((number, Fault::from(error)));
            }
        }
        if let Some((number, fault)) = first {
            self.warnings.push(format!(
                "{lost} of the rows of {stored} were left out, first row {number}: {}",
                fault.reason()
            ));
        }
        Ok(())
    }
}

/// The named columns, or all if there are no names.
fn chosen<'a>(columns: &'a [Definition], names: &[String]) -> Outcome<Vec<&'a Definition>> {
    if names.is_empty() {
        return Ok(columns.iter().collect());
    }
    names.iter().map(|name| Ok(&columns[position(columns, name)?])).collect()
}

/// How PostgreSQL writes a value, where SQLite does it differently.
enum Format {
    Plain,
    Boolean,
    Bytes,
    Money,
    Time,
}

impl Format {
    fn of(column: &Definition) -> Self {
        match type_tag(&column.declared_type) {
            Some(schema::BOOLEAN) => Self::Boolean,
            Some(schema::TIME) => Self::Time,
            _ if column.declared_type.eq_ignore_ascii_case("bytea") => Self::Bytes,
            _ if column.declared_type.eq_ignore_ascii_case("money") => Self::Money,
            _ => Self::Plain,
        }
    }

    fn read(&self, cell: String) -> Value {
        match (self, cell.as_bytes()) {
            (Self::Boolean, b"t" | b"true") => Value::Integer(1),
            (Self::Boolean, b"f" | b"false") => Value::Integer(0),
            (Self::Bytes, [b'\\', b'x', digits @ ..]) => {
                hex::decode(digits).map_or_else(|_| cell.clone().into(), Value::Blob)
            }
            (Self::Money, _) => cells::amount(&cell).map_or_else(|| cell.into(), Value::Real),
            // SQLite's date functions need the minutes of a time zone.
            (Self::Time, [.., b'+' | b'-', _, _]) if cell.contains(':') => (cell + ":00").into(),
            _ => cell.into(),
        }
    }
}
