//! Reads keys and checks.

use crate::sqlite::script::metadata::{Action, Named, Unique};
use crate::sqlite::script::{Builder, Cursor, Outcome, translate};

#[derive(Clone, Debug)]
pub(crate) enum Constraint {
    Primary(Vec<String>),
    Unique(Unique),
    Foreign(Foreign),
    /// Its condition in SQLite's dialect, and the column and labels if it only lists some.
    Check {
        sql: Option<String>,
        labels: Option<(String, Vec<String>)>,
    },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Foreign {
    pub columns: Vec<String>,
    pub target: Vec<String>,
    pub target_columns: Vec<String>,
    pub on_delete: Action,
    pub on_update: Action,
}

/// Whether an item of a table is a constraint or an index, rather than a column.
pub(crate) fn is_constraint(mut item: Cursor) -> bool {
    if item.at_one("constraint,primary,foreign,unique,check,exclude using,period for") {
        return true;
    }
    // `key varchar(9)` is a column, and `KEY by_name (name)` an index.
    let is_shape = item.rest.get(1).is_some_and(|kind| kind.is_any("geometry geography"));
    let may_be_index = item.at_any("key index fulltext spatial") && !is_shape;
    item.until(|here| here.at("(") || here.at_any("default check references as enum"));
    let first = item.group().ok().and_then(|list| list.rest.first());
    may_be_index && first.is_some_and(|first| first.is("(") || first.is_name() && !first.is("max"))
}

/// `None` for an index, or a constraint of a kind that changes nothing here.
pub(crate) fn read(mut input: Cursor, builder: &Builder) -> Outcome<Option<Named<Constraint>>> {
    let is_named = input.eat("constraint") && !input.at_any("primary foreign check unique");
    let mut name = if is_named { input.name()? } else { String::new() };
    let is_primary = input.eat("primary key");
    let is_foreign = input.eat("foreign key");
    let is_check = input.at("check");
    let is_unique = input.eat("unique");
    input.eat_all("key index clustered nonclustered");
    let mut head = input.until(|here| here.at("("));
    if is_unique && name.is_empty() && !head.at_any("using nulls") {
        name = head.name().unwrap_or_default();
    }
    let value = if input.is_empty() {
        // PostgreSQL's `USING INDEX` names one that is noted already.
        None
    } else if is_unique {
        Some(Constraint::Unique(unique(input, builder)?))
    } else if is_primary {
        Some(Constraint::Primary(input.names()?))
    } else if is_foreign {
        let columns = input.names()?;
        let mut target = input.after("references").ok_or_else(|| input.expected("REFERENCES"))?;
        Some(reference(columns, &mut target)?)
    } else {
        input.group().ok().filter(|_| is_check).map(|condition| check(condition, builder))
    };
    Ok(value.map(|value| Named { name, value }))
}

pub(crate) fn reference(columns: Vec<String>, input: &mut Cursor) -> Outcome<Constraint> {
    let target = input.path()?;
    let target_columns = if input.at("(") { input.names()? } else { Vec::new() };
    let action = |event| match input.after(event) {
        Some(action) if action.at("cascade") => Action::Cascade,
        Some(action) if action.at("set null") => Action::SetNull,
        Some(action) if action.at("set default") => Action::SetDefault,
        _ => Action::Restrict,
    };
    let on_delete = action("on delete");
    let on_update = action("on update");
    Ok(Constraint::Foreign(Foreign { columns, target, target_columns, on_delete, on_update }))
}

pub(crate) fn check(condition: Cursor, builder: &Builder) -> Constraint {
    let sql = (!builder.is_native()).then(|| builder.expression_sql(condition).ok());
    Constraint::Check { sql: sql.flatten(), labels: labels(condition) }
}

/// Reads `x IN ('a', 'b')`, which dumps also write with `= ANY (ARRAY[…])` or with `OR`.
fn labels(check: Cursor) -> Option<(String, Vec<String>)> {
    let tokens = translate::plain(check);
    let mut input = Cursor { rest: &tokens, ..check };
    let column = input.clone().name().ok()?;
    let mut labels = Vec::new();
    loop {
        input.name().ok().filter(|name| name.eq_ignore_ascii_case(&column))?;
        if input.eat("in") || input.eat("= any array") || input.eat("=") {
            labels.extend(texts_to_end(input.until(|here| here.at("or")))?);
        } else if !input.eat("is null") {
            return None;
        }
        if !input.eat("or") {
            let is_whole = input.is_empty() && !labels.is_empty();
            return is_whole.then_some((column, labels));
        }
    }
}

fn texts_to_end(list: Cursor) -> Option<Vec<String>> {
    let only = |mut item: Cursor| item.text().ok().filter(|_| item.is_empty());
    list.items().into_iter().map(only).collect()
}

/// Reads the list of a unique key or index, and any `WHERE` after it.
pub(crate) fn unique(mut input: Cursor, builder: &Builder) -> Outcome<Unique> {
    let mut parts = Vec::new();
    for mut item in input.group()?.items() {
        let part = item.until(|here| here.at_any("asc desc nulls"));
        // MySQL's `name(10)` and PostgreSQL's `name text_ops` are no expressions.
        let is_column = match part.rest {
            [name, next, size, ..] if next.is("(") => name.is_name() && size.is_number(),
            [name, class] => name.is_name() && class.is_name(),
            _ => false,
        };
        let part = if is_column { Cursor { rest: &part.rest[..1], ..part } } else { part };
        parts.push(builder.expression_sql(part).ok());
    }
    let filter = input.after("where").map(|mut rest| rest.until(|here| here.at_any("with on")));
    let filter = filter.map_or(Some(String::new()), |condition| {
        Some(format!(" WHERE {}", builder.expression_sql(condition).ok()?))
    });
    let parts: Option<Vec<String>> = parts.into_iter().collect();
    let sql = parts.zip(filter).map(|(parts, filter)| format!("({}){filter}", parts.join(", ")));
    Ok(Unique { sql: sql.filter(|_| input.after("nulls not").is_none()), is_native: false })
}
