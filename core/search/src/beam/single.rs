//! The search of one request.

use namebound_entity::EntityId;

use super::constraint::Spell;
use super::greedy::Greedy;
use super::hypothesis::{Hypothesis, Scores};
use super::judge::Judge;
use super::lookahead::Lookahead;
use super::{Strategy, wide};
use crate::{
    AttentionWeights, BoundRequest, Error, GenerationConfig, Outcome, Result, Scored, Session, Step,
};

pub(super) struct Search<'a> {
    /// The request's position in its batch.
    request: usize,
    judge: Judge<'a>,
    /// `None` for a beam.
    greedy: Option<Greedy>,
    width: usize,
    /// Those of a beam. A greedy search counts its own.
    steps_left: usize,
    /// Best first, each with its scores once they are known.
    live: Vec<(Hypothesis, Option<Scores>)>,
    /// The number of the first step that is to be scored.
    first_step: usize,
    lookahead: Lookahead,
    /// The best hypothesis of the last step that had any.
    furthest: Hypothesis,
    /// What stopped this request, while the others of its batch go on.
    failure: Option<Error>,
}

impl<'a> Search<'a> {
    pub fn new(
        request: usize,
        bound: BoundRequest<'a>,
        config: GenerationConfig,
        strategy: Strategy,
    ) -> Result<Self> {
        let width = strategy.width();
        let greedy = matches!(strategy, Strategy::Greedy(_))
            .then(|| Greedy::new(width, config.max_steps, bound.wants_alternatives));
        Ok(Self {
            request,
            judge: Judge::new(bound, config, strategy)?,
            greedy,
            width,
            steps_left: config.max_steps,
            live: Vec::from_iter((config.max_steps > 0).then(Default::default)),
            first_step: 0,
            lookahead: Lookahead::default(),
            furthest: Hypothesis::default(),
            failure: None,
        })
    }

    /// Numbers the steps that it wants scored from `first_step` on, and gives the next number.
    pub fn plan(&mut self, first_step: usize, session: &impl Session) -> usize {
        self.first_step = first_step;
        let waiting = waiting(self.request, &self.live);
        if self.greedy.is_some() {
            self.lookahead.guess(&waiting, first_step, session, &self.judge);
        } else if let [Step { after: None, .. }] = waiting[..] {
            self.lookahead.guess_openings(self.request, first_step, session, &self.judge);
        }
        first_step + waiting.len() + self.lookahead.steps(self.request).count()
    }

    pub fn steps(&self) -> impl Iterator<Item = Step<'_>> {
        waiting(self.request, &self.live).into_iter().chain(self.lookahead.steps(self.request))
    }

    /// Takes the options of its [steps](Self::steps), and goes as far as those reach.
    pub fn advance(&mut self, scored: &mut impl Iterator<Item = Vec<Scored>>, spell: Spell) {
        let mut scored = (self.first_step..).zip(scored);
        for (_, scores) in self.live.iter_mut().filter(|(_, scores)| scores.is_none()) {
            *scores = scored.next();
        }
        self.lookahead.keep(&mut scored);
        while !self.live.is_empty() && self.live.iter().all(|(_, scores)| scores.is_some()) {
            if let Err(error) = self.extend(spell) {
                self.live.clear();
                self.failure = Some(error);
            }
        }
    }

    fn extend(&mut self, spell: Spell) -> Result<()> {
        let mut forks = Vec::new();
        for (parent, scores) in std::mem::take(&mut self.live) {
            let (step, options) = scores.expect("every live hypothesis is scored");
            forks.push(self.judge.fork(parent, step, options)?);
        }
        let children = match &mut self.greedy {
            Some(greedy) => greedy.extend(forks, &mut self.judge, spell)?,
            None => wide::extend(&forks, self.width, &mut self.judge, spell)?,
        };
        let Some(best) = children.first().filter(|_| !self.judge.missing.is_certain()) else {
            return Ok(());
        };
        // The drafts that go on beside an answer are no news about it.
        if self.greedy.is_none() || best.merit > self.judge.finished.best_merit() {
            self.furthest = best.clone();
        }
        if self.judge.bound.watch.is_some_and(|watch| watch(&self.furthest.draft.text).is_break()) {
            return Err(Error::Cancelled);
        }
        if self.greedy.is_none() {
            self.steps_left -= 1;
        }
        for child in children.into_iter().filter(|_| self.steps_left > 0) {
            let scores = self.lookahead.take(&child);
            self.live.push((child, scores));
        }
        Ok(())
    }

    pub fn finish(
        mut self,
        picks: &[EntityId],
        attention: &[(EntityId, AttentionWeights)],
    ) -> Result<Outcome> {
        if let Some(failure) = self.failure {
            return Err(failure);
        }
        if self.greedy.as_ref().is_none_or(Greedy::is_cut) {
            self.judge.cut_short(&self.furthest);
        }
        let mut outcome = self.judge.outcome(picks, attention)?;
        if let Some(greedy) = &self.greedy {
            let best = outcome.candidates[0].confidence;
            for candidate in &mut outcome.candidates {
                candidate.evidence.interventions = greedy.interventions();
                // By regret, a long draft may rank above a likelier short one.
                candidate.confidence = candidate.confidence.min(best);
            }
        }
        Ok(outcome)
    }
}

/// The steps of the hypotheses that are not yet scored.
fn waiting(request: usize, live: &[(Hypothesis, Option<Scores>)]) -> Vec<Step<'_>> {
    let unscored = live.iter().filter(|(_, scores)| scores.is_none());
    unscored.map(|(it, _)| Step { request, after: it.after, draft: &it.draft }).collect()
}
