//! Composes a conversation: an opening question, and follow-ups that each edit its query.
//!
//! The SQL of a part in `phrases/follow-ups.txt` is a list of [edits](Clauses::edit). Before a turn
//! is composed, the slots that speak of the query so far are filled here.

use super::clauses::{self, Clauses, WHERE};
use super::phrases::Form;
use super::{Binding, Composer, Composition, Draft, Filling, Place};
use crate::everyday::domain::Content;
use crate::everyday::english::tidied;
use crate::everyday::random::Random;
use crate::everyday::rows::Cells;

const ROLE_GUARDS: [&str; 8] =
    ["is-col", "is-num", "is-year", "is-kind", "is-text", "is-flag", "is-date", "is-gap"];
/// The SQL marks a table by one digit.
const MOST_SOURCES: usize = 10;

impl Composer<'_> {
    /// Up to so many turns about one subject, oldest first.
    pub fn converse(&self, turns: usize, cells: &Cells, random: &mut Random) -> Vec<Draft> {
        let composition = Composition::new(self, cells, random);
        let mut talk = Conversation { composition, clauses: Clauses::default(), said: Vec::new() };
        let mut drafts = Vec::from_iter((0..8).find_map(|_| talk.turn(Conversation::open)));
        while !drafts.is_empty()
            && drafts.len() < turns
            && let Some(draft) = (0..12).find_map(|_| talk.turn(Conversation::follow))
        {
            drafts.push(draft);
        }
        drafts
    }
}

struct Conversation<'a> {
    composition: Composition<'a>,
    clauses: Clauses,
    /// The conditions that were drawn, so that a later turn can speak of one.
    said: Vec<Filling>,
}

impl<'a> Conversation<'a> {
    /// Takes a step that gives words and the clauses that answer them.
    fn turn(&mut self, step: fn(&mut Self, Place) -> Option<(String, Clauses)>) -> Option<Draft> {
        let composition = &mut self.composition;
        composition.scopes += 1;
        composition.bound.clear();
        composition.kinds.clear();
        let place = Place { scope: composition.scopes, source: 0 };
        self.composition.taken = self.columns(&self.clauses.filters_and_groups());
        let (words, clauses) = step(self, place)?;
        let sql = clauses.sql();
        (sql != self.clauses.sql() && self.composition.sources.len() <= MOST_SOURCES)
            .then_some(())?;
        self.clauses = clauses;
        let mut draft = self.composition.finish(&Filling::new(&words, sql));
        if self.composition.random.percent(55) {
            draft.question = tidied(&words);
        }
        Some(draft)
    }

    fn open(&mut self, place: Place) -> Option<(String, Clauses)> {
        let count = self.composition.random.one(&[0, 0, 0, 1, 1, 1, 1, 2]);
        let conditions = (0..count).map(|_| self.condition());
        let conditions = conditions.collect::<Option<Vec<_>>>()?;
        let filters = Vec::from_iter(conditions.iter().map(|it| it.sql.clone()));
        let rows = self.composition.noun_phrase(0, conditions, true)?.words;
        self.bind(place, "rows", &rows, WHERE);
        if self.composition.random.percent(70) {
            let opening = self.compose("opening", place)?;
            let clauses = Clauses::filtered(filters).edited(&opening.sql, "")?;
            return Some((opening.words, clauses));
        }
        // Of any other question, only the conditions can be edited.
        let group = self.composition.random.one(&["question", "analysis"]);
        let question = self.compose(group, place)?;
        let clauses = Clauses::filtered(filters).within(&question.sql)?;
        question.words.contains(&rows).then_some((question.words, clauses))
    }

