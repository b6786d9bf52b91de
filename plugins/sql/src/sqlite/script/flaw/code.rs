//! Finds what code would change. Procedures and other systems' triggers are never run.

use std::collections::HashSet;

use crate::lexer::{self, Token};
use crate::sqlite::script::metadata::{TableName, Trigger, key};
use crate::sqlite::script::split::Statements;
use crate::sqlite::script::{Builder, Cursor, Fault, Outcome, Statement};

/// What may stand between a verb and its table.
const FILLERS: &str = "into from table only ignore or replace rollback abort fail delayed \
    low_priority high_priority quick";
const VERBS: &str = "insert replace merge into copy update delete truncate";
/// How far an `UPDATE` or a `DELETE` in code is read, in tokens.
const FURTHEST: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Event {
    Insert,
    /// It fires triggers as an insert does, but no rules.
    Copy,
    Update,
    /// A trigger sets a column of a new row where that is NULL.
    Fill,
    Delete,
}

/// A change of one table's rows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Change {
    pub table: TableName,
    pub event: Event,
    /// Those that an update sets. If there are none, any may change.
    pub columns: Vec<String>,
}

impl Builder<'_> {
    /// The changes that these tokens spell out, of tables that exist.
    pub fn changes_in(&self, tokens: &[Token]) -> Vec<Change> {
        let mut changes = Vec::new();
        for (at, verb) in tokens.iter().enumerate().filter(|(_, token)| token.is_any(VERBS)) {
            let rest = &tokens[at + 1..tokens.len().min(at + FURTHEST)];
            let mut input = Cursor { rest, flavor: self.metadata.flavor };
            let mut input = input.until(|here| here.at(";"));
            let event = match key(&verb.text).as_str() {
                "copy" if input.after("to").is_some() => continue,
                "copy" => Event::Copy,
                "update" => Event::Update,
                "delete" | "truncate" => Event::Delete,
                _ => Event::Insert,
            };
            input.eat_all(FILLERS);
            let first = self.table_at(input);
            // A join before `SET`, or an alias in the table's place, leaves open which is changed.
            let named = match event {
                Event::Update if first.is_some() => input.clone().until(|here| here.at("set")),
                Event::Update if input.after("set").is_none() || input.at("set") => continue,
                Event::Delete if first.is_some() => {
                    input.clone().until(|it| it.at_any("where from using"))
                }
                Event::Delete if input.at_any("on cascade restrict set no") => continue,
                Event::Update | Event::Delete => input.clone().until(|here| here.at("where")),
                _ => Cursor { rest: &[], ..input },
            };
            let others =
                (1..named.rest.len()).filter(|&at| named.rest[at - 1].is_any("from join ,"));
            let others =
                others.filter_map(|at| self.table_at(Cursor { rest: &named.rest[at..], ..named }));
            let columns = if event == Event::Update { assigned_columns(input) } else { Vec::new() };
            for table in first.into_iter().chain(others) {
                let change = Change { table, event, columns: columns.clone() };
                changes.extend((changes.last() != Some(&change)).then_some(change));
            }
        }
        changes
    }

    fn table_at(&self, mut input: Cursor) -> Option<TableName> {
        let table = self.holder(self.known_name(&input.path().ok()?));
        self.is_known(&table).then_some(table)
    }

    /// All that `code` and the routines that it calls may change. A trigger's has its `own` table.
    pub fn effects(&self, code: &str, own: Option<&TableName>) -> Vec<Change> {
        let flavor = self.metadata.flavor;
        let mut changes = Vec::new();
        let mut called = HashSet::new();
        let mut pending = vec![code.to_owned()];
        while let Some(code) = pending.pop() {
            let tokens: Vec<Token> = lexer::tokens(&code, flavor).collect();
            changes.extend(self.changes_in(&tokens));
            changes.extend(own.iter().flat_map(|own| own_changes(&tokens, own)));
            let is_dynamic =
                tokens.iter().any(|it| it.is_any("execute exec prepare sp_executesql"));
            for (at, token) in tokens.iter().enumerate() {
                let is_body = at > 0 && tokens[at - 1].is_any("as do");
                if token.is_text() && (is_body || is_dynamic) {
                    let text = token.value();
                    let inner: Vec<Token> = lexer::tokens(&text, flavor).collect();
                    // Its table's name is put in as it runs.
                    if is_dynamic
                        && starts_a_change(&text, &inner)
                        && self.changes_in(&inner).is_empty()
                    {
                        return self.everything();
                    }
                    pending.push(text);
                } else if token.is_name()
                    && let Some(routine) = self.metadata.routines.get(&key(&token.value()))
                    && called.insert(key(&token.value()))
                {
                    pending.push(routine.clone());
                }
            }
        }
        changes
    }

    /// A change of every table.
    pub fn everything(&self) -> Vec<Change> {
        let tables = self.metadata.tables.values().filter(|notes| notes.view.is_none());
        let change = |table| Change { table, event: Event::Insert, columns: Vec::new() };
        tables.map(|notes| change(notes.name.clone())).collect()
    }

    /// Notes a function, a procedure, a trigger or a rule. `input` starts at its name.
    pub fn define_code(&mut self, statement: Statement, mut input: Cursor) -> Outcome {
        input.eat("if not exists");
        input.eat("if exists");
        let name = key(&input.path()?.pop().unwrap_or_default());
        let is_rule = statement.object == "rule";
        if !is_rule && statement.object != "trigger" {
            if statement.starts_with("drop") {
                self.metadata.routines.remove(&name);
            } else {
                self.metadata
                    .routines
                    .entry(name)
                    .or_default()
                    .push_str(&format!("{};", statement.text));
            }
            return Ok(());
        }
        let table = input.after(if is_rule { "to" } else { "on" }).and_then(|it| self.table_at(it));
        let dropped_from = self.metadata.tables.values_mut();
        for notes in dropped_from.filter(|notes| table.as_ref().is_none_or(|it| *it == notes.name))
        {
            notes.triggers.retain(|trigger| trigger.name != name);
        }
        let Some(table) = table.filter(|_| !statement.starts_with("drop")) else { return Ok(()) };
        let ends = if is_rule { "to" } else { "as begin execute each declare referencing" };
        let header = input.until(|here| here.at_any(ends));
        let events = [
            ("insert", Event::Insert),
            (if is_rule { "copy" } else { "insert" }, Event::Copy),
            ("update", Event::Update),
            ("delete", Event::Delete),
        ];
        let events = events.into_iter().filter(|(word, _)| header.after(word).is_some());
        let trigger = Trigger {
            name,
            events: events.map(|(_, event)| event).collect(),
            is_before: header.after("before").is_some(),
            is_instead: header.after("instead").or(input.after("do instead")).is_some(),
            is_enabled: true,
            code: lexer::joined(input.rest),
        };
        self.metadata.notes(&table).triggers.push(trigger);
        Ok(())
    }

    /// What each trigger of the table would change at this event, with the trigger's name.
    pub fn triggered(&self, table: &TableName, event: Event) -> Vec<(String, Vec<Change>)> {
        let triggers =
            self.metadata.tables.get(&table.key()).into_iter().flat_map(|it| &it.triggers);
        let fires = |it: &&Trigger| it.is_enabled && it.events.contains(&event);
        let changes = |trigger: &Trigger| {
            let mut changes = self.effects(&trigger.code, trigger.is_before.then_some(table));
            let whole = Change { table: table.clone(), event, columns: Vec::new() };
            changes.extend(trigger.is_instead.then_some(whole));
            (trigger.name.clone(), changes)
        };
        triggers.filter(fires).filter(|_| self.settings.fires_triggers).map(changes).collect()
    }

    /// Passes over a statement that runs code, unless that would change a table.
    pub fn skip_code(&mut self, statement: Statement) -> Outcome {
        self.forget_variables(statement.text);
        let creates = |code: &str| {
            let tokens: Vec<Token> = lexer::tokens(code, self.metadata.flavor).collect();
            tokens
                .windows(2)
                .any(|it| it[0].is_any("create alter") && it[1].is_any("table view type"))
        };
        let mut texts = lexer::tokens(statement.text, self.metadata.flavor).filter(Token::is_text);
        let may_create =
            !statement.starts_with_any("select,set") && texts.any(|it| creates(&it.value()));
        if may_create || !self.effects(statement.text, None).is_empty() {
            return Err(Fault::Other("its code is not run; write it as plain statements".into()));
        }
        Ok(())
    }

    /// Runs the `code` of PostgreSQL's `DO` or of Oracle's `BEGIN`, if it is only plain statements.
    pub fn run_block(&mut self, statement: Statement, code: &str) -> Outcome {
        let words = lexer::tokens(code, self.metadata.flavor).skip_while(|word| word.is("begin"));
        let mut body: Vec<Token> = words.take_while(|word| !word.is("exception")).collect();
        while body.pop_if(|last| last.is_any("end ;")).is_some() {}
        let body = lexer::joined(&body);
        let statements: Vec<_> = Statements::new(&body, self.metadata.flavor).collect();
        let is_plain = |it: &Statement| {
            !it.object.is_empty() || it.starts_with_any("insert,update,delete,commit")
        };
        if !statements.iter().all(is_plain) {
            return self.skip_code(statement);
        }
        statements.into_iter().try_for_each(|statement| self.apply(statement))
    }
}

