//! Gives written and composed questions to the variants of their domain.

use std::collections::HashSet;

use anyhow::{Context, Result};
use namebound_entity::Turn;
use rusqlite::Connection;

use super::compose::{Composer, Draft};
use super::english::capitalised;
use super::random::Random;
use super::variant::Variant;
use super::vocabulary::Vocabulary;
use super::{has_rows, noise, query};

/// The number of variants that each written example is answered in.
const COPIES: usize = 4;
/// How many in 100 requests have other sentences around them.
const FRAMED: u32 = 10;
/// Where a frame takes the request.
const REQUEST: char = '¤';

#[derive(Debug, PartialEq)]
pub struct Example {
    pub database: String,
    pub question: String,
    pub query: String,
    pub kind: String,
    pub has_knowledge: bool,
    pub history: Vec<Turn>,
}

/// What all variants of a domain share.
pub struct Writer<'a> {
    pub composer: &'a Composer<'a>,
    pub vocabulary: &'a Vocabulary<'a>,
}

impl Writer<'_> {
    /// Each written example in some variants, and its refusal wherever it is due.
    pub fn written(&self, databases: &[(Variant, Connection)]) -> Result<Vec<Example>> {
        let domain = databases[0].0.domain;
        let mut examples = Vec::new();
        for written in &domain.examples {
            let random = &mut Random::seeded(&written.question);
            let draft = Draft {
                question: written.question.clone(),
                query: written.query.clone(),
                kind: String::new(),
            };
            let mut copies = 0;
            for (variant, database) in random.shuffled(databases) {
                let Some(mut example) = self.placed(&draft, variant) else { continue };
                let is_answered =
                    query::is_refusal(&example.query) == query::is_refusal(&draft.query);
                copies += usize::from(is_answered);
                if is_answered && copies > COPIES {
                    continue;
                }
                has_rows(database, &example.query).with_context(|| {
                    let place = domain.place(written.line);
                    format!("{place}: {} fails in {}", example.query, variant.id)
                })?;
                if copies != 1 {
                    self.roughen(&mut example, variant, random);
                }
                examples.push(example);
            }
        }
        Ok(examples)
    }

    /// Up to `count` examples that start from a group of parts.
    pub fn composed(
        &self,
        group: &str,
        variant: &Variant,
        database: &Connection,
        count: usize,
    ) -> Result<Vec<Example>> {
        let random = &mut Random::seeded(&format!("{group} of {}", variant.id));
        let mut examples = Vec::new();
        let mut asked = HashSet::new();
        // A small schema may not have that many questions in it.
        for _ in 0..count * 10 {
            if examples.len() == count {
                break;
            }
            let Some(draft) = self.composer.compose(group, &variant.cells, random) else {
                continue;
            };
            if query::missing_words(&draft.query).is_some_and(|it| self.vocabulary.covers(&it)) {
                continue;
            }
            let Some(mut example) = self.placed(&draft, variant) else { continue };
            let has_rows = has_rows(database, &example.query).with_context(|| {
                let Example { question, query, database, .. } = &example;
                format!("{query}, composed for {question:?}, fails in {database}")
            })?;
            // Dates follow the clock, and which examples are kept must not.
            let is_spared =
                random.percent(15) || query::mentions_a_date(variant.domain, &draft.query);
            if (has_rows || is_spared) && asked.insert(draft.question) {
                self.roughen(&mut example, variant, random);
                examples.push(example);
            }
        }
        Ok(examples)
    }

    /// A draft in a variant's names, or its refusal if it names something that the variant lacks.
    pub(super) fn placed(&self, draft: &Draft, variant: &Variant) -> Option<Example> {
        let has_knowledge = variant.style.has_knowledge;
        let is_meant = draft.kind.contains("metric");
        // A declared metric would change what the same words mean.
        let is_sound = match has_knowledge {
            true => is_meant || !self.composer.names_a_metric(&draft.question),
            false => !is_meant,
        };
        is_sound.then_some(())?;
        let query = query::rewritten(variant, &draft.query)
            .or_else(|| query::rewritten(variant, &self.refusal(draft, variant)?))?;
        // Every other piece is SQL, which a definition quotes.
        let piece = |(at, piece): (usize, &str)| match at % 2 {
            0 => Some(piece.to_owned()),
            _ => query::rewritten(variant, piece),
        };
        let question = draft.question.split('`').enumerate().map(piece).collect::<Option<_>>()?;
        let database = variant.id.clone();
        let kind = draft.kind.clone();
        Some(Example { database, question, query, kind, has_knowledge, history: Vec::new() })
    }

    fn refusal(&self, draft: &Draft, variant: &Variant) -> Option<String> {
        let lacked: Vec<&str> = query::names(&draft.query).filter(|it| variant.lacks(it)).collect();
        let table = lacked.iter().find(|name| variant.domain.table(name).is_some());
        let name = table.or(lacked.first())?;
        let words = self.vocabulary.mention(&draft.question, name)?;
        Some(match table {
            Some(_) => format!("SELECT {}", query::missing(words)),
            None => query::without_column(&draft.query, name, words),
        })
    }

    /// Adds what people add to a request: small talk, a needless definition, and slips.
    fn roughen(&self, example: &mut Example, variant: &Variant, random: &mut Random) {
        let question = &mut example.question;
        // A frame's SQL is the term that it defines, if any.
        if random.percent(FRAMED)
            && let Some(frame) = self.composer.compose("frame", &variant.cells, random)
            && (frame.query.is_empty() || !contains(question, &frame.query))
        {
            if !question.ends_with(['?', '.']) && !frame.question.ends_with(REQUEST) {
                question.push('.');
            }
            *question = frame.question.replace(REQUEST, &capitalised(question));
        }
        // A metric is known by its name alone, which must not be mistyped.
        if !example.kind.contains("metric") {
            *question = noise::noisy(question, &example.query, random);
        }
    }
}

fn contains(text: &str, words: &str) -> bool {
    text.to_lowercase().contains(&words.to_lowercase())
}
