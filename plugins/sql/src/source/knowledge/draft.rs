//! Writes the knowledge file that says what a catalog already holds, for a user to add to.

use std::collections::BTreeMap;

use namebound_entity::{Catalog, Entity, EntityId};

use crate::cells::{codes, truth};
use crate::schema;
use crate::source::comment;

const PREAMBLE: &str = r#"# What Namebound should know about this database. Pass this file with --knowledge.
# Every key is optional, and a line that starts with # is only an example.
#
# A table may have:
#   description = "One row for each order"
#   synonyms = ["sale", "purchase"]
#   primary_key = ["id"]
#   filter = "deleted_at IS NULL"    # applied unless a query tests deleted_at itself
#
# A column may have a description and synonyms too, and:
#   codes = { S = "shipped", X = ["cancelled", "void"] }
#   unit = "cents"
#   references = "customers.id"
"#;
/// The longest text that looks like a code.
const LONGEST_CODE: usize = 3;

/// A knowledge file with the comments, codes, units and keys of a SQL catalog, and examples of
/// the rest. It loads as it stands.
///
/// The catalog must be whole, and not an [outline](Catalog::is_outline).
pub fn draft_knowledge(catalog: &Catalog) -> String {
    let mut members = BTreeMap::<EntityId, Vec<&Entity>>::new();
    for entity in &catalog.entities {
        if let Some(table) = entity.parent.filter(|_| entity.kind == schema::COLUMN) {
            members.entry(table).or_default().push(entity);
        }
    }
    let mut draft = Draft { catalog, text: PREAMBLE.into() };
    members.iter().for_each(|(&table, columns)| draft.table(table, columns));
    let metrics = catalog.entities.iter().filter(|entity| entity.kind == schema::METRIC);
    metrics.for_each(|metric| draft.metric(metric));
    draft.example_metric();
    draft.text
}

struct Draft<'a> {
    catalog: &'a Catalog,
    text: String,
}

