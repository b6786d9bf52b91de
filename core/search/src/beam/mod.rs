//! Batched beam search under a language's constraint.

mod constraint;
mod finished;
mod hypothesis;
mod pause;
mod single;

use namebound_entity::EntityId;

use self::pause::pause;
use self::single::Beam;
use crate::{BoundRequest, Error, GenerationConfig, Outcome, Result, Session, Step};

/// One outcome for each request. The outer error is the session's, and so concerns them all.
pub(crate) async fn search(
    mut session: impl Session,
    batch: &[BoundRequest<'_>],
    picks: &[Vec<EntityId>],
    config: GenerationConfig,
    width: usize,
) -> Result<Vec<Result<Outcome>>> {
    let beams = batch.iter().map(|&bound| Beam::new(bound, config, width));
    let mut beams = beams.collect::<Result<Vec<_>>>()?;
    let mut first_step = 0;
    for _ in 0..config.max_steps {
        pause().await;
        let steps = beams.iter().enumerate().flat_map(|(request, beam)| beam.steps(request));
        let steps: Vec<Step> = steps.collect();
        if steps.is_empty() {
            break;
        }
        let scored = session.score(&steps).await?;
        if scored.len() != steps.len() {
            let message = format!("the generator scored {} steps of {}", scored.len(), steps.len());
            return Err(Error::Model(message));
        }
        let mut scored = scored.into_iter();
        for beam in &mut beams {
            let own = Vec::from_iter(scored.by_ref().take(beam.live_count()));
            let next_step = first_step + own.len();
            beam.advance(first_step, own, &|pieces| session.spell(pieces));
            first_step = next_step;
        }
    }
    let mut outcomes = Vec::new();
    for (request, beam) in beams.into_iter().enumerate() {
        let explains = batch[request].explains;
        let attention = if explains { session.attention(request).await? } else { Vec::new() };
        outcomes.push(beam.finish(&picks[request], &attention));
    }
    Ok(outcomes)
}
