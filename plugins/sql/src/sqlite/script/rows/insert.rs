//! Reads `INSERT` and `REPLACE`.

use std::rc::Rc;

use rusqlite::types::Value;

use super::change::Assigned;
use super::writer::{Cell, Target, Writer};
use crate::lexer::{Flavor, Kind, Token, quoted, quoted_list};
use crate::sqlite::script::flaw::code::Event;
use crate::sqlite::script::value::DataType;
use crate::sqlite::script::{Builder, Cursor, Fault, Outcome};

const STAGED: &str = "temp.\"staged rows\"";

/// What an `INSERT` says besides its rows.
struct Insert<'a> {
    target: Rc<Target>,
    /// The name by which an upsert knows the table.
    alias: String,
    names: Vec<String>,
    verb: &'static str,
    /// `ON CONFLICT …` or `ON DUPLICATE KEY …`, perhaps after MySQL's name for the new row.
    ending: Cursor<'a>,
}

impl<'a> Builder<'a> {
    pub fn insert(&mut self, mut input: Cursor) -> Outcome {
        if input.eat("insert all") {
            return self.atomically(|builder| builder.insert_all(input));
        }
        let common_tables = input.until(|here| here.at_any("insert replace into"));
        let replaces = input.at("replace") || input.at("insert or replace");
        let options = input.until(|here| {
            !here.at_any("insert replace or ignore delayed low_priority high_priority into")
        });
        let ignores = options.after("ignore").is_some();
        let table = self.holder(self.known_name(&input.path()?));
        let alias = if input.eat("as") { input.name()? } else { table.name.clone() };
        let has_names = input.at("(") && !input.at("( select") && !input.at("( with");
        let names = if has_names { input.names()? } else { Vec::new() };
        input.eat("overriding system value");
        let has_query = !input.at_any("values value set");
        let ends = |here: Cursor| here.at_one("on conflict,on duplicate,returning");
        let source = input.until(|here| ends(here) || !has_query && here.at("as"));
        let verb = match () {
            () if replaces => "REPLACE",
            () if ignores || input.after("on").is_some() => "INSERT OR IGNORE",
            () => "INSERT",
        };
        let mut insert = Insert { target: self.target(&table)?, alias, names, verb, ending: input };
        if verb != "INSERT" && self.metadata.notes(&table).has_unknown_key() {
            return Err(Fault::Other("SQLite cannot compute a unique index of its table".into()));
        }
        if !common_tables.is_empty() {
            let query = [common_tables.rest, source.unwrapped().rest].concat();
            return self.insert_selected(&insert, Cursor { rest: &query, ..source });
        }
        match self.listed_rows(source, &mut insert)? {
            Some(rows) => self.insert_listed(&insert, rows),
            None => self.insert_selected(&insert, source),
        }
    }

    /// Oracle's `INSERT ALL INTO … INTO … SELECT * FROM dual`.
    fn insert_all(&mut self, mut input: Cursor) -> Outcome {
        while input.at("into") {
            let start = input.rest;
            input.step();
            input.until(|here| here.at_any("into select"));
            self.insert(input.since(start))?;
        }
        match input.after("from") {
            Some(Cursor { rest: [only], .. }) if only.is("dual") && input.at("select") => Ok(()),
            _ => Err(input.expected("SELECT * FROM dual")),
        }
    }