fn starts_a_change(text: &str, tokens: &[Token]) -> bool {
    match tokens {
        [verb] => verb.is_any("update truncate") && text.ends_with(' '),
        [verb, next, rest @ ..] => {
            verb.is_any(VERBS)
                && (next.is_any("into from table %") || rest.iter().any(|it| it.is("set")))
        }
        [] => false,
    }
}

/// The columns in the `SET` list of an update, or none if they cannot be told.
fn assigned_columns(update: Cursor) -> Vec<String> {
    let Some(mut list) = update.after("set") else { return Vec::new() };
    let items = list.until(|here| here.at_any("where from")).items();
    let names = items.into_iter().map(|mut item| item.path().ok()?.pop());
    names.collect::<Option<_>>().unwrap_or_default()
}

/// What a trigger that runs before a row is stored does to that row.
fn own_changes(tokens: &[Token], own: &TableName) -> Vec<Change> {
    let is_test = |it: &&[Token]| it[0].is("new") && it[3].is("is") && it[4].is("null");
    let tested: Vec<&Token> = tokens.windows(5).filter(is_test).map(|test| &test[2]).collect();
    let mut changes = Vec::new();
    for at in 0..tokens.len() {
        let before = tokens[..at].iter().rev().find(|token| !token.is(":"));
        let follows = |words| before.is_some_and(|token| token.is_any(words));
        let columns = match &tokens[at..] {
            [verb, null, ..] if verb.is("return") && null.is("null") => Vec::new(),
            [new, dot, column, next, ..] if new.is("new") && dot.is(".") => {
                let is_set = next.is("=") && follows("set , ; begin then else loop");
                if !is_set && !next.is(":") && !follows("into") {
                    continue;
                }
                vec![column.value()]
            }
            // These come with PostgreSQL, and set the column that they are given first.
            [name, _, column, ..] if name.is_any("tsvector_update_trigger moddatetime") => {
                vec![column.value()]
            }
            _ => continue,
        };
        let fills =
            columns.iter().any(|name| tested.iter().any(|it| key(&it.value()) == key(name)));
        let event = if fills { Event::Fill } else { Event::Update };
        changes.push(Change { table: own.clone(), event, columns });
    }
    changes
}
