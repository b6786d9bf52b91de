//! Fitting a pack's ranking and confidence to answers whose rightness is known.

use std::collections::BTreeSet;

use namebound_search::{Calibration, Evidence, Measures};
use serde::{Deserialize, Serialize};

/// The deviation of the normal prior around each weight's start, unless another is given.
pub(crate) const DEFAULT_PRIOR: f64 = 1.0;
const SWEEPS: usize = 200;
/// A fit is done once a sweep moves no weight further than this.
const SETTLED: f64 = 1e-5;
/// How the names of the measures start that only chance could make a sign of a right answer.
const RISKS: [&str; 7] = [
    Evidence::DOUBT,
    Evidence::SURPRISE,
    Evidence::MEAN_SURPRISE,
    Evidence::WORST_SURPRISE,
    Evidence::REGRET,
    Evidence::MISSING,
    Evidence::RIVALRY,
];
/// Calibration error is measured over this many equal ranges of confidence.
const BINS: usize = 10;
/// An answer with this confidence or more is a sure one.
const SURE: f32 = 0.9;

/// One candidate for a held-out example.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trial {
    /// What the model could know of it.
    pub evidence: Evidence,
    /// Whether it was right.
    pub is_right: bool,
}

/// One choice among options, each with its measures and whether it is a right one.
type Choice = Vec<(Measures, bool)>;

/// The calibration under which the right candidates of each example are likeliest.
///
/// `deviation` is that of the prior on the confidence's weights, and must be positive. It is usually
/// 1, and a smaller one gives more cautious confidence.
pub fn calibrate(examples: &[Vec<Trial>], deviation: f64) -> Calibration {
    let examples = without_rivals(examples);
    let mut calibration = Calibration::default();
    calibration.ranking = fit_ranking(&examples);
    // Without these the pack stays in format 1, which earlier releases read.
    let later = [Evidence::MEAN_SURPRISE, Evidence::WORST_SURPRISE, Evidence::REGRET];
    let is_weighed = |name: &str| !later.contains(&name);
    calibration.confidence = fit_confidence(&examples, &calibration, is_weighed, deviation);
    calibration
}

/// A rival has its answer's evidence, and is never ranked against it.
pub(crate) fn without_rivals(examples: &[Vec<Trial>]) -> Vec<Vec<Trial>> {
    let mut examples = examples.to_vec();
    for trials in &mut examples {
        trials.dedup_by(|rival, answer| rival.evidence == answer.evidence);
    }
    examples
}

/// The candidate that a calibration puts first, with its share. A refusal has none.
pub(crate) fn best<'a>(trials: &'a [Trial], calibration: &Calibration) -> Option<(&'a Trial, f32)> {
    let shares = calibration.shares(trials.iter().map(|trial| &trial.evidence));
    trials.iter().zip(shares).rev().max_by(|left, right| left.1.total_cmp(&right.1))
}

pub(crate) fn fit_ranking(examples: &[Vec<Trial>]) -> Measures {
    let among = |trials: &Vec<Trial>| {
        trials.iter().map(|trial| (trial.evidence.for_ranking(), trial.is_right)).collect()
    };
    let mut ranking = fit(&Vec::from_iter(examples.iter().map(among)), DEFAULT_PRIOR);
    // With no example to tell candidates apart, the model's own order stands.
    ranking.entry(Evidence::MERIT.into()).or_insert(1.0);
    ranking
}

/// Logistic regression over the measures of the candidates that `ranked` puts first.
pub(crate) fn fit_confidence(
    examples: &[Vec<Trial>],
    ranked: &Calibration,
    is_weighed: impl Fn(&str) -> bool,
    deviation: f64,
) -> Measures {
    let mut answers = Vec::new();
    let mut means = Measures::new();
    for (best, share) in examples.iter().filter_map(|trials| best(trials, ranked)) {
        let mut measures = best.evidence.for_confidence(share);
        measures.retain(|name, _| name == Evidence::BASE || is_weighed(name));
        for (name, value) in &measures {
            *means.entry(name.clone()).or_default() += value;
        }
        answers.push((measures, best.is_right));
    }
    // Measures around zero hardly move the base, so the descent takes a tenth of the sweeps.
    means.retain(|name, _| name != Evidence::BASE && !name.starts_with(Evidence::DOUBT));
    means.values_mut().for_each(|sum| *sum /= answers.len() as f32);
    let mean = |name: &str| means.get(name).copied().unwrap_or(0.0);
    let choices = answers.into_iter().map(|(mut measures, is_right)| {
        measures.iter_mut().for_each(|(name, value)| *value -= mean(name));
        // The choice is between "right" and an option with no measures.
        vec![(measures, is_right), (Measures::new(), !is_right)]
    });
    let mut weights = fit(&Vec::from_iter(choices), deviation);
    let at_means: f32 = weights.iter().map(|(name, weight)| weight * mean(name)).sum();
    *weights.entry(Evidence::BASE.into()).or_default() -= at_means;
    weights
}

