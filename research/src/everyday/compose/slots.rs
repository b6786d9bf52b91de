//! Fills a slot such as `{owner.kind.value}`: roles, then something about the last of them.

use super::{Binding, Composition, FROM, Filling, NO_CONDITION, Place, TableUse};
use crate::everyday::domain::Content;
use crate::everyday::english::plural;
use crate::everyday::lexicon::Phrasing;
use crate::everyday::rows::Pool;

const COLUMN_ROLES: [&str; 9] = ["col", "num", "year", "kind", "text", "flag", "date", "gap", "fk"];
const TABLE_ROLES: [&str; 3] = ["owner", "link", "self"];

/// `num2` is a second `num`.
pub(super) fn class(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit())
}

impl<'a> Composition<'a> {
    pub(super) fn slot(&mut self, name: &'a str, place: Place) -> Option<Filling> {
        if name.starts_with(|c: char| c.is_ascii_digit()) {
            return self.once(name, place, |composition| composition.whole_number(name));
        }
        let (head, rest) = name.split_once('.').unwrap_or((name, ""));
        let facet = rest.parse().unwrap_or(0);
        match self.bound(head, place) {
            Some(Binding::Column(column)) => self.about_column(name, rest, place, column),
            Some(Binding::TableUse(source)) => self.slot(rest, Place { source, ..place }),
            Some(Binding::Filling(filling)) => Some(filling.facet(facet)),
            None if COLUMN_ROLES.contains(&class(head)) => self.cast_column(name, head, place),
            None if TABLE_ROLES.contains(&class(head)) => self.cast_table(name, head, place),
            None => match self.composer.phrases.groups.get(class(head)) {
                // A group with no SQL is mere wording, which may differ each time.
                Some(parts) if parts[0].sql.is_empty() => self.group(parts, place),
                Some(parts) => {
                    let group = |composition: &mut Self| composition.group(parts, place);
                    Some(self.once(head, place, group)?.facet(facet))
                }
                None => self.about_table(name, place),
            },
        }
    }

    fn bound(&self, name: &str, place: Place) -> Option<Binding> {
        let found = self.bound.iter().find(|(own, role, _)| *role == name && *own == place);
        found.map(|(_, _, bound)| bound.clone())
    }

    /// Makes a choice in the question, and repeats it from then on.
    pub(super) fn once(
        &mut self,
        name: &'a str,
        place: Place,
        choose: impl FnOnce(&mut Self) -> Option<Filling>,
    ) -> Option<Filling> {
        if let Some(Binding::Filling(filling)) = self.bound(name, place) {
            return Some(filling);
        }
        let filling = self.is_asking.then(|| choose(self))??;
        self.bound.push((place, name, Binding::Filling(filling.clone())));
        Some(filling)
    }

    fn cast_column(&mut self, name: &'a str, role: &'a str, place: Place) -> Option<Filling> {
        let source = place.source;
        let fitting: Vec<usize> = (0..self.table(source).columns.len())
            .filter(|&at| self.fits(class(role), source, at) && !self.taken.contains(&(source, at)))
            .collect();
        self.is_asking.then_some(())?;
        self.random.shuffled(fitting).into_iter().find_map(|column| {
            self.attempt(|composition| {
                composition.taken.push((source, column));
                composition.bound.push((place, role, Binding::Column(column)));
                composition.slot(name, place)
            })
        })
    }

    pub(super) fn fits(&self, class: &str, source: usize, at: usize) -> bool {
        let column = &self.table(source).columns[at];
        let glossary = self.glossary(source);
        let has = |mark| glossary.columns[at].contains_key(mark);
        match (class, &column.content) {
            ("fk", content) => matches!(content, Content::Link(_)),
            (_, Content::Key | Content::Link(_)) => false,
            ("flag", content) => *content == Content::Flag,
            (_, Content::Flag) => false,
            ("text", _) => column.is_text(),
            _ if glossary.label.contains(&at) => false,
            ("col", _) => true,
            ("gap", _) => column.is_optional,
            ("date", _) => column.is_date(),
            ("num", Content::Number { .. }) => !has("ordinal"),
            ("year", Content::Number { .. }) => has("annual"),
            ("kind", Content::Listed(_) | Content::Pooled(Pool::City | Pool::Country)) => true,
            ("kind", Content::Pooled(Pool::Person | Pool::Company)) => true,
            _ => false,
        }
    }

    /// An `owner` goes by its table's name, a `link` by its key's, and `self` is the same table.
    fn cast_table(&mut self, name: &'a str, role: &'a str, place: Place) -> Option<Filling> {
        (self.is_asking && place.source == 0).then_some(())?;
        let table = self.table(0);
        let glossary = self.glossary(0);
        let domain = self.composer.domain;
        let own = self.sources[0].table;
        let is_link = |&at: &usize| {
            domain.target(&table.columns[at]).is_some_and(|target| match class(role) {
                "self" => target == own,
                _ => target != own && !glossary.columns[at].contains_key("plain"),
            })
        };
        let mut paths = match class(role) {
            "owner" => glossary.owners.clone(),
            _ => (0..table.columns.len()).filter(is_link).map(|at| vec![at]).collect(),
        };
        paths.retain(|path| !self.taken.contains(&(0, path[0])));
        self.random.shuffled(paths).into_iter().find_map(|path| {
            self.attempt(|composition| {
                composition.taken.push((0, path[0]));
                let mut source = 0;
                for column in path {
                    let table = domain.target(&composition.table(source).columns[column])?;
                    // An earlier turn of a conversation may have taken the same path.
                    let used = TableUse { table, via: Some((source, column)) };
                    if !composition.sources.contains(&used) {
                        composition.sources.push(used);
                    }
                    source = composition.sources.iter().position(|own| *own == used)?;
                }
                composition.bound.push((place, role, Binding::TableUse(source)));
                composition.slot(name, place)
            })
        })
    }

