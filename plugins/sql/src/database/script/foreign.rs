//! Rewrites DDL that SQLite rejects, keeping what a catalog needs: names, types and keys.
//!
//! Whatever other database systems' scripts need beyond that belongs here, as a new [`Step`].

use std::sync::LazyLock;

use regex::Regex;
use sqlparser::ast::{
    AlterTable, AlterTableOperation, ColumnDef, ColumnOption, CreateTable, DataType, Expr,
    ForeignKeyConstraint, Ident, ObjectName, ObjectType, Statement, TableConstraint,
};
use sqlparser::dialect::{Dialect, GenericDialect, MsSqlDialect, MySqlDialect, PostgreSqlDialect};
use sqlparser::parser::Parser;

use crate::database::{AddedKey, Key, quoted};
use crate::source::ForeignKey;

/// A chain of operators parses to a tree that is printed and dropped by recursion.
const LONGEST_BYTES: usize = 32 << 10;

/// A part of a statement's effect.
pub(super) enum Step {
    Execute(String),
    AddKey(AddedKey),
}

/// Whether DDL seems to have another system's counter for a key. SQLite would take that for a
/// part of the type, and leave the key of each new row NULL.
pub(super) fn may_count_rows(sql: &str) -> bool {
    static COUNTER: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?i)[\w"`\])]\s+((small|big)?serial|auto_increment|identity)\b"#;
        Regex::new(pattern).expect("the pattern is a valid constant")
    });
    COUNTER.is_match(sql)
}

/// The steps that stand for a statement, or `None` if it is not understood.
pub(super) fn rewrite(sql: &str) -> Option<Vec<Step>> {
    if sql.len() > LONGEST_BYTES {
        return None;
    }
    let dialects: [&dyn Dialect; 4] =
        [&GenericDialect, &PostgreSqlDialect {}, &MySqlDialect {}, &MsSqlDialect {}];
    let parsed = dialects.iter().find_map(|dialect| Parser::parse_sql(*dialect, sql).ok())?;
    match parsed.as_slice() {
        [Statement::CreateTable(table)] if table.query.is_none() => create_table(table),
        [Statement::AlterTable(change)] => alter_table(change),
        [Statement::CreateView(view)] => {
            let columns: Vec<_> = view.columns.iter().map(|it| quoted(&it.name.value)).collect();
            let list =
                if columns.is_empty() { "".into() } else { format!("({})", columns.join(", ")) };
            let name = quoted(last_name(&view.name)?);
            let drop = view.or_replace.then(|| format!("DROP VIEW IF EXISTS {name}"));
            let create = format!("CREATE VIEW {name} {list} AS {}", view.query);
            Some(drop.into_iter().chain([create]).map(Step::Execute).collect())
        }
        [
            Statement::Drop {
                object_type: kind @ (ObjectType::Table | ObjectType::View),
                names,
                ..
            },
        ] => {
            let drop = |name| Some(format!("DROP {kind} IF EXISTS {}", quoted(last_name(name)?)));
            names.iter().map(|name| drop(name).map(Step::Execute)).collect()
        }
        // An index changes no name and no value.
        [Statement::CreateIndex(_)] => Some(Vec::new()),
        _ => None,
    }
}

fn create_table(table: &CreateTable) -> Option<Vec<Step>> {
    let name = last_name(&table.name)?;
    let keys: Vec<Key> = (table.columns.iter().flat_map(column_keys))
        .chain(table.constraints.iter().filter_map(table_key))
        .collect();
    let mut parts: Vec<String> = table.columns.iter().map(column).collect();
    let mut steps = Vec::new();
    for key in keys {
        match key {
            Key::Primary(columns) => {
                let columns: Vec<String> = columns.iter().map(|name| quoted(name)).collect();
                parts.push(format!("PRIMARY KEY ({})", columns.join(", ")));
            }
            key @ Key::Foreign(_) => steps.push(add_key(name, key)),
        }
    }
    let guard = if table.if_not_exists { "IF NOT EXISTS " } else { "" };
    let create = format!("CREATE TABLE {guard}{} ({})", quoted(name), parts.join(", "));
    steps.insert(0, Step::Execute(create));
    Some(steps)
}

fn alter_table(change: &AlterTable) -> Option<Vec<Step>> {
    let name = last_name(&change.name)?;
    // This fails as the statement should if there is no such table.
    let mut steps = vec![Step::Execute(format!("SELECT 1 FROM {} LIMIT 0", quoted(name)))];
    for operation in &change.operations {
        match operation {
            AlterTableOperation::AddConstraint { constraint, .. } => {
                steps.extend(table_key(constraint).map(|key| add_key(name, key)));
            }
            AlterTableOperation::AddColumn { column_def, .. } => {
                let add = format!("ALTER TABLE {} ADD {}", quoted(name), column(column_def));
                steps.push(Step::Execute(add));
                steps.extend(column_keys(column_def).map(|key| add_key(name, key)));
            }
            AlterTableOperation::OwnerTo { .. } => {}
            _ => return None,
        }
    }
    Some(steps)
}

fn add_key(table: &str, key: Key) -> Step {
    Step::AddKey(AddedKey { table: table.into(), key })
}

/// A column's name, type and constant default. In quotes, any type name is valid.
fn column(definition: &ColumnDef) -> String {
    let declared = match &definition.data_type {
        _ if may_count_rows(&definition.to_string()) => "INTEGER".into(),
        DataType::Unspecified => String::new(),
        // SQLite looks for `INT` anywhere in a type, so it would find one in a label.
        DataType::Enum(..) | DataType::Set(_) => "TEXT".into(),
        other => quoted(&other.to_string()),
    };
    let default = definition.options.iter().find_map(|it| match &it.option {
        ColumnOption::Default(Expr::Value(constant)) => {
            let text = constant.value.to_string();
            let is_portable = text.starts_with('\'') || !text.contains('\'');
            is_portable.then(|| format!(" DEFAULT {text}"))
        }
        _ => None,
    });
    format!("{} {declared}{}", quoted(&definition.name.value), default.unwrap_or_default())
}

fn column_keys(definition: &ColumnDef) -> impl Iterator<Item = Key> {
    let own = || vec![definition.name.value.clone()];
    definition.options.iter().filter_map(move |it| match &it.option {
        ColumnOption::PrimaryKey(_) => Some(Key::Primary(own())),
        ColumnOption::ForeignKey(key) => foreign_key(own(), key),
        _ => None,
    })
}

fn table_key(constraint: &TableConstraint) -> Option<Key> {
    match constraint {
        TableConstraint::PrimaryKey(key) => {
            let columns = key.columns.iter().map(|it| match &it.column.expr {
                Expr::Identifier(name) => Some(name.value.clone()),
                _ => None,
            });
            columns.collect::<Option<_>>().map(Key::Primary)
        }
        TableConstraint::ForeignKey(key) => foreign_key(names(&key.columns), key),
        _ => None,
    }
}

fn foreign_key(columns: Vec<String>, key: &ForeignKeyConstraint) -> Option<Key> {
    let target_table = last_name(&key.foreign_table)?.into();
    let target_columns = names(&key.referred_columns);
    Some(Key::Foreign(ForeignKey { columns, target_schema: None, target_table, target_columns }))
}

fn names(identifiers: &[Ident]) -> Vec<String> {
    identifiers.iter().map(|identifier| identifier.value.clone()).collect()
}

/// A name without its schema.
fn last_name(name: &ObjectName) -> Option<&str> {
    Some(&name.0.last()?.as_ident()?.value)
}
