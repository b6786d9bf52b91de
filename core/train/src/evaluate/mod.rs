//! Scoring an engine on examples.

mod built_in;
mod judge;
mod named;
mod predictions;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use namebound::{Answer, Ask, Engine, Pack, Source};
use namebound_entity::{Catalog, EntityId, ErrorKind, Grammar, Request};
use namebound_model::Decoding;
use serde_json::Number;

pub use self::built_in::BuiltInJudge;
pub use self::judge::Judge;
use crate::calibrate::confidence_scores;
use crate::examples::SourceKey;
use crate::{Error, Example, Result, Trial};

/// Requests are answered at least this many at a time.
const BATCH: usize = 32;

/// Which entities a model gets that lists some in its prompt.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Listing {
    /// Those nearest to the request, as for any user.
    #[default]
    Nearest,
    /// Those of the right answer, which shows what a perfect retriever would be worth.
    True,
    /// These, for each example in turn.
    Given(Vec<Vec<EntityId>>),
}

/// How an engine did.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// Each measure in percent, by name: the judge's, `answered`, and `entity_recall` and
    /// `entity_precision` over the share of examples, `readable`, whose code the language can read
    /// and has an entity. `calibration_error`, `confident_half`, `sure` and `sure_right` measure
    /// the confidence. `refused` and `warned` cover the examples that can be answered, and
    /// `unanswerable_refused` and `unanswerable_flagged`, which counts warnings too, the others.
    /// `shortlisted` is how often an answer's shortlist, if it has one, holds all the right entities.
    pub scores: BTreeMap<String, f64>,
    /// The answer to each example, in order.
    pub answers: Vec<namebound::Result<Answer>>,
    /// For each example, its answer and then its alternatives.
    pub trials: Vec<Vec<Trial>>,
    /// For each example, its own measures from 0 to 1, of which the scores are means.
    pub measures: Vec<BTreeMap<&'static str, f64>>,
    /// For each example, the entities of the right answer.
    pub wanted: Vec<Vec<EntityId>>,
}

/// Answers every example just as a user's request is answered, and scores the answers.
///
/// `progress` gets the number of examples done, from zero. A source that cannot be opened is an
/// error, since scores without its examples would mislead.
pub fn evaluate(
    engine: &Engine,
    examples: &[Example],
    listing: &Listing,
    judge: &mut dyn Judge,
    mut progress: impl FnMut(usize),
) -> Result<Report> {
    let mut order: Vec<(usize, &Example)> = examples.iter().enumerate().collect();
    order.sort_by_key(|&(_, example)| example.source_key());
    let mut open: BTreeMap<SourceKey, (Source, Box<dyn Grammar>)> = BTreeMap::new();
    let mut results = BTreeMap::new();
    progress(0);
    for batch in order.chunks(BATCH.max(engine.batch_size())) {
        open.retain(|source, _| *source == batch[0].1.source_key());
        let mut wanted = Vec::new();
        for (_, example) in batch {
            let (_, grammar) = match open.entry(example.source_key()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => place.insert(prepare(engine, example)?),
            };
            wanted.push(true_entities(example, &**grammar).unwrap_or_default());
        }
        let asks = batch.iter().zip(&wanted).map(|(&(at, example), wanted)| {
            let listed = match listing {
                Listing::Nearest => None,
                Listing::True => Some(&wanted[..]),
                Listing::Given(all) => all.get(at).map(Vec::as_slice),
            };
            Ask::new(&open[&example.source_key()].0, &example.request)
                .at(example.place.as_deref())
                .after(&example.history)
                .in_folder(example.folder.as_deref())
                .listing(listed)
        });
        for ((&(at, example), wanted), answer) in
            batch.iter().zip(&wanted).zip(engine.generate_batch(asks))
        {
            let catalog = open[&example.source_key()].0.catalog();
            let code = answer.as_ref().ok().map(|it| &*it.code);
            let is_unanswerable = judge.is_unanswerable(example);
            let mut own = BTreeMap::from(caution(&answer, is_unanswerable));
            if !is_unanswerable {
                own.extend(judge.judge(example, catalog, code)?);
                own.extend(measure(wanted, catalog, &answer));
            }
            let trials = trials(example, catalog, wanted, answer.as_ref().ok(), judge)?;
            results.insert(at, (answer, trials, own, wanted.clone()));
        }
        progress(results.len());
    }
    let (answers, trials, measures, wanted): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
        results.into_values().collect();
    let mut by_name = BTreeMap::<&str, Vec<f64>>::new();
    for (&name, &value) in measures.iter().flatten() {
        by_name.entry(name).or_default().push(value);
    }
    let confidences = answers.iter().zip(&trials).map(|(answer, trials)| {
        answer.as_ref().map_or((0.0, false), |answer| (answer.confidence, trials[0].is_right))
    });
    let means = by_name
        .into_iter()
        .map(|(name, values)| (name, 100.0 * values.iter().sum::<f64>() / values.len() as f64));
    let scores = means
        .chain(judge.totals())
        .chain(confidence_scores(confidences.collect()))
        .map(|(name, score)| (name.to_owned(), (10.0 * score).round() / 10.0));
    Ok(Report { scores: scores.collect(), answers, trials, measures, wanted })
}

