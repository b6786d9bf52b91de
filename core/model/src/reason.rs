//! Why code names an entity: what else could have stood there, and what the entity attended to.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use burn::tensor::Tensor;
use namebound_entity::EntityId;
use namebound_kernels::{Edges, dot};

use crate::{Outcome, Result, Values};

const RUNNERS_UP: usize = 3;

/// Why a candidate names an entity. It is made only for a job that [asks](crate::Job::explains).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reason {
    /// The entity.
    pub entity: EntityId,
    /// Its probability at the first step that chose it. `None` if no step did: rendering added it,
    /// or it was spelled.
    pub probability: Option<f32>,
    /// The likeliest other entities that the language allowed at that step, best first.
    pub runners_up: Vec<(EntityId, f32)>,
    /// The bytes of words of the request, in order, each with its share of the entity's attention,
    /// averaged over the retriever's heads and layers. The rest went to the request's end.
    pub attention: Vec<(Range<usize>, f32)>,
}

pub(crate) type Attended = Vec<(Range<usize>, f32)>;

impl Reason {
    /// The choice of `entity` among `offered`, which has each one's probability. An entity that is
    /// offered in several ways has their sum.
    pub(crate) fn of_choice(
        entity: EntityId,
        offered: impl IntoIterator<Item = (EntityId, f32)>,
    ) -> Self {
        let mut others = HashMap::new();
        for (id, probability) in offered {
            *others.entry(id).or_insert(0.0) += probability;
        }
        let probability = others.remove(&entity);
        let mut runners_up = Vec::from_iter(others);
        runners_up.sort_by(|left, right| right.1.total_cmp(&left.1).then(left.0.cmp(&right.0)));
        runners_up.truncate(RUNNERS_UP);
        Self { entity, probability, runners_up, attention: Vec::new() }
    }

    pub(crate) fn renumber(&mut self, ids: &[EntityId]) {
        self.entity = ids[self.entity];
        self.runners_up.iter_mut().for_each(|(entity, _)| *entity = ids[*entity]);
    }
}

impl Outcome {
    /// Turns the choices that a search recorded into one reason for each entity of each candidate.
    pub(crate) fn explain(&mut self) {
        let Some(attention) = self.attention.take() else { return };
        for candidate in &mut self.candidates {
            let choices = std::mem::take(&mut candidate.reasons);
            for &entity in &candidate.rendered.entities {
                let choice = choices.iter().find(|choice| choice.entity == entity).cloned();
                let mut reason = choice.unwrap_or_else(|| Reason::of_choice(entity, []));
                let own = attention.iter().find(|(id, _)| *id == entity);
                reason.attention = own.map(|(_, words)| words.clone()).unwrap_or_default();
                candidate.reasons.push(reason);
            }
        }
    }
}

/// The inputs of one attention layer. The fused kernel does not give its weights, so they are
/// worked out again from these.
#[derive(Clone, Debug)]
pub(crate) struct Gaze {
    pub queries: Tensor<2>,
    pub keys: Tensor<2>,
    pub bias: Tensor<2>, // [edges, heads]
    pub edges: Arc<Edges>,
}

/// For each query, the weight of each of its edges, averaged over heads and over layers that have
/// the same edges.
pub(crate) async fn mean_weights(layers: &[Gaze]) -> Result<Vec<Vec<f32>>> {
    let Some(Gaze { edges, .. }) = layers.first() else { return Ok(Vec::new()) };
    let mut means: Vec<_> = edges.queries().map(|own| vec![0.0; own.len()]).collect();
    for layer in layers {
        let queries = Values::read(layer.queries.clone()).await?;
        let keys = Values::read(layer.keys.clone()).await?;
        let bias = Values::read(layer.bias.clone()).await?;
        let heads = bias.shape[1];
        let size = queries.shape[1] / bias.shape[1];
        for (query, (own, means)) in edges.queries().zip(&mut means).enumerate() {
            for (head, part) in queries.row(query).chunks(size).enumerate() {
                let score = |edge: usize| {
                    dot(part, &keys.row(edges.key(edge))[head * size..][..size])
                        + bias.row(edge)[head]
                };
                let scores: Vec<f32> = own.clone().map(score).collect();
                let top = scores.iter().copied().fold(f32::MIN, f32::max);
                let powers = scores.iter().map(|score| (score - top).exp());
                let total = powers.clone().sum::<f32>() * (heads * layers.len()) as f32;
                means.iter_mut().zip(powers).for_each(|(mean, power)| *mean += power / total);
            }
        }
    }
    Ok(means)
}

#[cfg(test)]
mod tests {
    use burn::tensor::Device;
    use namebound_kernels::{attend, matrix};

    use super::*;

    #[test]
    fn weights_are_those_that_the_kernel_uses() {
        let table = |shape: [usize; 2], step: f32| {
            let values = (0..shape[0] * shape[1]).map(|at| (at as f32 * step).sin());
            matrix(values.collect(), shape, &Device::flex())
        };
        // With one feature for each key, the kernel's mixed features are its weights.
        let mut edges = Edges::new(3);
        for _ in 0..2 {
            (0..3).for_each(|key| edges.push(key, &[0, 1, 2].map(|at| f32::from(at == key))));
            edges.end_query();
        }
        let queries = table([2, 8], 0.7);
        let keys = table([3, 8], 1.3);
        let bias = table([6, 2], 2.1);
        let edges = Arc::new(edges);
        let mixed = attend(queries.clone(), keys.clone(), keys.clone(), bias.clone(), &edges);
        let mixed = pollster::block_on(Values::read(mixed)).unwrap();
        let gaze = Gaze { queries, keys, bias, edges };
        let means = pollster::block_on(mean_weights(&[gaze.clone(), gaze])).unwrap();
        for (query, key) in (0..2).flat_map(|query| (0..3).map(move |key| (query, key))) {
            let wanted = (mixed.row(query)[8 + key] + mixed.row(query)[11 + key]) / 2.0;
            assert!((means[query][key] - wanted).abs() < 1e-5, "{means:?}");
        }
    }

    #[test]
    fn a_choice_keeps_its_best_rivals() {
        let offered = [(4, 0.25), (7, 0.125), (4, 0.25), (1, 0.01), (2, 0.2), (9, 0.05)];
        let reason = Reason::of_choice(4, offered);
        assert_eq!(reason.probability, Some(0.5));
        assert_eq!(reason.runners_up, [(2, 0.2), (7, 0.125), (9, 0.05)]);
    }
}