    /// The rows that the statement spells out, or `None` if a query gives them.
    fn listed_rows<'t>(
        &self,
        mut source: Cursor<'t>,
        insert: &mut Insert,
    ) -> Outcome<Option<Vec<Vec<Cursor<'t>>>>> {
        if source.eat("default values") {
            return Ok(Some(vec![Vec::new()]));
        }
        if source.eat("set") {
            let mut row = Vec::new();
            for mut item in source.items() {
                insert.names.push(item.name()?);
                row.push(item.after("=").ok_or_else(|| item.expected("="))?);
            }
            return Ok(Some(vec![row]));
        }
        if !source.eat("values") && !source.eat("value") {
            return Ok(None);
        }
        let mut rows = Vec::new();
        while rows.is_empty() || source.eat(",") {
            source.eat("row");
            rows.push(source.group()?.items());
        }
        if source.is_empty() { Ok(Some(rows)) } else { Err(source.expected("a comma")) }
    }

    fn insert_listed(&mut self, insert: &Insert, rows: Vec<Vec<Cursor>>) -> Outcome {
        let places = insert.target.places(&insert.names, rows[0].len(), self.metadata.flavor)?;
        let kind = |at| places.get(at).map(|&at: &usize| insert.target.columns[at].rules.kind);
        // A subquery sees the table as it was before the statement.
        let mut cells = Vec::new();
        for row in rows {
            let row = row.into_iter().enumerate();
            let row = row.map(|(at, cell)| self.cell(cell, kind(at).unwrap_or_default()));
            cells.push(row.collect::<Outcome<Vec<Cell>>>()?);
        }
        let count = cells.len();
        let mut writer = self.writer_for(insert, places)?;
        let add = |builder: &mut Self| {
            cells.into_iter().try_for_each(|row| builder.add_row(&mut writer, row))
        };
        if count > 1 {
            self.atomically(add)?
        } else {
            add(self)?
        }
        self.close(writer, count, insert.verb != "INSERT");
        Ok(())
    }

    fn cell(&self, cell: Cursor, kind: DataType) -> Outcome<Cell> {
        if matches!(cell.rest, [word] if word.is("default")) {
            return Ok(Cell::Default);
        }
        // As text, a decimal keeps its last zeros.
        if kind.is_text()
            && let Some(digits) = cell.number().filter(|digits| digits.contains('.'))
        {
            return Ok(Cell::Given(digits.into()));
        }
        let has_stray_quote =
            |pair: &[Token]| pair[0].is_text() && !pair[1].spaced && pair[1].kind == Kind::Word;
        match self.evaluate(cell) {
            Ok(value) => Ok(Cell::Given(value)),
            Err(fault) if fault.is_over_budget() => Err(fault),
            Err(_) if cell.is_empty() || cell.rest.windows(2).any(has_stray_quote) => {
                Err(cell.expected("a value"))
            }
            Err(fault) => Ok(Cell::Unknown(fault.reason())),
        }
    }

    fn insert_selected(&mut self, insert: &Insert, source: Cursor) -> Outcome {
        let query = self.query_sql(&self.standard(source.unwrapped())?)?;
        self.execute(&format!("CREATE TABLE {STAGED} AS {query}"))?;
        let outcome = self.atomically(|builder| builder.insert_staged(insert));
        outcome.and(self.execute(&format!("DROP TABLE {STAGED}")))
    }

    fn insert_staged(&mut self, insert: &Insert) -> Outcome {
        let connection = self.connection;
        let all = format!("SELECT * FROM {STAGED}");
        let width = connection.prepare(&all)?.column_count();
        let places = insert.target.places(&insert.names, width, self.metadata.flavor)?;
        let mut writer = self.writer_for(insert, places)?;
        let mut staged = connection.prepare(&all)?;
        let mut rows = staged.query([])?;
        while let Some(row) = rows.next()? {
            let cells = (0..width).map(|at| row.get::<_, Value>(at).map(Cell::Given));
            self.add_row(&mut writer, cells.collect::<Result<_, _>>()?)?;
        }
        // Not knowing the count, MySQL sets aside one number, then two more, then four.
        let reserved = (writer.rows + 1).next_power_of_two() - 1;
        self.close(writer, reserved, insert.verb != "INSERT");
        Ok(())
    }

    fn writer_for(&mut self, insert: &Insert, places: Vec<usize>) -> Outcome<Writer<'a>> {
        let Insert { target, alias, ending, .. } = insert;
        let mut writer = self.writer(Rc::clone(target), places, insert.verb)?;
        if insert.verb == "REPLACE" {
            self.fire(&target.table, Event::Delete);
        }
        let Some(mut changes) = ending.after("update") else { return Ok(writer) };
        changes.eat("set");
        let new_row =
            ending.after("as").filter(|_| ending.at("as")).and_then(|mut it| it.name().ok());
        let tokens = with_excluded(changes.until(|here| here.at("returning")), new_row.as_deref());
        let mut changes = Cursor { rest: &tokens, ..changes };
        let assignments = changes.until(|here| here.at("where"));
        let assignments = self.assignments(target, alias, assignments)?;
        if assignments.is_empty() {
            return Ok(writer);
        }
        let mut parts = Vec::new();
        for (column, value) in assignments {
            let sql = match value {
                Assigned::Written(value) => self.expression_sql(value)?,
                Assigned::Translated(sql) => sql,
            };
            parts.push(format!("{} = {}", quoted(&column.name), column.converted(&sql)));
        }
        let mut action = format!("DO UPDATE SET {}", parts.join(", "));
        if changes.eat("where") {
            action += &format!(" WHERE {}", self.expression_sql(changes)?);
        }
        self.enforce_keys(&target.table, Event::Update)?;
        self.fire(&target.table, Event::Update);
        let prepare = |key: &str| {
            let table = format!("{} AS {}", quoted(&target.table.stored()), quoted(alias));
            let sql = format!("INSERT INTO {table} {} ON CONFLICT {key} {action}", target.values);
            self.connection.prepare_cached(&sql)
        };
        let key = ending.after("conflict").and_then(|mut key| key.names().ok());
        let by_key = key.and_then(|names| prepare(&format!("({})", quoted_list(&names))).ok());
        writer.upsert = Some(by_key.map_or_else(|| prepare(""), Ok)?);
        Ok(writer)
    }
}

/// MySQL writes `VALUES(column)`, or a name of its choice, for the row that was refused.
fn with_excluded<'a>(mut input: Cursor<'a>, new_row: Option<&str>) -> Vec<Token<'a>> {
    let word = |kind, text: &'static str| Token { kind, text: text.into(), spaced: true };
    let mut output = Vec::new();
    while let [token, after @ ..] = input.rest {
        let (column, rest) = match after {
            [open, name, close, rest @ ..]
                if token.is_any("values value") && open.is("(") && close.is(")") =>
            {
                (Some(name), rest)
            }
            [dot, name, rest @ ..] if dot.is(".") && new_row == Some(&token.value()) => {
                (Some(name), rest)
            }
            _ => (None, after),
        };
        match column.filter(|_| input.flavor != Flavor::Postgres) {
            Some(name) => {
                output.extend([word(Kind::Word, "excluded"), word(Kind::Mark, "."), name.clone()]);
                input.rest = rest;
            }
            None => {
                output.push(token.clone());
                input.rest = after;
            }
        }
    }
    output
}
