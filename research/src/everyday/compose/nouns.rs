//! Attaches conditions to a table's noun: `unpaid invoices over 500 with no due date`.

use super::phrases::Form;
use super::{NO_CONDITION, Place, Said, Scene};

impl Scene<'_> {
    /// `rows` or `row`, then `+` for at least one condition, `-` for at most one, or `1`.
    pub(super) fn rows(&mut self, slot: &str, place: Place) -> Option<Said> {
        let counts: &[usize] = match slot.trim_start_matches(char::is_alphabetic) {
            "+" => &[1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3],
            "-" => &[0, 0, 1],
            "1" => &[1],
            _ => &[0, 0, 0, 0, 1, 1, 1, 1, 1, 2],
        };
        let is_plural = slot.starts_with("rows");
        let said = self.once("rows", place, |scene| {
            let count = scene.chance.one(counts);
            // A verb would have to agree with a singular noun.
            let fits = |form| is_plural || form != Form::Does;
            let conditions = (0..count).map(|_| scene.condition(place.source, fits));
            let conditions = conditions.collect::<Option<Vec<_>>>()?;
            scene.noun_phrase(place.source, conditions, is_plural)
        });
        said.or_else(|| (!self.is_asking).then(|| Said::new("", NO_CONDITION)))
    }

    /// A condition that can follow a plural subject: `have no email`.
    pub(super) fn predicate(&mut self, source: usize) -> Option<Said> {
        let said = self.condition(source, |form| form != Form::After)?;
        Some(Said::new(format!("{} {}", verb(said.form), said.words), said.sql))
    }

    fn condition(&mut self, source: usize, fits: impl Fn(Form) -> bool) -> Option<Said> {
        let parts = self.composer.phrases.groups.get("condition")?;
        (0..3).find_map(|_| {
            self.scopes += 1;
            let place = Place { scope: self.scopes, source };
            self.attempt(|scene| scene.group(parts, place).filter(|said| fits(said.form)))
        })
    }

    fn noun_phrase(&mut self, source: usize, mut all: Vec<Said>, is_plural: bool) -> Option<Said> {
        // Whatever followed a condition on another table would seem to be about that table.
        let is_foreign = |said: &Said| !said.sql.contains(&format!("§{source}."));
        let is_trailing = |said: &Said| said.form != Form::Adjective && is_foreign(said);
        all.sort_by_key(|said| (is_trailing(said), said.form));
        (all.iter().filter(|said| is_trailing(said)).count() < 2).then_some(())?;
        let gloss = self.gloss(source);
        let noun = if is_plural { self.things(source)? } else { self.noun(&gloss.table)?.into() };
        let (adjectives, others) =
            all.split_at(all.partition_point(|it| it.form == Form::Adjective));
        let mut words: Vec<&str> = adjectives.iter().map(|said| said.words.as_str()).collect();
        words.push(&noun);
        let is_person = gloss.table.contains_key("person");
        let that = if is_person { "who" } else { self.chance.one(&["that", "that", "which"]) };
        let is_clause = is_plural && self.chance.percent(25);
        let mut previous = None;
        for said in others {
            let is_alike = previous == Some(said.form);
            match said.form {
                Form::After if previous.is_some() => words.push("and"),
                Form::After => {}
                form if is_clause => words.extend([previous.map_or(that, |_| "and"), verb(form)]),
                _ if is_alike => words.push("and"),
                Form::Has => words.push("with"),
                Form::Does => words.extend([previous.map_or("", |_| "and"), that]),
                _ => {}
            }
            words.push(&said.words);
            previous = Some(said.form);
        }
        if all.len() > 1 {
            self.kinds.push("several-conditions");
        }
        let sql = all.iter().map(|said| said.sql.as_str()).collect::<Vec<_>>().join(" AND ");
        Some(Said::new(words.join(" "), if all.is_empty() { NO_CONDITION } else { &sql }))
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
