//! Scoring an engine on examples.

use std::collections::BTreeMap;

use namebound::{Answer, Engine, Source};
use namebound_entity::{EntityId, Grammar, Request};

use crate::{Example, Result};

/// Requests are answered this many at a time.
const BATCH: usize = 16;

/// A language's own measures of an answer, such as whether a query returns the right rows.
pub trait Judge {
    /// Whether `code` meets each measure, by name. `None` is a request that got no answer.
    fn judge(
        &mut self,
        example: &Example,
        code: Option<&str>,
    ) -> namebound_entity::Result<Vec<(&'static str, bool)>>;
}

/// How an engine did.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// Each measure's mean in percent, by name: the judge's, `answered`, and `entity_recall` and
    /// `entity_precision` over the examples whose code the language can read.
    pub scores: BTreeMap<String, f64>,
    /// The answer to each example, in order.
    pub answers: Vec<namebound::Result<Answer>>,
}

/// Answers every example just as a user's request is answered, and scores the answers.
///
/// `progress` gets the number of examples done. A source that cannot be opened is an error, since
/// scores without its examples would mislead.
pub fn evaluate(
    engine: &Engine,
    examples: &[Example],
    judge: &mut dyn Judge,
    mut progress: impl FnMut(usize),
) -> Result<Report> {
    let mut by_source: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (at, example) in examples.iter().enumerate() {
        by_source.entry(&example.source).or_default().push(at);
    }
    let mut measures: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
    let mut answers = BTreeMap::new();
    for (source, places) in by_source {
        let source: Source = engine.open(source)?;
        engine.prepare(&source)?;
        let language = engine.plugins().language(&source.catalog().language)?;
        let grammar = language.bind(source.catalog())?;
        for batch in places.chunks(BATCH) {
            let requests = batch.iter().map(|&at| (&source, &*examples[at].request));
            for (&at, answer) in batch.iter().zip(engine.generate_batch(requests)) {
                for (name, value) in measure(&examples[at], answer.as_ref().ok(), &*grammar, judge)?
                {
                    measures.entry(name).or_default().push(value);
                }
                answers.insert(at, answer);
            }
            progress(answers.len());
        }
    }
    let percent = |values: Vec<f64>| {
        (1000.0 * values.iter().sum::<f64>() / values.len() as f64).round() / 10.0
    };
    Ok(Report {
        scores: measures
            .into_iter()
            .map(|(name, values)| (name.to_owned(), percent(values)))
            .collect(),
        answers: answers.into_values().collect(),
    })
}

fn measure(
    example: &Example,
    answer: Option<&Answer>,
    grammar: &dyn Grammar,
    judge: &mut dyn Judge,
) -> Result<Vec<(&'static str, f64)>> {
    let mut verdicts = judge.judge(example, answer.map(|answer| &*answer.code))?;
    verdicts.push(("answered", answer.is_some()));
    let mut measures: Vec<_> =
        verdicts.into_iter().map(|(name, met)| (name, f64::from(met))).collect();
    if let Some(wanted) = true_entities(example, grammar) {
        let considered = answer.iter().flat_map(|answer| &answer.considered);
        let used: Vec<_> = considered.filter(|entity| entity.used).collect();
        let right = used.iter().filter(|entity| wanted.contains(&entity.id)).count() as f64;
        measures.push(("entity_recall", right / wanted.len() as f64));
        measures.push(("entity_precision", right / used.len().max(1) as f64));
    }
    Ok(measures)
}

/// The entities that the example's code names, as the language would write that code.
fn true_entities(example: &Example, grammar: &dyn Grammar) -> Option<Vec<EntityId>> {
    let request = Request::new(&example.request);
    let tokens = grammar.encode(&request, &example.code).ok()?;
    Some(grammar.render(&request, &tokens).ok()?.entities).filter(|entities| !entities.is_empty())
}
