//! Fills a slot such as `{owner.kind.value}`: roles, then something about the last of them.

use super::{Bound, FROM, NO_CONDITION, Place, Said, Scene, Source};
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

impl<'a> Scene<'a> {
    pub(super) fn slot(&mut self, name: &'a str, place: Place) -> Option<Said> {
        if name.starts_with(|c: char| c.is_ascii_digit()) {
            return self.once(name, place, |scene| scene.whole_number(name));
        }
        let (head, rest) = name.split_once('.').unwrap_or((name, ""));
        match self.bound(head, place) {
            Some(Bound::Column(column)) => self.about_column(name, rest, place, column),
            Some(Bound::Source(source)) => self.slot(rest, Place { source, ..place }),
            Some(Bound::Said(said)) => Some(said),
            None if COLUMN_ROLES.contains(&class(head)) => self.cast_column(name, head, place),
            None if TABLE_ROLES.contains(&class(head)) => self.cast_table(name, head, place),
            None => match self.composer.phrases.groups.get(class(name)) {
                // A group with no SQL is mere wording, which may differ each time.
                Some(parts) if parts[0].sql.is_empty() => self.group(parts, place),
                Some(parts) => self.once(name, place, |scene| scene.group(parts, place)),
                None => self.about_table(name, place),
            },
        }
    }

    fn bound(&self, name: &str, place: Place) -> Option<Bound> {
        let found = self.bound.iter().find(|(own, role, _)| *role == name && *own == place);
        found.map(|(_, _, bound)| bound.clone())
    }

    /// Makes a choice in the question, and repeats it from then on.
    pub(super) fn once(
        &mut self,
        name: &'a str,
        place: Place,
        choose: impl FnOnce(&mut Self) -> Option<Said>,
    ) -> Option<Said> {
        if let Some(Bound::Said(said)) = self.bound(name, place) {
            return Some(said);
        }
        let said = self.is_asking.then(|| choose(self))??;
        self.bound.push((place, name, Bound::Said(said.clone())));
        Some(said)
    }

    fn cast_column(&mut self, name: &'a str, role: &'a str, place: Place) -> Option<Said> {
        let source = place.source;
        let fitting: Vec<usize> = (0..self.table(source).columns.len())
            .filter(|&at| self.fits(class(role), source, at) && !self.taken.contains(&(source, at)))
            .collect();
        self.is_asking.then_some(())?;
        self.chance.shuffled(fitting).into_iter().find_map(|column| {
            self.attempt(|scene| {
                scene.taken.push((source, column));
                scene.bound.push((place, role, Bound::Column(column)));
                scene.slot(name, place)
            })
        })
    }

