//! Okapi BM25, which scores documents by the terms that they share with a query.

/// `k1` and `b`, at their usual values.
const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.75;

/// A document, reduced to what one query needs of it.
#[derive(Clone, Debug)]
pub struct Document {
    /// Sorted, so that the occurrences of a term stand together.
    matches: Vec<usize>,
    length: f32,
}

impl Document {
    /// A document of `length` terms. `matches` gives a term's position in the query once for each
    /// time that the document has it.
    pub fn new(matches: impl IntoIterator<Item = usize>, length: usize) -> Self {
        let mut matches = Vec::from_iter(matches);
        matches.sort_unstable();
        Self { matches, length: length as f32 }
    }

    /// Each matched term, and how often it occurs.
    fn frequencies(&self) -> impl Iterator<Item = (usize, f32)> {
        self.matches.chunk_by(usize::eq).map(|same| (same[0], same.len() as f32))
    }
}

/// The result of [`bm25`].
#[derive(Clone, Debug)]
pub struct Bm25 {
    /// The score of each document.
    pub scores: Vec<f32>,
    /// The inverse document frequency of each term of the query.
    pub rarities: Vec<f32>,
}

/// Scores `documents`, which are the whole collection, for a query of `terms` distinct terms.
///
/// # Panics
///
/// If a document matches a position that is not below `terms`.
pub fn bm25(terms: usize, documents: &[Document]) -> Bm25 {
    let mut holders = vec![0.0_f32; terms];
    for (term, _) in documents.iter().flat_map(Document::frequencies) {
        holders[term] += 1.0;
    }
    let count = documents.len() as f32;
    let rarities = Vec::from_iter(holders.iter().map(|held| ((count + 1.0) / (held + 0.5)).ln()));
    let mean_length = documents.iter().map(|document| document.length).sum::<f32>() / count;
    let score = |document: &Document| -> f32 {
        let damping =
            SATURATION * (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * document.length / mean_length);
        let gain = |times: f32| times * (SATURATION + 1.0) / (times + damping);
        document.frequencies().map(|(term, times)| rarities[term] * gain(times)).sum()
    };
    Bm25 { scores: documents.iter().map(score).collect(), rarities }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_are_those_that_the_packs_were_trained_on() {
        let documents = [Document::new([0, 1, 0], 6), Document::new([0], 2), Document::new([], 4)];
        let found = bm25(3, &documents);
        // Worked out from the formula. The last bit of a logarithm may differ between platforms.
        let expected = [1.3808531, 0.5908617, 0.0, 0.4700036, 0.9808293, 2.0794415];
        let values = [found.scores, found.rarities].concat();
        assert_eq!(values.len(), expected.len());
        for (value, expected) in values.into_iter().zip(expected) {
            assert!((f64::from(value) - expected).abs() < 1e-6, "{value} is not {expected}");
        }
    }
}
