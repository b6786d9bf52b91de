//! Examples with a history: follow-ups, and new subjects that must ignore what came before.

use anyhow::{Context, Result};
use namebound_entity::Turn;
use rusqlite::Connection;

use super::compose::Draft;
use super::examples::{Example, Writer};
use super::random::Random;
use super::variant::Variant;
use super::{has_rows, noise, query};

/// How many in 100 conversations go on to a new subject.
const NEW_SUBJECTS: u32 = 45;
/// How many in 100 examples have a last query that does not encode, as a user's own may not.
const UNREADABLE: u32 = 6;

impl Writer<'_> {
    /// Up to `count` examples with a history.
    pub fn follow_ups(
        &self,
        variant: &Variant,
        database: &Connection,
        count: usize,
    ) -> Result<Vec<Example>> {
        let random = &mut Random::seeded(&format!("follow-ups of {}", variant.id));
        let mut examples = Vec::new();
        for _ in 0..count * 4 {
            if examples.len() >= count {
                break;
            }
            let mut drafts = Vec::new();
            if random.percent(20) {
                drafts.extend(self.lone_question(variant, random));
            }
            // With an earlier subject, the opening is itself a new one.
            drafts.extend(self.composer.converse(
                random.one(&[2, 3, 3, 4, 5]),
                &variant.cells,
                random,
            ));
            if random.percent(NEW_SUBJECTS) {
                drafts.extend(self.lone_question(variant, random));
            }
            examples.extend(self.turns(&drafts, variant, database, random)?);
        }
        Ok(random.shuffled(examples).into_iter().take(count).collect())
    }

    fn lone_question(&self, variant: &Variant, random: &mut Random) -> Option<Draft> {
        let group = random.one(&["", "", "", "", "question", "question", "analysis"]);
        let mut draft = self.composer.compose(group, &variant.cells, random).or_else(|| {
            let written = random.pick(&variant.domain.examples)?;
            let question = written.question.clone();
            Some(Draft { question, query: written.query.clone(), kind: String::new() })
        })?;
        draft.kind = "new-subject".into();
        Some(draft)
    }

    /// An example for each turn but the first, as far as they suit the variant.
    fn turns(
        &self,
        drafts: &[Draft],
        variant: &Variant,
        database: &Connection,
        random: &mut Random,
    ) -> Result<Vec<Example>> {
        let mut examples = Vec::new();
        let mut history: Vec<Turn> = Vec::new();
        for draft in drafts {
            let Some(mut example) = self.placed(draft, variant) else { break };
            if query::missing_words(&draft.query).is_some_and(|it| self.vocabulary.covers(&it)) {
                break;
            }
            let is_refusal = query::is_refusal(&example.query);
            // A variant lacks so much that refusals would crowd out the rest.
            if is_refusal && !query::is_refusal(&draft.query) && random.percent(60) {
                break;
            }
            has_rows(database, &example.query).with_context(|| {
                format!(
                    "{}, composed for {:?}, fails in {}",
                    example.query, draft.question, variant.id
                )
            })?;
            example.question = noise::noisy(&example.question, &example.query, random);
            example.history.clone_from(&history);
            if let Some(last) = example.history.last_mut().filter(|_| random.percent(UNREADABLE)) {
                last.code.insert_str(0, "EXPLAIN ");
            }
            // A query that the user wrote has no request.
            let request =
                if history.is_empty() && random.percent(6) { "" } else { &example.question };
            history.push(Turn::new(request, &example.query));
            examples.extend((!example.history.is_empty()).then_some(example));
            if is_refusal {
                break;
            }
        }
        Ok(examples)
    }
}