    fn fits(&self, class: &str, source: usize, at: usize) -> bool {
        let column = &self.table(source).columns[at];
        let gloss = self.gloss(source);
        let has = |mark| gloss.columns[at].contains_key(mark);
        match (class, &column.content) {
            ("fk", content) => matches!(content, Content::Link(_)),
            (_, Content::Key | Content::Link(_)) => false,
            ("flag", content) => *content == Content::Flag,
            (_, Content::Flag) => false,
            ("text", _) => column.is_text(),
            _ if gloss.label.contains(&at) => false,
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
    fn cast_table(&mut self, name: &'a str, role: &'a str, place: Place) -> Option<Said> {
        (self.is_asking && place.source == 0).then_some(())?;
        let table = self.table(0);
        let gloss = self.gloss(0);
        let domain = self.composer.domain;
        let own = self.sources[0].table;
        let is_link = |&at: &usize| {
            domain.target(&table.columns[at]).is_some_and(|target| match class(role) {
                "self" => target == own,
                _ => target != own && !gloss.columns[at].contains_key("plain"),
            })
        };
        let mut paths = match class(role) {
            "owner" => gloss.owners.clone(),
            _ => (0..table.columns.len()).filter(is_link).map(|at| vec![at]).collect(),
        };
        paths.retain(|path| !self.taken.contains(&(0, path[0])));
        self.chance.shuffled(paths).into_iter().find_map(|path| {
            self.attempt(|scene| {
                scene.taken.push((0, path[0]));
                let mut source = 0;
                for column in path {
                    let table = domain.target(&scene.table(source).columns[column])?;
                    scene.sources.push(Source { table, via: Some((source, column)) });
                    source = scene.sources.len() - 1;
                }
                scene.bound.push((place, role, Bound::Source(source)));
                scene.slot(name, place)
            })
        })
    }

    fn about_column(&mut self, name: &'a str, what: &str, place: Place, at: usize) -> Option<Said> {
        let phrasing = &self.gloss(place.source).columns[at];
        let sql = || self.column_sql(place.source, at);
        match what {
            "" => {
                let sql = sql();
                Some(Said::new(self.noun(phrasing)?, sql))
            }
            "plural" => Some(Said::new(plural(self.noun(phrasing)?), "")),
            "date" if phrasing.contains_key("timed") => {
                Some(Said::new("", format!("date({})", sql())))
            }
            "date" => Some(Said::new("", sql())),
            _ if phrasing.contains_key(what) => self.phrase(phrasing, what),
            _ => self.once(name, place, |scene| scene.literal(what, place, at)),
        }
    }

    fn about_table(&mut self, what: &'a str, place: Place) -> Option<Said> {
        let source = place.source;
        let gloss = self.gloss(source);
        let via = self.sources[source].via;
        let link = via.map(|(from, column)| &self.gloss(from).columns[column]);
        let label = |scene: &Self| {
            let columns = gloss.label.iter().map(|&at| scene.column_sql(source, at));
            Some(columns.collect::<Vec<_>>().join(", ")).filter(|label| !label.is_empty())
        };
        let sql = |sql: String| Some(Said::new("", sql));
        match what {
            "" | "thing" => {
                Some(Said::new(self.noun(&gloss.table)?, label(self).unwrap_or_default()))
            }
            "things" => Some(Said::new(self.things(source)?, "")),
            "role" => {
                Some(Said::new(self.noun(link.filter(|it| !it.contains_key("verbal"))?)?, ""))
            }
            "roles" => Some(Said::new(plural(&self.about_table("role", place)?.words), "")),
            "name" => {
                let called = &gloss.columns[*gloss.label.first()?]["name"][0];
                let called = if gloss.label.len() > 1 { "name" } else { called };
                Some(Said::new(called.rsplit(' ').next()?, label(self)?))
            }
            "names" => Some(Said::new(plural(&self.about_table("name", place)?.words), "")),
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
            "named" => self.once(what, place, |scene| scene.named(source)),
            "month" | "weekday" => self.once(what, place, |scene| Some(scene.calendar_name(what))),
            // The column that has a role in the row itself, in the row that it refers to.
            _ if what.starts_with("twin.") => {
                match self.bound(&what[5..], Place { source: 0, ..place }) {
                    Some(Bound::Column(column)) => sql(self.column_sql(source, column)),
                    _ => None,
                }
            }
            _ if class(what) == "test" => self.once(what, place, |scene| scene.predicate(source)),
            _ if what.starts_with("row") => self.rows(what, place),
            _ => self.phrase(&gloss.table, what).or_else(|| self.phrase(link?, what)),
        }
    }

    fn phrase(&mut self, phrasing: &Phrasing, what: &str) -> Option<Said> {
        Some(Said::new(self.chance.pick(phrasing.get(what)?)?, ""))
    }

    /// Mostly the words of the name, and at times a synonym.
    pub(super) fn noun(&mut self, phrasing: &'a Phrasing) -> Option<&'a str> {
        let synonyms = phrasing.get("say").filter(|it| !it.is_empty() && self.chance.percent(30));
        self.chance.pick(synonyms.or(phrasing.get("name"))?).map(String::as_str)
    }

    pub(super) fn things(&mut self, source: usize) -> Option<String> {
        let phrasing = &self.gloss(source).table;
        let own = phrasing.get("plural").and_then(|own| self.chance.pick(own)).cloned();
        own.or_else(|| self.noun(phrasing).map(plural))
    }
}
