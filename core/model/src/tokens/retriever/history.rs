//! What the retriever is told of a follow-up: which words were said earlier, and which entities
//! the last code has. All of it is zero for a request with no history.

use burn::tensor::Tensor;
use namebound_entity::Request;
use namebound_kernels::matrix;

use super::links::{
    COVERAGE, FEATURES, Features, NAME_WORD, SIMILARITY, VALUE, VALUE_WORD, WHOLE_NAME,
};
use crate::Result;
use crate::layers::{Init, VarBuilder};

/// A word is typed for a follow-up, in its recap, or from an earlier request.
const PARTS: usize = 3;

pub(super) struct HistoryInputs {
    /// `[PARTS, T5's width]`, added to a word's hint.
    parts: Tensor<2>,
    /// `[FEATURES + 1, width]`, from an entity's strongest links to the words that were said
    /// earlier, and from whether the last code has it.
    evidence: Tensor<2>,
}

impl HistoryInputs {
    pub fn new(vars: &mut VarBuilder, outer: usize, width: usize) -> Result<Self> {
        let start = Init::Normal { deviation: 0.15 };
        Ok(Self {
            parts: vars.take("retriever.history.parts".into(), [PARTS, outer], start)?,
            evidence: vars.take(
                "retriever.history.evidence".into(),
                [FEATURES + 1, width],
                start,
            )?,
        })
    }

    /// A row for each word of the requests, and for each one's end.
    pub fn of_words(&self, requests: &[&Request]) -> Tensor<2> {
        let mut rows = Vec::new();
        for request in requests {
            for at in 0..=request.len() {
                let mut row = [0.0; PARTS];
                if let Some(recap) = request.recap().filter(|_| at < request.len()) {
                    row[usize::from(at >= recap.start) + usize::from(at >= recap.end)] = 1.0;
                }
                rows.push(row);
            }
        }
        matrix(rows.concat(), [rows.len(), PARTS], &self.parts.device()).matmul(self.parts.clone())
    }

    /// A row for each entity of the requests. `links` is `[requests][entities][words + 1]`.
    pub fn of_entities(&self, requests: &[&Request], links: &[Vec<Vec<Features>>]) -> Tensor<2> {
        let mut rows = Vec::new();
        for (request, links) in requests.iter().zip(links) {
            for (entity, words) in links.iter().enumerate() {
                let mut row = [0.0_f32; FEATURES + 1];
                for features in &words[request.typed_len()..] {
                    row.iter_mut().zip(features).for_each(|(most, own)| *most = most.max(*own));
                }
                row[FEATURES] = f32::from(request.recalled().iter().any(|it| it.entity == entity));
                rows.push(row);
            }
        }
        let shape = [rows.len(), FEATURES + 1];
        matrix(rows.concat(), shape, &self.evidence.device()).matmul(self.evidence.clone())
    }
}

/// Links each name in a recap to its own entity alone. Its other words are keywords and values,
/// which name nothing.
pub(super) fn link_recap(request: &Request, links: &mut [Vec<Features>]) {
    let Some(recap) = request.recap().filter(|_| !request.recalled().is_empty()) else { return };
    for features in links.iter_mut().flat_map(|row| &mut row[recap.clone()]) {
        let old = std::mem::take(features);
        features[VALUE] = old[VALUE];
        features[VALUE_WORD] = old[VALUE_WORD];
    }
    let mut named = Features::default();
    [WHOLE_NAME, NAME_WORD, COVERAGE, SIMILARITY].into_iter().for_each(|at| named[at] = 1.0);
    for mention in request.recalled() {
        let words = request.words_in(mention.bytes.clone());
        for (entity, row) in links.iter_mut().enumerate() {
            row[words.clone()].fill(if entity == mention.entity {
                named
            } else {
                Features::default()
            });
        }
    }
}
