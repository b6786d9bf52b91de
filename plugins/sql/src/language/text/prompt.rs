//! The schema, the stored values and the question, as the start of a file of SQL or as a chat.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use namebound_entity::{ChatOptions, ChatPrompt, EntityId, Likeness, Reader, Request, ValueMatch};

use super::OPENING;
use crate::cells::codes;
use crate::language::keys::Key;
use crate::language::stored::StoredValues;
use crate::language::{Dialect, Expr, Tables};
use crate::schema;

const MOST_VALUES: usize = 8;
/// The bytes of the longest value or type that is worth its tokens.
const LONGEST_TEXT: usize = 80;
/// The characters that are shown of an earlier question, and of the last query.
const LONGEST_EARLIER: usize = 300;
const LONGEST_QUERY: usize = 4096;
const LONGEST_COMMENT: usize = 200;
const MOST_CODES: usize = 30;

/// Tables, each with some of its columns.
type Shown = BTreeMap<EntityId, BTreeSet<EntityId>>;

/// Whole lines, the last of them a comment.
pub(super) fn write(
    tables: &Tables,
    request: &Request,
    listed: &[EntityId],
    reader: Reader,
) -> String {
    let values = mentioned_values(tables, request, listed, reader);
    let text = context(tables, listed, Some(&values[..]), reader);
    let dialect = tables.dialect.title();
    let question = request.text().trim();
    text + &match reader {
        Reader::Pack => comment(&format!("{dialect}: {question}")),
        _ => {
            let task =
                comment(&format!("One {dialect} query on these tables answers the question."));
            format!("\n{task}{}", comment(&format!("Question: {question}")))
        }
    }
}

pub(super) fn chat(
    tables: &Tables,
    request: &Request,
    listed: &[EntityId],
    options: ChatOptions,
) -> ChatPrompt {
    let system = format!(
        "Answer the question with one {} query that uses only the given tables and columns. \
         Reply with the query alone, in a code block.",
        tables.dialect.title()
    );
    let mut user = if options.shows_values {
        let values = mentioned_values(tables, request, listed, Reader::Stock);
        // A model that is small enough to run here copies these into filters that nobody asked for.
        let categories =
            listed.iter().filter(|_| !options.prefills).filter_map(|&id| category(tables, id));
        context(tables, listed, Some(&values[..]), Reader::Stock)
            + &String::from_iter(categories.take(MOST_VALUES))
    } else {
        context(tables, listed, None, Reader::Stock)
    };
    user += &conversation(request);
    user += &format!("\nQuestion: {}", request.typed().trim());
    ChatPrompt::new(system, user.trim_start(), format!("```sql\n{OPENING}"))
}

/// The earlier questions and the last query, which holds all that still counts of the others.
fn conversation(request: &Request) -> String {
    let Some(last) = request.history().last() else { return String::new() };
    let start = |text: &str, length: usize| String::from_iter(text.trim().chars().take(length));
    let asked = request.history().iter().filter(|turn| !turn.request.trim().is_empty());
    let asked =
        asked.map(|turn| format!("\nEarlier question: {}", start(&turn.request, LONGEST_EARLIER)));
    format!(
        "{}\nLast query:\n```sql\n{}\n```\nIf the question follows up on that query, change the \
         query and keep the rest of it. If it is about something new, start afresh.\n",
        String::from_iter(asked),
        start(&last.code, LONGEST_QUERY),
    )
}

/// The stored values that the request mentions and that are worth showing, closest first.
fn mentioned_values<'a>(
    tables: &Tables,
    request: &'a Request,
    listed: &[EntityId],
    reader: Reader,
) -> Vec<&'a ValueMatch> {
    let mut values: Vec<_> = request.values().iter().collect();
    values.retain(|it| !listed.is_empty() && tables.is_column(it.entity));
    values.retain(|it| it.likeness != Likeness::Part && it.value.len() <= LONGEST_TEXT);
    // A stock model would copy a value that is only near to what was typed.
    values.retain(|it| {
        let typed = request.slice(it.words.clone()).unwrap_or_default();
        let spellings = || StoredValues::new(tables, request, it.entity).spellings(typed).texts;
        reader == Reader::Pack || spellings().contains(&it.value)
    });
    values.sort_by_key(|it| it.likeness);
    let mut seen = BTreeSet::new();
    values.retain(|&it| seen.insert((it.entity, &it.value)));
    values.truncate(MOST_VALUES);
    values
}