    fn about_column(
        &mut self,
        name: &'a str,
        what: &str,
        place: Place,
        at: usize,
    ) -> Option<Filling> {
        let phrasing = &self.glossary(place.source).columns[at];
        let sql = || self.column_sql(place.source, at);
        match what {
            "" => {
                let sql = sql();
                Some(Filling::new(self.noun(phrasing)?, sql))
            }
            "plural" => Some(Filling::new(plural(self.noun(phrasing)?), "")),
            "date" if phrasing.contains_key("timed") => {
                Some(Filling::new("", format!("date({})", sql())))
            }
            "date" => Some(Filling::new("", sql())),
            _ if phrasing.contains_key(what) => self.phrase(phrasing, what),
            _ => self.once(name, place, |composition| composition.literal(what, place, at)),
        }
    }

    fn about_table(&mut self, what: &'a str, place: Place) -> Option<Filling> {
        let source = place.source;
        let glossary = self.glossary(source);
        let via = self.sources[source].via;
        let link = via.map(|(from, column)| &self.glossary(from).columns[column]);
        let label = |composition: &Self| {
            let columns = glossary.label.iter().map(|&at| composition.column_sql(source, at));
            Some(columns.collect::<Vec<_>>().join(", ")).filter(|label| !label.is_empty())
        };
        let sql = |sql: String| Some(Filling::new("", sql));
        match what {
            "" | "thing" => {
                Some(Filling::new(self.noun(&glossary.table)?, label(self).unwrap_or_default()))
            }
            "things" => Some(Filling::new(self.things(source)?, "")),
            "role" => {
                Some(Filling::new(self.noun(link.filter(|it| !it.contains_key("verbal"))?)?, ""))
            }
            "roles" => Some(Filling::new(plural(&self.about_table("role", place)?.words), "")),
            "name" => {
                let called = &glossary.columns[*glossary.label.first()?]["name"][0];
                let called = if glossary.label.len() > 1 { "name" } else { called };
                Some(Filling::new(called.rsplit(' ').next()?, label(self)?))
            }
            "names" => Some(Filling::new(plural(&self.about_table("name", place)?.words), "")),
            "label" => sql(label(self).unwrap_or(format!("§{source}.*"))),
            "whole-row" => sql(format!("§{source}.*")),
            "key" => sql(self.column_sql(source, self.table(source).key()?)),
            "ref" => via.filter(|via| via.0 == 0).and_then(|via| sql(self.column_sql(0, via.1))),
            "known" if link?.contains_key("optional") => {
                sql(self.about_table("ref", place)?.sql + " IS NOT NULL")
            }
            "known" => sql(NO_CONDITION.to_owned()),
            "table" => sql(format!("§{source}")),
            "from" => sql(FROM.to_owned()),
            "named" => self.once(what, place, |composition| composition.named(source)),
            "month" | "weekday" => {
                self.once(what, place, |composition| Some(composition.calendar_name(what)))
            }
            // The column that has a role in the row itself, in the row that it refers to.
            _ if what.starts_with("twin.") => {
                match self.bound(&what[5..], Place { source: 0, ..place }) {
                    Some(Binding::Column(column)) => sql(self.column_sql(source, column)),
                    _ => None,
                }
            }
            _ if class(what) == "metric" => self.once(what, place, Self::metric),
            _ if class(what) == "test" => {
                self.once(what, place, |composition| composition.predicate(source))
            }
            _ if what.starts_with("row") => self.rows(what, place),
            _ => self.phrase(&glossary.table, what).or_else(|| self.phrase(link?, what)),
        }
    }

    fn phrase(&mut self, phrasing: &Phrasing, what: &str) -> Option<Filling> {
        Some(Filling::new(self.random.pick(phrasing.get(what)?)?, ""))
    }

    /// Mostly the words of the name, and at times a synonym.
    pub(super) fn noun(&mut self, phrasing: &'a Phrasing) -> Option<&'a str> {
        let synonyms = phrasing.get("say").filter(|it| !it.is_empty() && self.random.percent(30));
        self.random.pick(synonyms.or(phrasing.get("name"))?).map(String::as_str)
    }

    pub(super) fn things(&mut self, source: usize) -> Option<String> {
        let phrasing = &self.glossary(source).table;
        let own = phrasing.get("plural").and_then(|own| self.random.pick(own)).cloned();
        own.or_else(|| self.noun(phrasing).map(plural))
    }
}
