//! From a configuration to a finished pack: fit the weights, calibrate, and score.

use std::collections::BTreeSet;

use namebound::{Engine, Pack, Settings};

use crate::{
    BuiltInJudge, Config, Error, Event, Example, Examples, Listing, Report, Result, Run, TestSet,
    calibrate, evaluate, trainer, write_atomically,
};

/// Trains a generator and a retriever jointly, calibrates them on [`Config::held_out`], scores them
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
    let pack = trainer::fit(config, run, settings, &mut on_event)?;
    pack.map(|pack| scoring.finish(pack, &mut on_event)).transpose()
}

/// Gives the pack that `config` trained earlier its present [`Config::decoding`], then calibrates,
/// scores and writes it as [`train`] does. The weights stay.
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
    test: Vec<LoadedSet<'a>>,
}

impl<'a> Scoring<'a> {
    /// Fails unless every example can be read and every source opened.
    fn read(config: &'a Config, settings: &'a Settings) -> Result<Self> {
        let held_out = read_sets(&config.held_out)?;
        let test = read_sets(&config.test)?;
        let engine = Engine::builder().settings(settings.clone()).build()?;
        let examples = held_out.iter().chain(&test).flat_map(|(_, examples)| examples);
        for source in BTreeSet::from_iter(examples.map(|example| &example.source)) {
            engine.open(source)?;
        }
        Ok(Self { config, settings, held_out, test })
    }

    /// The pack is written after each stage, so that a failure loses only the stage that it hit.
    fn finish(&self, mut pack: Pack, on_event: &mut dyn FnMut(Event)) -> Result<Pack> {
        let path = &self.config.output;
        if !self.held_out.is_empty() {
            let reports = self.score(&pack, &self.held_out, on_event)?;
            let trials = Vec::from_iter(reports.into_iter().flat_map(|report| report.trials));
            *pack.calibration_mut() = Some(calibrate(&trials, self.config.confidence_prior));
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
            let mut judge = BuiltInJudge::new(set.keep_distinct);
            let progress = |done| on_event(Event::Scoring { done, examples: examples.len() });
            let report = evaluate(&engine, examples, &Listing::Nearest, &mut judge, progress)?;
            on_event(Event::Scored { set: &set.name, scores: &report.scores });
            reports.push(report);
        }
        Ok(reports)
    }
}

fn read_sets(sets: &[TestSet]) -> Result<Vec<LoadedSet<'_>>> {
    let read = |set: &TestSet| Examples::read_all(&set.examples, set.source.as_deref());
    sets.iter().map(|set| Ok((set, read(set)?))).collect()
}