/// The tables, what is declared of them, and then where each value is stored. `values` is `None` if
/// the reader may see no stored value.
fn context(
    tables: &Tables,
    listed: &[EntityId],
    values: Option<&[&ValueMatch]>,
    reader: Reader,
) -> String {
    let shows_values = values.is_some();
    let values = values.unwrap_or_default();
    let metrics = Vec::from_iter(listed.iter().copied().filter(|&id| tables.is_metric(id)));
    let formulas = metrics.iter().filter_map(|&id| tables.definitions().metric(id).ok());
    let measured = formulas.flat_map(|metric| metric.value.parts().filter_map(Expr::column));
    let matched = values.iter().map(|it| it.entity);
    let shown = shown(tables, listed.iter().copied().chain(matched).chain(measured));
    let mut text: String = shown.keys().map(|&table| create(tables, &shown, table)).collect();
    // A pack reads only prompts like those that it was trained on.
    if reader != Reader::Pack {
        let ids = shown.iter().flat_map(|(table, columns)| [table].into_iter().chain(columns));
        text.extend(ids.chain(&metrics).filter_map(|&id| declared(tables, id, shows_values)));
    }
    for found in values {
        let value = tables.dialect.text(&found.value);
        text += &comment(&format!("{} holds {value}", column_name(tables, found.entity)));
    }
    text
}

/// What comments and a knowledge file say of an entity, if anything. Codes are stored values, and a
/// comment may quote some.
fn declared(tables: &Tables, id: EntityId, shows_values: bool) -> Option<String> {
    let entity = &tables[id];
    let property =
        |name: &str, lead: &str| entity.properties.get(name).map(|it| format!("{lead}{it}"));
    let about = entity
        .properties
        .get(schema::COMMENT)
        .map(|it| &it[..it.floor_char_boundary(LONGEST_COMMENT)]);
    let mut facts = Vec::from_iter(about.filter(|_| shows_values).map(String::from));
    let is_new = |alias: &&String| {
        let comment = entity.properties.get(schema::COMMENT).map(|it| it.to_lowercase());
        !alias.split(' ').all(|word| comment.as_ref().is_some_and(|it| it.contains(word)))
    };
    facts.extend(entity.aliases.iter().filter(is_new).map(|alias| format!("also called {alias}")));
    let codes = codes::of(entity).into_iter().filter(|_| shows_values).take(MOST_CODES);
    facts.extend(
        codes.map(|(code, words)| {
            format!("{} is {}", tables.dialect.text(&code), words.join(" or "))
        }),
    );
    facts.extend(property(schema::UNIT, "in "));
    facts.extend(property(schema::SQL, "computed as "));
    facts.extend(property(schema::FILTER, "use only the rows where "));
    let name = match () {
        () if tables.is_table(id) => table_name(tables, id),
        () if tables.is_metric(id) => {
            format!("The metric {} of {}", entity.name, table_name(tables, tables.owner(id)))
        }
        () => column_name(tables, id),
    };
    (!facts.is_empty()).then(|| comment(&format!("{name}: {}", facts.join("; "))))
}

/// All the values of a column that has few, since a question may call them by other words.
fn category(tables: &Tables, id: EntityId) -> Option<String> {
    if !tables.is_column(id) {
        return None;
    }
    let values = &tables[id].values;
    let bytes: usize = values.iter().map(String::len).sum();
    if !(1..=MOST_VALUES).contains(&values.len()) || bytes > LONGEST_TEXT {
        return None;
    }
    let values = Vec::from_iter(values.iter().map(|it| tables.dialect.text(it))).join(", ");
    Some(comment(&format!("{} is one of {values}", column_name(tables, id))))
}

