//! Fits a query to the database that a script built, or refuses it where that differs from the server's.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use namebound_entity::{Error, ErrorKind, Result};
use rusqlite::Connection;
use rusqlite::hooks::{AuthAction, AuthContext};

use crate::lexer::{self, Flavor, Kind, Token, quoted_list};
use crate::sqlite::guard;
use crate::sqlite::script::function::{self, AVERAGE, SUM};
use crate::sqlite::script::metadata::{Metadata, Rules, key};
use crate::sqlite::script::value::DataType;
use crate::sqlite::script::value::collation::{self, Alphabet, Strength};
use crate::sqlite::script::{Cursor, translate};

const REMEDY: &str = "load the script into its server, and ask that";

/// What preparing a query tells of it.
struct QueryShape {
    /// Tables and their columns, in lower case. A table whose rows are only counted has `""`.
    reads: BTreeSet<(String, String)>,
    columns: Vec<String>,
}

impl Metadata {
    /// The SQL to prepare in place of `sql`.
    pub fn runnable(&self, connection: &mut Connection, sql: &str) -> Result<String> {
        if self.tables.is_empty() {
            return Ok(sql.into());
        }
        let tokens: Vec<_> = lexer::tokens(sql, Flavor::Sqlite).collect();
        let renamed = translate::with_stored_names(&tokens, self);
        let sql = renamed.as_deref().map_or_else(|| sql.into(), lexer::joined);
        if !self.has_flaws && self.flavor == Flavor::Sqlite {
            return Ok(sql);
        }
        // A query that cannot be prepared fails with SQLite's own reason when it is run.
        let Some(shape) = shape(connection, &sql) else { return Ok(sql) };
        let refusal = |cause| Error::new(ErrorKind::Refused, format!("{cause}; {REMEDY}"));
        let mut columns = HashMap::new();
        let mut reads_view = false;
        for (table, name) in &shape.reads {
            let Some(notes) = self.tables.get(table) else { continue };
            let column = notes.columns.get(name);
            let table = notes.name.stored();
            if let Some(cause) = &notes.flaw {
                return Err(refusal(format!("the rows of {table:?} are not known, as {cause}")));
            } else if let Some(cause) = column.and_then(|column| column.flaw.as_ref()) {
                let column = format!("{table}.{name}");
                return Err(refusal(format!("the values of {column:?} are not known, as {cause}")));
            }
            reads_view |= notes.may_give_intervals;
            columns.extend(column.map(|column| (name.as_str(), &column.rules)));
        }
        let mut tokens = renamed.unwrap_or(tokens);
        while tokens.pop_if(|last| last.is(";")).is_some() {}
        let adapted = self.adapted(&tokens, &columns, reads_view);
        Ok(match adapted.map_err(|cause| Error::new(ErrorKind::Refused, cause))? {
            Some(query) => {
                let names = quoted_list(&shape.columns);
                format!(
                    "WITH namebound_result({names}) AS ({query}) SELECT * FROM namebound_result"
                )
            }
            None => sql,
        })
    }

