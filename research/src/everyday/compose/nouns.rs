//! Attaches conditions to a table's noun: `unpaid invoices over 500 with no due date`.

use super::phrases::Form;
use super::{Composition, Filling, NO_CONDITION, Place};

impl Composition<'_> {
    /// `rows` or `row`, then `+` for at least one condition, `-` for at most one, or `1`.
    pub(super) fn rows(&mut self, slot: &str, place: Place) -> Option<Filling> {
        let counts: &[usize] = match slot.trim_start_matches(char::is_alphabetic) {
            "+" => &[1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3],
            "-" => &[0, 0, 1],
            "1" => &[1],
            _ => &[0, 0, 0, 0, 1, 1, 1, 1, 1, 2],
        };
        let is_plural = slot.starts_with("rows");
        let filling = self.once("rows", place, |composition| {
            let count = composition.random.one(counts);
            // A verb would have to agree with a singular noun.
            let fits = |form| is_plural || form != Form::Does;
            let conditions = (0..count).map(|_| composition.condition(place.source, fits));
            let conditions = conditions.collect::<Option<Vec<_>>>()?;
            composition.noun_phrase(place.source, conditions, is_plural)
        });
        filling.or_else(|| (!self.is_asking).then(|| Filling::new("", NO_CONDITION)))
    }

    /// A condition that can follow a plural subject: `have no email`.
    pub(super) fn predicate(&mut self, source: usize) -> Option<Filling> {
        let filling = self.condition(source, |form| form != Form::After)?;
        Some(Filling::new(format!("{} {}", verb(filling.form), filling.words), filling.sql))
    }

    pub(super) fn condition(
        &mut self,
        source: usize,
        fits: impl Fn(Form) -> bool,
    ) -> Option<Filling> {
        let parts = self.composer.phrases.groups.get("condition")?;
        (0..3).find_map(|_| {
            self.scopes += 1;
            let place = Place { scope: self.scopes, source };
            self.attempt(|composition| {
                composition.group(parts, place).filter(|filling| fits(filling.form))
            })
        })
    }

    pub(super) fn noun_phrase(
        &mut self,
        source: usize,
        mut all: Vec<Filling>,
        is_plural: bool,
    ) -> Option<Filling> {
        // Whatever followed a condition on another table would seem to be about that table.
        let is_foreign = |filling: &Filling| !filling.sql.contains(&format!("§{source}."));
        let is_trailing =
            |filling: &Filling| filling.form != Form::Adjective && is_foreign(filling);
        all.sort_by_key(|filling| (is_trailing(filling), filling.form));
        (all.iter().filter(|filling| is_trailing(filling)).count() < 2).then_some(())?;
        let glossary = self.glossary(source);
        let noun =
            if is_plural { self.things(source)? } else { self.noun(&glossary.table)?.into() };
        let (adjectives, others) =
            all.split_at(all.partition_point(|it| it.form == Form::Adjective));
        let mut words: Vec<&str> =
            adjectives.iter().map(|filling| filling.words.as_str()).collect();
        words.push(&noun);
        let is_person = glossary.table.contains_key("person");
        let that = if is_person { "who" } else { self.random.one(&["that", "that", "which"]) };
        let is_clause = is_plural && self.random.percent(25);
        let mut previous = None;
        for filling in others {
            let is_alike = previous == Some(filling.form);
            match filling.form {
                Form::After if previous.is_some() => words.push("and"),
                Form::After => {}
                form if is_clause => words.extend([previous.map_or(that, |_| "and"), verb(form)]),
                _ if is_alike => words.push("and"),
                Form::Has => words.push("with"),
                Form::Does => words.extend([previous.map_or("", |_| "and"), that]),
                _ => {}
            }
            words.push(&filling.words);
            previous = Some(filling.form);
        }
        if all.len() > 1 {
            self.kinds.push("several-conditions");
        }
        let sql = all.iter().map(|filling| filling.sql.as_str()).collect::<Vec<_>>().join(" AND ");
        Some(Filling::new(words.join(" "), if all.is_empty() { NO_CONDITION } else { &sql }))
    }
}

fn verb(form: Form) -> &'static str {
    match form {
        Form::Adjective | Form::Is => "are",
        Form::Was => "were",
        Form::Has => "have",
        Form::Does | Form::After => "",
    }
}