/// The entities with their tables, and the tables and keys that join those.
fn shown(tables: &Tables, entities: impl Iterator<Item = EntityId>) -> Shown {
    let mut shown = Shown::new();
    for id in entities {
        if tables.is_column(id) {
            shown.entry(tables.owner(id)).or_default().insert(id);
        } else if tables.is_table(id) {
            shown.entry(id).or_default();
        }
    }
    for bridge in bridges(tables, shown.keys().copied().collect()) {
        shown.entry(bridge).or_default();
    }
    let keys: Vec<&Key> = shown.keys().flat_map(|&it| references(tables, &shown, it)).collect();
    for column in keys.iter().flat_map(|key| &key.pairs).flat_map(|&(from, to)| [from, to]) {
        shown.entry(tables.owner(column)).or_default().insert(column);
    }
    for (&table, columns) in &mut shown {
        columns.extend(tables.primary_key(table));
        if columns.is_empty() {
            columns.extend(tables.columns_of(table).first());
        }
    }
    shown
}

/// The tables on the shortest paths that join `wanted`, as far as they can be joined.
fn bridges(tables: &Tables, mut wanted: BTreeSet<EntityId>) -> BTreeSet<EntityId> {
    let mut joined = BTreeSet::new();
    while let Some(first) = wanted.pop_first() {
        joined.insert(first);
        while let Some(path) = path(tables, &joined, &wanted) {
            wanted.retain(|table| !path.contains(table));
            joined.extend(path);
        }
    }
    joined
}

/// The tables on a shortest path from any of `from` to any of `to`.
fn path(
    tables: &Tables,
    from: &BTreeSet<EntityId>,
    to: &BTreeSet<EntityId>,
) -> Option<Vec<EntityId>> {
    let mut before: BTreeMap<_, _> = from.iter().map(|&table| (table, None)).collect();
    let mut waiting: VecDeque<_> = from.iter().copied().collect();
    while let Some(table) = waiting.pop_front() {
        if to.contains(&table) {
            return Some(std::iter::successors(Some(table), |it| before[it]).collect());
        }
        for next in tables.keys().of(table).filter_map(|key| key.across(table)) {
            before.entry(next).or_insert_with(|| {
                waiting.push_back(next);
                Some(table)
            });
        }
    }
    None
}

/// The keys by which `table` refers to others that are shown.
fn references<'a>(tables: &'a Tables, shown: &Shown, table: EntityId) -> Vec<&'a Key> {
    tables.keys().of(table).filter(|key| key.from == table && shown.contains_key(&key.to)).collect()
}

fn create(tables: &Tables, shown: &Shown, table: EntityId) -> String {
    let name = |id: EntityId| tables.dialect.name(&tables[id].name);
    let column = |&id: &EntityId| {
        let declared = tables[id].properties.get(schema::DECLARED_TYPE);
        let declared = declared.filter(|it| (1..=LONGEST_TEXT).contains(&it.len()));
        let key = (tables.sole_primary_key(table) == Some(id)).then_some("PRIMARY KEY");
        let name = name(id);
        let parts = [Some(name.as_str()), declared.map(String::as_str), key];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    let keys = references(tables, shown, table).into_iter().map(|key| {
        let (from, to): (Vec<_>, Vec<_>) =
            key.pairs.iter().map(|it| (name(it.0), name(it.1))).unzip();
        let other = table_name(tables, key.to);
        format!("FOREIGN KEY ({}) REFERENCES {other} ({})", from.join(", "), to.join(", "))
    });
    let parts: Vec<_> = shown[&table].iter().map(column).chain(keys).collect();
    format!("CREATE TABLE {} ({});\n", table_name(tables, table), parts.join(", "))
}

fn column_name(tables: &Tables, column: EntityId) -> String {
    let table = table_name(tables, tables.owner(column));
    format!("{table}.{}", tables.dialect.name(&tables[column].name))
}

fn table_name(tables: &Tables, table: EntityId) -> String {
    let dialect = tables.dialect;
    match tables.schema_of(table) {
        Some(schema) if dialect != Dialect::Sqlite => {
            format!("{}.{}", dialect.name(schema), dialect.name(&tables[table].name))
        }
        _ => dialect.name(&tables.name_in_sqlite(table)),
    }
}

/// One line, whatever `text` holds.
fn comment(text: &str) -> String {
    format!("-- {}\n", text.replace(char::is_control, " "))
}