impl Draft<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
    }

    fn table(&mut self, id: EntityId, columns: &[&Entity]) {
        let table = &self.catalog.entities[id];
        let section = format!("tables.{}", key(&self.table_name(id)));
        self.line(format!("\n[{section}]"));
        self.words(table);
        self.property(table, schema::FILTER);
        // A view takes its keys from its tables.
        let has_keys = !table.has_tag(schema::VIEW);
        if has_keys {
            if !columns.iter().any(|column| column.has_tag(schema::PRIMARY_KEY)) {
                self.line("# primary_key = []");
            }
            self.composite_keys(columns);
        }
        for column in columns {
            self.line(format!("\n[{section}.columns.{}]", key(&column.name)));
            self.words(column);
            self.codes(column);
            self.property(column, schema::UNIT);
            if let [link] = &column.links[..]
                && has_keys
                && link.group.is_none()
            {
                let mark = if link.kind == schema::FOREIGN_KEY { "" } else { "# " };
                self.line(format!("{mark}references = {}", self.target(link.target)));
            }
        }
    }

    /// An entity's description, and the synonyms that do not follow from it.
    fn words(&mut self, entity: &Entity) {
        let comment = entity.properties.get(schema::COMMENT);
        self.line(match comment {
            Some(text) => format!("description = {}", quoted(&text.replace(char::is_control, " "))),
            None => "# description = \"\"".into(),
        });
        let implied = comment.and_then(|text| comment::name(text, &codes::of(entity)));
        let synonyms = entity.aliases.iter().filter(|alias| Some(*alias) != implied.as_ref());
        let synonyms = Vec::from_iter(synonyms.map(|alias| quoted(alias)));
        if !synonyms.is_empty() {
            self.line(format!("synonyms = [{}]", synonyms.join(", ")));
        }
    }

    fn property(&mut self, entity: &Entity, name: &str) {
        if let Some(value) = entity.properties.get(name) {
            self.line(format!("{name} = {}", quoted(value)));
        }
    }

    /// The codes whose meanings are known, or else the values that seem to be codes.
    fn codes(&mut self, column: &Entity) {
        let entry = |(code, meanings): (&String, &Vec<String>)| match &Vec::from_iter(
            meanings.iter().map(|it| quoted(it)),
        )[..]
        {
            [only] => format!("{} = {only}", key(code)),
            several => format!("{} = [{}]", key(code), several.join(", ")),
        };
        let known = Vec::from_iter(codes::of(column).iter().map(entry));
        if !known.is_empty() {
            self.line(format!("codes = {{ {} }}", known.join(", ")));
        } else if seems_coded(column) {
            let blanks = column.values.iter().map(|value| format!("{} = \"\"", key(value)));
            self.line(format!("# codes = {{ {} }}", Vec::from_iter(blanks).join(", ")));
        }
    }

    fn composite_keys(&mut self, columns: &[&Entity]) {
        let mut keys = BTreeMap::<_, [Vec<String>; 2]>::new();
        for column in columns {
            for link in column.links.iter().filter(|link| link.kind == schema::FOREIGN_KEY) {
                let Some(group) = &link.group else { continue };
                let [own, targets] = keys.entry(group).or_default();
                own.push(quoted(&column.name));
                targets.push(self.target(link.target));
            }
        }
        let keys = keys.values().map(|[own, targets]| {
            format!(
                "  {{ columns = [{}], references = [{}] }},\n",
                own.join(", "),
                targets.join(", ")
            )
        });
        let keys = String::from_iter(keys);
        if !keys.is_empty() {
            self.line(format!("foreign_keys = [\n{keys}]"));
        }
    }

    fn metric(&mut self, metric: &Entity) {
        let Some(table) = metric.parent else { return };
        self.line(format!("\n[metrics.{}]", key(&metric.name)));
        self.line(format!("table = {}", quoted(&self.table_name(table))));
        for name in [schema::SQL, schema::FILTER, schema::UNIT] {
            self.property(metric, name);
        }
        self.words(metric);
    }

    fn example_metric(&mut self) {
        let amount = self.catalog.entities.iter().rev().find(|column| {
            column.kind == schema::COLUMN
                && column.has_tag(schema::NUMBER)
                && !is_key(column)
                && !column.has_tag(schema::CODED)
                && is_bare(&column.name)
        });
        let table = amount.and_then(|column| column.parent).unwrap_or_default();
        let sql = amount.map_or("COUNT(*)".into(), |column| format!("SUM({})", column.name));
        self.line("\n# A metric names an aggregate. It may have a filter, a unit, a description and synonyms.");
        self.line("# [metrics.my_total]");
        self.line(format!("# table = {}", quoted(&self.table_name(table))));
        self.line(format!("# sql = {}", quoted(&sql)));
    }

    fn table_name(&self, id: EntityId) -> String {
        let Some(table) = self.catalog.entities.get(id) else { return String::new() };
        schema::full_name(table.properties.get(schema::SCHEMA).map(String::as_str), &table.name)
    }

    fn target(&self, id: EntityId) -> String {
        let column = &self.catalog.entities[id];
        quoted(&format!("{}.{}", self.table_name(column.parent.unwrap_or(id)), column.name))
    }
}

fn is_key(column: &Entity) -> bool {
    column.has_tag(schema::PRIMARY_KEY) || !column.links.is_empty()
}

/// Whether a column has a few short texts, or is named as a category and has a few numbers.
fn seems_coded(column: &Entity) -> bool {
    const CATEGORIES: &str =
        "cat category cd class code kind level st stat state status sts typ type";
    let words = namebound_entity::name_words(&column.name);
    let is_category = words.iter().any(|word| namebound_english::is_in(CATEGORIES, word));
    column.values.len() > 1
        && column.values.iter().all(|value| value.chars().count() <= LONGEST_CODE)
        && (is_category
            || column.has_tag(schema::TEXT)
                && column.values.iter().all(|it| !it.contains(char::is_lowercase)))
        && !is_key(column)
        && !truth::is_yes_no(column)
}

fn is_bare(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}

fn key(name: &str) -> String {
    if is_bare(name) { name.into() } else { quoted(name) }
}

/// A TOML string on one line, which is safe in a comment too.
fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if character.is_control() => format!("\\u{:04X}", u32::from(character)),
        _ => character.into(),
    });
    format!("\"{}\"", String::from_iter(escaped))
}
