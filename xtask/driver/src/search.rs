//! Beam search over a stock model's whole vocabulary, with no mask and no end.

use anyhow::Result;
use namebound::model::{HostMatrix, Tensor};
use namebound_kernels::{log_sum_exp, top};

#[derive(Clone, Default)]
struct Sequence {
    tokens: Vec<u32>,
    score: f32,
    /// The number of the row that its last token follows.
    row: usize,
}

pub struct Beam {
    width: usize,
    /// Best first.
    live: Vec<Sequence>,
    /// The number of the next row to be scored.
    row: usize,
}

impl Beam {
    /// A beam whose first scores will be those of the row numbered `row`.
    pub fn new(width: usize, row: usize) -> Self {
        Self { width, live: vec![Sequence::default()], row }
    }

    /// Extends the sequences, given a row of logits for each.
    pub fn advance(&mut self, logits: Tensor<2>) -> Result<()> {
        let read = |tensor| pollster::block_on(HostMatrix::read(tensor));
        // Greedy decoding compares scores within one row only, here as in the peers.
        let totals = match self.width {
            1 => vec![0.0],
            _ => read(log_sum_exp(logits.clone()))?.data,
        };
        let logits = read(logits)?;
        let mut best = Vec::new();
        for (parent, sequence) in self.live.iter().enumerate() {
            let offset = sequence.score - totals[parent];
            let found = top(logits.row(parent), self.width, f32::MIN).into_iter();
            best.extend(found.map(|(token, logit)| (logit + offset, parent, token as u32)));
        }
        best.sort_by(|left, right| right.0.total_cmp(&left.0));
        best.truncate(self.width);
        let extend = |(score, parent, token): (f32, usize, u32)| Sequence {
            tokens: [&self.live[parent].tokens[..], &[token]].concat(),
            score,
            row: self.row + parent,
        };
        self.live = best.into_iter().map(extend).collect();
        self.row += logits.shape[0];
        Ok(())
    }

    /// What to feed next: each sequence's last token, and the row before it.
    pub fn steps(&self) -> (Vec<u32>, Vec<Option<usize>>) {
        self.live.iter().filter_map(|it| Some((*it.tokens.last()?, Some(it.row)))).unzip()
    }

    pub fn best(&self) -> &[u32] {
        &self.live[0].tokens
    }
}

#[cfg(test)]
mod tests {
    use namebound::model::Device;

    use super::*;

    #[test]
    fn a_wider_beam_finds_the_sequence_that_starts_less_likely() {
        let logits = |rows: &[[f32; 3]]| {
            let data = rows.concat().into_iter().map(f32::ln).collect();
            HostMatrix { shape: [rows.len(), 3], data }.into_tensor(&Device::flex())
        };
        // The first of the second rows sums to ten, which must not count in its favour.
        let first = [[0.1, 0.5, 0.4]];
        let second = [[3.0, 3.0, 4.0], [0.9, 0.05, 0.05]];
        for (width, tokens, parents) in [(1, [1, 2], &[8][..]), (2, [2, 0], &[9, 8])] {
            let mut beam = Beam::new(width, 7);
            beam.advance(logits(&first)).unwrap();
            beam.advance(logits(&second[..width])).unwrap();
            assert_eq!(beam.best(), tokens);
            assert_eq!(Vec::from_iter(beam.steps().1.into_iter().flatten()), parents);
        }
    }
}