/// Sets keys of a pack's `[decoding]` table, to score it with other values than it was given.
pub fn override_decoding(pack: &mut Pack, values: &[(String, Number)]) -> Result<()> {
    let Some(decoding) = pack.decoding_mut() else {
        return Err(Error::Decoding("a T5 pack has no [decoding]".into()));
    };
    let mut table = serde_json::json!(decoding);
    values.iter().for_each(|(key, value)| table[key] = value.clone().into());
    let changed: Decoding =
        serde_json::from_value(table).map_err(|error| Error::Decoding(error.to_string()))?;
    if !changed.is_valid() {
        return Err(Error::Decoding("a value is out of range".into()));
    }
    *decoding = changed;
    Ok(())
}

fn trials(
    example: &Example,
    catalog: &Catalog,
    wanted: &[EntityId],
    answer: Option<&Answer>,
    judge: &mut dyn Judge,
) -> Result<Vec<Trial>> {
    let Some(answer) = answer else { return Ok(Vec::new()) };
    let others = answer.alternatives.iter().map(|it| (&it.code, &it.used, &it.evidence));
    let candidates = [(&answer.code, &answer.used, &answer.evidence)].into_iter().chain(others);
    let wanted = BTreeSet::from_iter(wanted);
    let trials = candidates.map(|(code, used, evidence)| {
        let names_agree = !wanted.is_empty() && BTreeSet::from_iter(used) == wanted;
        let is_right = !judge.is_unanswerable(example)
            && judge.is_right(example, catalog, code)?.unwrap_or(names_agree);
        Ok(Trial { evidence: evidence.clone(), is_right })
    });
    trials.collect()
}

fn prepare(engine: &Engine, example: &Example) -> Result<(Source, Box<dyn Grammar>)> {
    let options = example.source_options(&engine.settings().source_options());
    let source = engine.open_with(&example.source, &options)?;
    engine.prepare(&source)?;
    let grammar = engine.plugins().language(&source.catalog().language)?.bind(source.catalog())?;
    Ok((source, grammar))
}

/// Whether the request was refused, and whether the user was warned.
fn caution(result: &namebound::Result<Answer>, is_unanswerable: bool) -> [(&'static str, f64); 2] {
    let is_refused =
        matches!(result, Err(namebound::Error::Plugin(error)) if error.kind == ErrorKind::Refused);
    // A warning about the source or a changed literal says nothing against the answer.
    let is_warned = result
        .as_ref()
        .is_ok_and(|it| !it.unused.is_empty() || it.confidence < Answer::LOW_CONFIDENCE);
    let measures = match is_unanswerable {
        true => [
            ("unanswerable_refused", is_refused),
            ("unanswerable_flagged", result.is_err() || is_warned),
        ],
        false => [("refused", is_refused), ("warned", is_warned)],
    };
    measures.map(|(name, holds)| (name, f64::from(holds)))
}

fn measure(
    wanted: &[EntityId],
    catalog: &Catalog,
    result: &namebound::Result<Answer>,
) -> Vec<(&'static str, f64)> {
    let answer = result.as_ref().ok();
    let mut measures = vec![
        ("answered", f64::from(answer.is_some())),
        ("readable", f64::from(!wanted.is_empty())),
    ];
    if !wanted.is_empty() {
        let used = BTreeSet::from_iter(match result {
            Ok(answer) => answer.used.clone(),
            Err(namebound::Error::Model(namebound_search::Error::GaveUp { draft, .. })) => {
                named::named(catalog, draft)
            }
            Err(_) => Vec::new(),
        });
        let right = wanted.iter().filter(|entity| used.contains(entity)).count() as f64;
        measures.push(("entity_recall", right / wanted.len() as f64));
        measures.push(("entity_precision", right / used.len().max(1) as f64));
        if let Some(listed) = answer.map(|it| &it.shortlisted).filter(|it| !it.is_empty()) {
            let has_all = wanted.iter().all(|entity| listed.contains(entity));
            measures.push(("shortlisted", f64::from(has_all)));
        }
    }
    measures
}

/// The entities that the example's code names, as the language would write that code.
fn true_entities(example: &Example, grammar: &dyn Grammar) -> Option<Vec<EntityId>> {
    let mut request = Request::new(&example.request).with_place(example.place.clone());
    if let Some(last) = example.history.last() {
        // A follow-up's code keeps values that only the last code has.
        request = request.with_recap(&last.code, &[], &last.request);
    }
    let request = &request;
    let rendered = match grammar.encode(request, &example.code) {
        Ok(tokens) => grammar.render(request, &tokens),
        Err(_) => {
            let rules = grammar.text()?;
            rules.finish(request, &rules.mark(request, &example.code).ok()?.draft)
        }
    };
    Some(rendered.ok()?.entities)
}
