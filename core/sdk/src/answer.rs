//! What a request gives.

use namebound_entity::{Catalog, EntityId};
use namebound_model::Outcome;
use serde::Serialize;

/// Code that passed its language's check. It serializes to the command line's result line.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The code.
    pub code: String,
    /// The entities that the code uses, each after its parent's name: `orders.total`.
    pub entities: Vec<String>,
    /// The same entities, as places in the source's catalog.
    #[serde(skip)]
    pub used: Vec<EntityId>,
    /// The model's probability of this code, from 0 to 1. It is not calibrated.
    pub confidence: f32,
    /// What the user should be shown: the source's warnings, then this answer's.
    pub warnings: Vec<String>,
    /// Other code that passed the check, best first.
    pub alternatives: Vec<Alternative>,
    /// The entities that the model weighed or the code uses, highest score first.
    #[serde(skip)]
    pub considered: Vec<ScoredEntity>,
}

/// Less likely code for the same request.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Alternative {
    /// The code.
    pub code: String,
    /// As [`Answer::confidence`].
    pub confidence: f32,
}

/// An entity that the model could have used.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ScoredEntity {
    /// Its place in the source's catalog.
    pub id: EntityId,
    /// Its name, after its parent's.
    pub name: String,
    /// Its kind.
    pub kind: String,
    /// Its highest probability at any step of writing the code.
    pub score: f32,
    /// Whether the code uses it. Rendering can add one that scored low, such as a join's key.
    pub used: bool,
}

impl Answer {
    pub(crate) fn new(outcome: Outcome, catalog: &Catalog) -> Self {
        let mut candidates = outcome.candidates.into_iter();
        let best = candidates.next().expect("an outcome has a candidate");
        let used = best.rendered.entities;
        let mut considered: Vec<_> =
            (catalog.entities.iter().zip(outcome.entity_scores).enumerate())
                .filter(|(id, (_, score))| *score > 0.0 || used.contains(id))
                .map(|(id, (entity, score))| ScoredEntity {
                    id,
                    name: catalog.qualified_name(id),
                    kind: entity.kind.clone(),
                    score,
                    used: used.contains(&id),
                })
                .collect();
        considered.sort_by(|left, right| right.score.total_cmp(&left.score));
        let alternatives = candidates
            .map(|other| Alternative { code: other.rendered.code, confidence: other.probability });
        Self {
            code: best.rendered.code,
            entities: used.iter().map(|&id| catalog.qualified_name(id)).collect(),
            confidence: best.probability,
            warnings: catalog.warnings.iter().cloned().chain(best.rendered.warnings).collect(),
            alternatives: alternatives.collect(),
            considered,
            used,
        }
    }
}
