//! From a configuration to a finished pack: fit the weights, calibrate, and score.

use std::collections::BTreeMap;

use namebound::{Engine, Pack, Settings};

use crate::{
    BuiltInJudge, Config, Error, Event, Example, Examples, Listing, Report, Result, Run, TestSet,
    Trial, calibrate, cross_validation, evaluate, frozen, trainer, verdicts, write_atomically,
};

/// The start of the names of the scores on the verdicts.
const CROSS_VALIDATED: &str = "cross-validated";

/// Trains any weights, calibrates on [`Config::held_out`] or [`Config::verdicts`], scores
/// on [`Config::test`], and writes the pack to [`Config::output`].
///
/// On one machine's CPU, the same configuration, settings and data give the same pack, however often the run
/// is interrupted. Returns `None` if it paused at [`Run::pause_at`].
pub fn train(
    config: &Config,
    run: &Run,
    settings: &Settings,
    mut on_event: impl FnMut(Event),
) -> Result<Option<Pack>> {
    // Read first, so that a wrong path shows now and not after hours.
    let scoring = Scoring::read(config, settings)?;
    let (examples, credits) = frozen::read_examples(config, &mut on_event)?;
    let pack = match config.architecture.has_weights() {
        true => trainer::fit(config, run, settings, &mut on_event)?,
        false => Some(frozen::describe(config, run, settings)?),
    };
    let Some(mut pack) = pack else { return Ok(None) };
    if !credits.is_empty() {
        pack = pack.with_examples(&examples, credits);
    }
    scoring.finish(pack, &mut on_event).map(Some)
}

/// Gives the pack that `config` trained earlier its present [`Config::decoding`], then calibrates,
/// scores and writes it as [`train`] does. The weights and the examples stay.
pub fn recalibrate(
    config: &Config,
    settings: &Settings,
    mut on_event: impl FnMut(Event),
) -> Result<Pack> {
    let scoring = Scoring::read(config, settings)?;
    let mut pack = namebound::read_pack(&config.output)?;
    let manifest = pack.manifest();
    if manifest.language != config.language || manifest.architecture != config.architecture {
        return Err(Error::content(&config.output, "another configuration trained it"));
    }
    pack.decoding_mut().iter_mut().for_each(|decoding| *decoding = config.decoding);
    *pack.calibration_mut() = None;
    pack.scores_mut().clear();
    scoring.finish(pack, &mut on_event)
}

type LoadedSet<'a> = (&'a TestSet, Vec<Example>);

/// The examples that a trained pack is calibrated and scored on.
struct Scoring<'a> {
    config: &'a Config,
    settings: &'a Settings,
    held_out: Vec<LoadedSet<'a>>,
    verdicts: Option<Vec<Vec<Trial>>>,
    test: Vec<LoadedSet<'a>>,
}

impl<'a> Scoring<'a> {
    /// Fails unless every example can be read and every source opened.
    fn read(config: &'a Config, settings: &'a Settings) -> Result<Self> {
        let held_out = read_sets(&config.held_out)?;
        let verdicts = config.verdicts.as_deref().map(verdicts::read).transpose()?;
        let test = read_sets(&config.test)?;
        let engine = Engine::builder().settings(settings.clone()).build()?;
        let examples = held_out.iter().chain(&test).flat_map(|(_, examples)| examples);
        let by_source = BTreeMap::from_iter(examples.map(|it| (it.source_key(), it)));
        for example in by_source.into_values() {
            engine
                .open_with(&example.source, &example.source_options(&settings.source_options()))?;
        }
        Ok(Self { config, settings, held_out, verdicts, test })
    }

    /// The pack is written after each stage, so that a failure loses only the stage that it hit.
    fn finish(&self, mut pack: Pack, on_event: &mut dyn FnMut(Event)) -> Result<Pack> {
        let path = &self.config.output;
        if !self.held_out.is_empty() {
            let reports = self.score(&pack, &self.held_out, on_event)?;
            let trials = Vec::from_iter(reports.into_iter().flat_map(|report| report.trials));
            *pack.calibration_mut() = Some(calibrate(&trials, self.config.confidence_prior));
        }
        if let Some(verdicts) = &self.verdicts {
            let (calibration, scores) = cross_validation::calibrate(verdicts);
            *pack.calibration_mut() = Some(calibration);
            let scores = BTreeMap::from(scores.map(|(measure, score)| (measure.to_owned(), score)));
            on_event(Event::Scored { set: CROSS_VALIDATED, scores: &scores });
            let named = |(measure, score)| (format!("{CROSS_VALIDATED} {measure}"), score);
            pack.scores_mut().extend(scores.into_iter().map(named));
        }
        write_atomically(path, &pack.to_bytes())?;
        on_event(Event::Wrote { path });

        if !self.test.is_empty() {
            let reports = self.score(&pack, &self.test, on_event)?;
            for (report, (set, _)) in reports.into_iter().zip(&self.test) {
                let named = |(measure, score)| (format!("{} {measure}", set.name), score);
                pack.scores_mut().extend(report.scores.into_iter().map(named));
            }
            write_atomically(path, &pack.to_bytes())?;
        }
        Ok(pack)
    }

    fn score(
        &self,
        pack: &Pack,
        sets: &[LoadedSet],
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Vec<Report>> {
        let engine =
            Engine::builder().settings(self.settings.clone()).pack(pack.clone()).build()?;
        let mut reports = Vec::new();
        for (set, examples) in sets {
            let mut judge = if set.useful {
                BuiltInJudge::useful()
            } else {
                BuiltInJudge::new(set.keep_distinct)
            };
            let progress = |done| on_event(Event::Scoring { done, examples: examples.len() });
            let report = evaluate(&engine, examples, &Listing::Nearest, &mut judge, progress)?;
            on_event(Event::Scored { set: &set.name, scores: &report.scores });
            reports.push(report);
        }
        Ok(reports)
    }
}

fn read_sets(sets: &[TestSet]) -> Result<Vec<LoadedSet<'_>>> {
    sets.iter().map(|set| Ok((set, read_set(set)?))).collect()
}

fn read_set(set: &TestSet) -> Result<Vec<Example>> {
    let mut examples = Examples::read_all(&set.examples, set.source.as_deref())?;
    examples.retain(|example| set.only.is_empty() || example.is_from(&set.only));
    if examples.is_empty() {
        return Err(Error::content(&set.examples, "no example has a source that `only` names"));
    }
    Ok(examples)
}