    /// A query with the server's rules where no column's collation gives them, or `None` if it
    /// needs none. `columns` are those that it reads, by name.
    pub(in crate::sqlite::script) fn adapted(
        &self,
        tokens: &[Token],
        columns: &HashMap<&str, &Rules>,
        may_have_intervals: bool,
    ) -> std::result::Result<Option<String>, String> {
        let has_intervals = columns.values().any(|rules| rules.kind == DataType::Interval)
            || may_have_intervals && !tokens.iter().any(|token| token.is("over"));
        let is_mysql = self.flavor == Flavor::MySql;
        let mut output = tokens.to_vec();
        let mut append = |at: usize, text: &str| output[at].text.to_mut().push_str(text);
        let mut replacements = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            let after = Cursor { rest: &tokens[at + 1..], flavor: Flavor::Sqlite };
            if has_intervals && token.is_any("sum avg") && after.at("(") {
                replacements.push((at, if token.is("sum") { SUM } else { AVERAGE }.to_owned()));
                let end = at + after.clone().step().len();
                if !tokens.get(end + 1).is_some_and(|next| next.is_any("filter over")) {
                    append(end, &format!(" COLLATE {}", collation::TIME));
                }
            }
            let name = key(&token.value());
            let is_column = token.is_name() && !after.at_any(". (");
            let Some(rules) = columns.get(name.as_str()).filter(|_| is_column) else { continue };
            let start = if at >= 2 && tokens[at - 1].is(".") { at - 2 } else { at };
            let before = |steps: usize, words: &str| {
                start.checked_sub(steps).is_some_and(|at| tokens[at].is_any(words))
            };
            let is_extreme = before(1, "(") && before(2, "min max") && after.at(")");
            let is_compared = after.at_any("< > between") && !after.at("< >")
                || after.at("not between")
                || before(1, "< >")
                || before(1, "=") && before(2, "< >");
            let is_windowed = after.at(") over") || after.at(") filter");
            let text = rules.collation.unwrap_or_default();
            let order = (rules.kind == DataType::Interval).then_some(collation::TIME);
            match rules.order.as_deref().or(order) {
                // MySQL sorts an enum by its labels' places, but compares it as text.
                Some(_) if is_mysql && (is_extreme || is_compared) => {
                    append(at, &format!(" COLLATE {}", text.name()));
                }
                Some(order) if is_extreme && !is_windowed => {
                    append(at + 1, &format!(" COLLATE {order}"))
                }
                _ => {}
            }
            if rules.has_unknown_letters {
                let has = |words, tokens: &[Token]| tokens.iter().any(|it| it.is_any(words));
                let is_sorted = is_extreme
                    || is_compared
                    || has("order", &tokens[..at])
                    || after.at("as") && has("order", tokens);
                let is_shown = before(1, "select ,")
                    && after.at_any(", from as")
                    && !has("from", &tokens[..at])
                    && !has("distinct union intersect except", tokens);
                let is_counted = before(2, "count") && after.at(")") || after.at("is");
                if is_sorted || text.strength == Strength::Letters && !is_shown && !is_counted {
                    return Err(format!(
                        "{name:?} is compared by the rules of a language, which are not known"
                    ));
                }
            }
            if rules.kind == DataType::Interval && (is_used_as_number(after) || before(1, "+ - /"))
            {
                return Err(format!(
                    "{name:?} holds intervals, and the query uses it as a number with no unit"
                ));
            }
            let length = usize::from(after.at("not")) + 1;
            // Swedish letters are folded to marks, which a pattern would take for its own.
            if text.strength == Strength::Letters
                && let [test, pattern, rest @ ..] = &after.rest[length - 1..]
                && test.is_any("like glob")
                && pattern.is_text()
                && (text.alphabet != Alphabet::Swedish || pattern.text.is_ascii())
                && !rest.first().is_some_and(|next| next.is("|"))
            {
                let folded = |tokens| function::folded(&lexer::joined(tokens), text);
                replacements.extend((start..at).map(|at| (at, String::new())));
                replacements.push((at, format!(" {}", folded(&tokens[start..=at]))));
                replacements.push((at + 1 + length, folded(&after.rest[length..=length])));
            }
        }
        replacements.into_iter().for_each(|(at, text)| output[at].text = text.into());
        let is_changed = output.iter().zip(tokens).any(|(new, old)| new.text != old.text);
        Ok(is_changed.then(|| lexer::joined(&output)))
    }
}

/// Whether arithmetic, or a comparison with a number, follows a column.
fn is_used_as_number(mut after: Cursor) -> bool {
    after.eat_all(")");
    if after.at_any("+ - * / %") || after.at("as real") || after.at("as integer") {
        return true;
    }
    let is_compared = after.at_any("< > = ! not between");
    after.eat_all("< > = ! not between");
    is_compared && after.rest.first().is_some_and(|it| it.kind == Kind::Word && it.is_number())
}

fn shape(connection: &mut Connection, sql: &str) -> Option<QueryShape> {
    let reads = Arc::new(Mutex::new(BTreeSet::new()));
    let noted = Arc::clone(&reads);
    let note = move |context: AuthContext| {
        if let AuthAction::Read { table_name, column_name } = context.action {
            let mut noted = noted.lock().unwrap_or_else(PoisonError::into_inner);
            noted.insert((key(table_name), key(column_name)));
        }
        guard::read_only(context)
    };
    connection.authorizer(Some(note)).ok()?;
    let columns = connection.prepare(sql).map(|it| it.column_names().map(String::from).collect());
    connection.authorizer(None::<guard::Rule>).ok()?;
    let reads = std::mem::take(&mut *reads.lock().unwrap_or_else(PoisonError::into_inner));
    Some(QueryShape { reads, columns: columns.ok()? })
}