    fn follow(&mut self, place: Place) -> Option<(String, Clauses)> {
        let random = &mut self.composition.random;
        let (group, focus) = match random.index(40) {
            0..=3 => ("add-filter", String::new()),
            4..=10 => ("edit-filter", random.pick(&self.clauses.filters)?.clone()),
            11..=13 => ("edit-measure", self.clauses.measure()?.to_owned()),
            14..=17 => ("edit-group", self.clauses.group()?.to_owned()),
            _ => ("edit-query", random.pick(&self.clauses.items)?.clone()),
        };
        let place = match group {
            "add-filter" => {
                let condition = self.condition()?;
                self.bind_condition(place, ["ones", "bare"], &condition);
                self.bind_opposite(place, &condition.sql);
                place
            }
            "edit-query" => {
                // The numbers and dates that are tested may still be sorted or grouped by.
                let mut taken = std::mem::take(&mut self.composition.taken);
                taken.retain(|&(source, at)| self.composition.fits("kind", source, at));
                self.composition.taken = taken;
                self.bind_item(place, &focus);
                place
            }
            _ => self.bind_focus(place, &focus)?,
        };
        for state in self.clauses.states() {
            self.bind(place, state, "", "");
        }
        let edit = self.compose(group, place)?;
        let clauses = self.clauses.clone().edited(&edit.sql, &focus)?;
        // Two conditions on one column would mostly contradict each other.
        let tested = self.columns(&self.clauses.filters.join(" "));
        let added = clauses.filters.iter().skip(self.clauses.filters.len());
        let is_clash = added.flat_map(|it| self.columns(it)).any(|it| tested.contains(&it));
        (!is_clash).then_some((edit.words, clauses))
    }

    fn compose(&mut self, group: &str, place: Place) -> Option<Filling> {
        self.composition.kinds.clear();
        let parts = self.composition.composer.phrases.groups.get(group)?;
        // Most parts suit only some queries.
        (0..4).find_map(|_| self.composition.group(parts, place))
    }

    fn condition(&mut self) -> Option<Filling> {
        // Follow-ups most often change a category or a period.
        let sign = self.composition.random.one(&["", "", "", " = '", " = '", "strftime("]);
        let mut draw = |sign: &str| {
            let fitting = |it: &mut Composition| {
                it.condition(0, |_| true).filter(|condition| condition.sql.contains(sign))
            };
            (0..8).find_map(|_| self.composition.attempt(fitting))
        };
        let condition = draw(sign).or_else(|| draw(""))?;
        self.said.push(condition.clone());
        Some(condition)
    }

    fn bind(&mut self, place: Place, slot: &'a str, words: &str, sql: &str) {
        self.composition.bound.push((place, slot, Binding::Filling(Filling::new(words, sql))));
    }