/// The weights of a softmax over options, by coordinate descent. No risk may speak for an option.
fn fit(choices: &[Choice], deviation: f64) -> Measures {
    let tells = |choice: &&Choice| choice.iter().any(|it| it.1) && !choice.iter().all(|it| it.1);
    let choices: Vec<&Choice> = choices.iter().filter(tells).collect();
    let options = || choices.iter().flat_map(|choice| choice.iter());
    let names: BTreeSet<&String> = options().flat_map(|option| option.0.keys()).collect();
    let mut weights: Vec<Weight> = names.into_iter().map(|it| Weight::new(it, &choices)).collect();
    let rights: Vec<Vec<bool>> =
        choices.iter().map(|choice| choice.iter().map(|it| it.1).collect()).collect();
    let mut scores: Vec<Vec<f64>> = rights.iter().map(|row| vec![0.0; row.len()]).collect();
    weights.iter().for_each(|weight| weight.shift(weight.value, &mut scores));
    for _ in 0..SWEEPS {
        let steps = weights.iter_mut().map(|it| it.improve(&mut scores, &rights, deviation));
        if steps.fold(0.0, f64::max) < SETTLED {
            break;
        }
    }
    let kept = weights.into_iter().filter(|weight| weight.value != 0.0);
    kept.map(|weight| (weight.name.to_owned(), weight.value as f32)).collect()
}

struct Weight<'a> {
    name: &'a str,
    start: f64,
    value: f64,
    /// Its measure of each option of each choice.
    column: Vec<Vec<f64>>,
}

impl<'a> Weight<'a> {
    fn new(name: &'a str, choices: &[&Choice]) -> Self {
        let measure = |option: &(Measures, bool)| option.0.get(name).map_or(0.0, |&it| it.into());
        let column = choices.iter().map(|choice| choice.iter().map(measure).collect()).collect();
        let start = f64::from(name == Evidence::MERIT);
        Self { name, start, value: start, column }
    }

    fn shift(&self, step: f64, scores: &mut [Vec<f64>]) {
        let pairs = scores.iter_mut().flatten().zip(self.column.iter().flatten());
        pairs.for_each(|(score, measure)| *score += step * measure);
    }

    /// One step of Newton's method. Returns its length.
    fn improve(&mut self, scores: &mut [Vec<f64>], rights: &[Vec<bool>], deviation: f64) -> f64 {
        // The base rate is whatever the examples say.
        let pull = if self.name == Evidence::BASE { 0.01 } else { deviation.powi(-2) };
        let mut slope = pull * (self.start - self.value);
        let mut curvature = pull;
        for ((scores, rights), measures) in scores.iter().zip(rights).zip(&self.column) {
            let options = || scores.iter().copied().zip(measures.iter().copied());
            let (mean, variance) = moments(options());
            let right = options().zip(rights).filter(|it| *it.1).map(|it| it.0);
            slope += moments(right).0 - mean;
            curvature += variance;
        }
        let is_risk = RISKS.iter().any(|start| self.name.starts_with(start));
        let most = if is_risk { 0.0 } else { f64::INFINITY };
        let value = (self.value + (slope / curvature).clamp(-0.5, 0.5)).min(most);
        let step = value - self.value;
        self.shift(step, scores);
        self.value = value;
        step.abs()
    }
}

/// The mean and the variance of some measures, under a softmax of their scores.
fn moments(options: impl Iterator<Item = (f64, f64)> + Clone) -> (f64, f64) {
    let best = options.clone().map(|it| it.0).fold(f64::MIN, f64::max);
    let sum = |power| options.clone().map(|it| (it.0 - best).exp() * it.1.powi(power)).sum::<f64>();
    let mean = sum(1) / sum(0);
    (mean, (sum(2) / sum(0) - mean * mean).max(0.0))
}

