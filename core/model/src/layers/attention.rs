//! Attention along edges that carry features, as the retrievers use it.

use std::sync::Arc;

use burn::tensor::{Device, Tensor};
use namebound_kernels::{Edges, attend, dot, matrix};

use super::{Init, LayerNorm, Linear, Projection, VarBuilder};
use crate::{Architecture, HostMatrix, Result};

/// Features lie between 0 and 1. This lets them outweigh a dot product without large weights.
const BIAS_SIZE: f32 = 6.0;

/// Edges, with their features on the device.
pub(crate) struct EdgeFeatures {
    edges: Arc<Edges>,
    features: Tensor<2>, // [edges, features]
}

impl EdgeFeatures {
    pub fn new(edges: Edges, device: &Device) -> Self {
        let shape = [edges.count(), edges.feature_count()];
        Self { features: matrix(edges.features().to_vec(), shape, device), edges: Arc::new(edges) }
    }
}

/// Attention whose scores are biased by edge features, and whose output includes them.
pub(crate) struct Attention {
    query: Projection,
    context_norm: LayerNorm,
    key: Linear,
    value: Linear,
    bias: Tensor<2>, // [features, heads]
    output: Linear,
    scale: f32,
}

impl Attention {
    pub fn new(
        vars: &mut VarBuilder,
        name: &str,
        sizes: &Architecture,
        features: usize,
    ) -> Result<Self> {
        let Architecture { width, heads, .. } = *sizes;
        // Positive from the start, so that an untrained retriever already follows the links.
        let follow_links = Init::Uniform { low: 0.0, high: 0.6 };
        Ok(Self {
            query: Projection::new(vars, &format!("{name}.query"), width, width)?,
            context_norm: LayerNorm::new(vars, &format!("{name}.context"), width)?,
            key: Linear::new(vars, &format!("{name}.key"), width, width)?,
            value: Linear::new(vars, &format!("{name}.value"), width, width)?,
            bias: vars.take(format!("{name}.bias"), [features, heads], follow_links)?,
            output: Linear::new(vars, &format!("{name}.output"), width + heads * features, width)?,
            scale: ((width / heads) as f32).sqrt().recip(),
        })
    }

    pub fn forward(
        &self,
        from: Tensor<2>,
        to: Tensor<2>,
        edges: &EdgeFeatures,
    ) -> (Tensor<2>, AttentionInputs) {
        let context = self.context_norm.forward(to);
        let inputs = AttentionInputs {
            queries: self.query.forward(from) * self.scale,
            keys: self.key.forward(context.clone()),
            bias: edges.features.clone().matmul(self.bias.clone() * BIAS_SIZE),
            edges: Arc::clone(&edges.edges),
        };
        let AttentionInputs { queries, keys, bias, edges } = inputs.clone();
        let found = attend(queries, keys, self.value.forward(context), bias, &edges);
        (self.output.forward(found), inputs)
    }
}

/// The inputs of one attention layer. The fused kernel does not give its weights, so they are
/// worked out again from these.
#[derive(Clone, Debug)]
pub(crate) struct AttentionInputs {
    pub queries: Tensor<2>,
    pub keys: Tensor<2>,
    pub bias: Tensor<2>, // [edges, heads]
    pub edges: Arc<Edges>,
}

/// For each query, the weight of each of its edges, averaged over heads and over layers that have
/// the same edges.
pub(crate) async fn mean_weights(layers: &[AttentionInputs]) -> Result<Vec<Vec<f32>>> {
    let Some(AttentionInputs { edges, .. }) = layers.first() else { return Ok(Vec::new()) };
    let mut means: Vec<_> = edges.queries().map(|own| vec![0.0; own.len()]).collect();
    for layer in layers {
        let queries = HostMatrix::read(layer.queries.clone()).await?;
        let keys = HostMatrix::read(layer.keys.clone()).await?;
        let bias = HostMatrix::read(layer.bias.clone()).await?;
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
        let mixed = pollster::block_on(HostMatrix::read(mixed)).unwrap();
        let inputs = AttentionInputs { queries, keys, bias, edges };
        let means = pollster::block_on(mean_weights(&[inputs.clone(), inputs])).unwrap();
        for (query, key) in (0..2).flat_map(|query| (0..3).map(move |key| (query, key))) {
            let wanted = (mixed.row(query)[8 + key] + mixed.row(query)[11 + key]) / 2.0;
            assert!((means[query][key] - wanted).abs() < 1e-5, "{means:?}");
        }
    }
}