    /// Fills one slot as in "the ones with no email", and one as in "with no email".
    fn bind_condition(&mut self, place: Place, [ones, bare]: [&'a str; 2], condition: &Filling) {
        let Filling { words, sql, form } = condition;
        let things = self.composition.things(0).unwrap_or_default();
        let random = &mut self.composition.random;
        let noun = random.one(&["ones", "ones", "ones", "ones", &things]);
        let head = random.one(&["the ones", "the ones", "those", "those", noun]);
        let that = random.one(&["that", "that", "that", "which"]);
        let short = match form {
            Form::Has => format!("with {words}"),
            Form::Does => format!("{that} {words}"),
            _ => words.clone(),
        };
        let long = match (form, random.percent(30)) {
            (Form::Adjective, false) => {
                format!("{} {words} {noun}", random.one(&["the", "the", ""]))
            }
            (Form::Adjective | Form::Is, true) => format!("{head} {that} are {words}"),
            (Form::Was, true) => format!("{head} {that} were {words}"),
            (Form::Has, true) => format!("{head} {that} have {words}"),
            _ => format!("{head} {short}"),
        };
        self.bind(place, ones, &long, sql);
        if *form != Form::Does {
            self.bind(place, bare, &short, sql);
        }
    }

    fn bind_opposite(&mut self, place: Place, condition: &str) {
        let [(source, at)] = self.columns(condition)[..] else { return };
        let is_flag = self.composition.table(source).columns[at].content == Content::Flag;
        if let Some(opposite) = clauses::opposite(condition, is_flag) {
            self.bind(place, "opposite", "", &opposite);
        }
    }

    /// Fills `item` with a column that is shown.
    fn bind_item(&mut self, place: Place, item: &str) {
        let [(source, at)] = self.columns(item)[..] else { return };
        let phrasing = &self.composition.glossary(source).columns[at];
        if let Some(noun) = self.composition.noun(phrasing).filter(|_| !item.contains(' ')) {
            self.bind(place, "item", noun, item);
        }
    }

    /// Gives the column of a condition, measure or group each role that suits it, and the
    /// guard `is-ROLE`. The result is the place of that column's table.
    fn bind_focus(&mut self, place: Place, focus: &str) -> Option<Place> {
        let columns = self.columns(focus);
        let place = Place { source: columns.first().map_or(0, |column| column.0), ..place };
        self.composition.taken.retain(|column| !columns.contains(column));
        if place.source == 0 {
            self.bind(place, "is-own", "", "");
        }
        let label = &self.composition.glossary(place.source).label;
        let is_label =
            |&(source, at): &(usize, usize)| source == place.source && label.contains(&at);
        if focus.contains(" = '") && columns.iter().all(is_label) {
            self.bind(place, "is-named", "", "");
        } else if let [(source, at)] = columns[..] {
            for guard in ROLE_GUARDS {
                let role = guard.trim_start_matches("is-");
                if self.composition.fits(role, source, at) {
                    self.composition.bound.push((place, role, Binding::Column(at)));
                    self.bind(place, guard, "", "");
                }
            }
            self.composition.taken.push((source, at));
        }
        for (slot, words, sql) in clauses::pieces(focus) {
            self.bind(place, slot, &words, sql);
        }
        self.bind_opposite(place, focus);
        if let Some(old) = self.said.iter().find(|it| it.sql == focus).cloned() {
            self.bind_condition(place, ["old-ones", "old-bare"], &old);
        }
        if self.clauses.filters.iter().any(|filter| filter == focus)
            && let Some(other) = self.other_condition(place, focus)
        {
            self.bind_condition(place, ["ones", "bare"], &other);
            self.said.push(other);
        }
        Some(place)
    }

    /// Another condition on the column that has the roles at `place`. It draws its values in a
    /// scope of its own.
    fn other_condition(&mut self, place: Place, old: &str) -> Option<Filling> {
        let columns = self.columns(old);
        let parts = self.composition.composer.phrases.groups.get("condition")?;
        let is_role = |(own, _, binding): &&(Place, &str, Binding)| {
            *own == place && matches!(binding, Binding::Column(_))
        };
        let roles = Vec::from_iter(self.composition.bound.iter().filter(is_role).cloned());
        (place.source == 0 && !roles.is_empty()).then_some(())?;
        (0..12).find_map(|_| {
            self.composition.scopes += 1;
            let own = Place { scope: self.composition.scopes, ..place };
            let lengths = [self.composition.bound.len(), self.composition.taken.len()];
            let rebound = roles.iter().map(|(_, role, column)| (own, *role, column.clone()));
            self.composition.bound.extend(rebound);
            let other = self.composition.group(parts, own);
            self.composition.bound.truncate(lengths[0]);
            self.composition.taken.truncate(lengths[1]);
            other.filter(|other| other.sql != old && self.columns(&other.sql) == columns)
        })
    }

    /// The sources and columns that some SQL names, once each.
    fn columns(&self, sql: &str) -> Vec<(usize, usize)> {
        let mut found = Vec::from_iter(sql.split('§').skip(1).filter_map(|rest| {
            let (source, name) = rest.split_once('.')?;
            let source = source.parse().ok()?;
            let name = name.split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
            Some((source, self.composition.table(source).column(name)?))
        }));
        found.sort_unstable();
        found.dedup();
        found
    }
}