/// How well some confidences foretold which answers were right, in percent.
pub(crate) fn confidence_scores(mut answers: Vec<(f32, bool)>) -> Vec<(&'static str, f64)> {
    let mut gaps = [0.0; BINS];
    for &(confidence, is_right) in &answers {
        let bin = ((confidence * BINS as f32) as usize).min(BINS - 1);
        gaps[bin] += f64::from(confidence) - f64::from(is_right);
    }
    let error = gaps.iter().map(|gap| gap.abs()).sum::<f64>() / answers.len().max(1) as f64;
    answers.sort_by(|left, right| right.0.total_cmp(&left.0));
    let half = &answers[..answers.len().div_ceil(2)];
    let sure = &answers[..answers.partition_point(|it| it.0 >= SURE)];
    let percent = |part: usize, whole: usize| 100.0 * part as f64 / whole.max(1) as f64;
    let right = |some: &[(f32, bool)]| percent(some.iter().filter(|it| it.1).count(), some.len());
    let mut scores = vec![
        ("calibration_error", 100.0 * error),
        ("confident_half", right(half)),
        ("sure", percent(sure.len(), answers.len())),
    ];
    scores.extend((!sure.is_empty()).then(|| ("sure_right", right(sure))));
    scores
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn trial(probability: f32, doubt: Option<&str>, is_right: bool) -> Trial {
        let mut evidence = Evidence::default();
        evidence.log_probability = probability.ln();
        evidence.merit = probability.ln();
        evidence.doubts.extend(doubt.map(|name| (name.to_owned(), 1)));
        Trial { evidence, is_right }
    }

    #[test]
    fn a_telling_doubt_outweighs_probability_and_a_flattering_one_gets_no_weight() {
        let example = vec![trial(0.6, Some("dropped"), false), trial(0.3, Some("odd"), true)];
        let plain = vec![trial(0.8, None, true), trial(0.1, None, false)];
        let fitted = calibrate(&[vec![example.clone(); 30], vec![plain.clone(); 30]].concat(), 1.0);
        let first = |trials: &[Trial]| fitted.shares(trials.iter().map(|it| &it.evidence))[0];
        assert!(first(&example) < 0.2 && first(&plain) > 0.8, "{fitted:?}");
        assert!(!fitted.ranking.contains_key("doubt:odd"));
    }

    #[test]
    fn an_overconfident_model_is_brought_down_to_its_real_rate() {
        let rng = &mut StdRng::seed_from_u64(1);
        let rates = [(0.99, 0.8), (0.6, 0.3)];
        let draws = rates.iter().cycle().take(2000);
        let examples = draws.map(|&(said, real)| vec![trial(said, None, rng.random_bool(real))]);
        let fitted = calibrate(&Vec::from_iter(examples), 1.0);
        for (said, real) in rates {
            let measures = trial(said, None, true).evidence.for_confidence(1.0);
            let weight = |name: &String| fitted.confidence.get(name).copied().unwrap_or(0.0);
            let odds: f32 = measures.iter().map(|(name, value)| weight(name) * value).sum();
            assert!((1.0 / (1.0 + f64::from(-odds).exp()) - real).abs() < 0.04, "{fitted:?}");
        }
    }

    #[test]
    fn surprise_never_raises_confidence() {
        let examples = [vec![trial(0.99, None, false)], vec![trial(0.3, None, true)]];
        assert!(!calibrate(&examples, 1.0).confidence.contains_key("surprise"));
    }

    #[test]
    fn a_narrower_prior_trusts_few_examples_less() {
        let examples = [vec![trial(0.99, None, true)], vec![trial(0.3, None, false)]];
        let weight = |deviation| calibrate(&examples, deviation).confidence["surprise"];
        assert!(weight(1.0) < weight(0.3) && weight(0.3) < 0.0);
    }

    #[test]
    fn rivals_and_refusals_leave_the_fit_as_it_is() {
        let examples = [vec![trial(0.9, None, true)], vec![trial(0.3, None, false)]];
        let with_rival = vec![trial(0.3, None, false), trial(0.3, None, true)];
        assert_eq!(
            calibrate(&[examples[0].clone(), Vec::new(), with_rival], 1.0),
            calibrate(&examples, 1.0)
        );
    }

    #[test]
    fn errors_in_different_ranges_do_not_cancel() {
        let answers = vec![(0.75, true), (0.75, true), (0.25, false), (0.25, false)];
        assert_eq!(
            confidence_scores(answers),
            [("calibration_error", 25.0), ("confident_half", 100.0), ("sure", 0.0)]
        );
    }

    #[test]
    fn sure_answers_are_scored_among_themselves() {
        let answers = vec![(0.5, true), (0.9, true), (0.89, true), (0.99, false)];
        assert_eq!(confidence_scores(answers)[2..], [("sure", 50.0), ("sure_right", 50.0)]);
    }
}
