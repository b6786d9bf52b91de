//! The published retriever: a whole T5 for each description.

use burn::tensor::Tensor;
use namebound_entity::{Catalog, Request, name_words};
use namebound_kernels::{indices, matrix};
use namebound_search::{BoundRequest, EmbeddingCache, Retrieved, Retriever};

use super::describe::{self, Description, Descriptions};
use crate::family::t5::{EMBEDDING_SIZE, EncoderOutput, Position, T5};
use crate::layers::{Init, Linear, Projection, VarBuilder};
use crate::{Conditioning, Dropout, EntityRows, Result, Segments};

/// Keeps a step of the optimiser from moving a row far from its name's embedding.
const ROW_CHANGE_SIZE: f32 = 0.1;

/// A retriever in which T5's encoder reads a description, T5's decoder goes over that with
/// cross-attention to the generator's states of the request, and max pooling makes one row.
///
/// It has no link features, and entities do not see each other.
pub struct PublishedRetriever {
    t5: T5,
    /// The generator's T5, with the noise that it reads a request under.
    generator: T5,
    dropout: Dropout,
    conditioning: Conditioning,
    most_pieces: usize,
    /// From the encoder's states to what the decoder is given beside the pieces themselves.
    encoded: Projection,
    /// From the generator's states, if they have another width.
    request: Option<Linear>,
    row: Projection,
}

impl PublishedRetriever {
    pub(super) fn new(
        t5: T5,
        generator: &T5,
        conditioning: Conditioning,
        most_pieces: usize,
        vars: &mut VarBuilder,
        dropout: Dropout,
    ) -> Result<Self> {
        let own = t5.width();
        let outer = generator.width();
        let faint = Init::Normal { deviation: 0.01 };
        let request = (own != outer).then(|| Linear::new(vars, "retriever.request", outer, own));
        Ok(Self {
            request: request.transpose()?,
            encoded: Projection::starting(vars, "retriever.encoded", own, own, faint)?,
            row: Projection::starting(vars, "retriever.row", own, outer, faint)?,
            generator: generator.clone(),
            dropout,
            t5,
            conditioning,
            most_pieces,
        })
    }

    /// The encoder's states of the descriptions' pieces, each read after its request's prefix.
    fn encode(&self, texts: &[(usize, &[u32])], prefixes: &[Vec<u32>]) -> Tensor<2> {
        let mut pieces = Vec::new();
        let mut own = Vec::new();
        let mut lengths = Vec::new();
        for &(request, text) in texts {
            pieces.extend(&prefixes[request]);
            own.extend(pieces.len()..pieces.len() + text.len());
            pieces.extend(text);
            lengths.push(prefixes[request].len() + text.len());
        }
        let states = self.t5.encode(self.t5.embed(&pieces), &Segments::new(lengths));
        states.select(0, indices(own, self.t5.device()))
    }

    fn decode(
        &self,
        texts: &[(usize, &[u32])],
        encoded: Tensor<2>,
        encoded_requests: &EncoderOutput,
    ) -> Tensor<2> {
        let mut pieces = Vec::new();
        let mut positions = Vec::new();
        for &(sequence, text) in texts {
            for (at, &piece) in text.iter().enumerate() {
                positions.push(Position { sequence, parent: (at > 0).then(|| pieces.len() - 1) });
                pieces.push(piece);
            }
        }
        let mut cache = self.t5.decoder.start_blind(encoded_requests.pieces.clone());
        if self.conditioning == Conditioning::CrossAttention {
            let states = encoded_requests.states.clone();
            let states = self.request.iter().fold(states, |states, fit| fit.forward(states));
            cache = self.t5.start(states, encoded_requests.pieces.clone());
        }
        let inputs = self.encoded.forward(encoded) * EMBEDDING_SIZE + self.t5.embed(&pieces);
        self.t5.decode(inputs, &positions, &mut cache)
    }

    fn prefix(&self, request: &Request) -> Result<Vec<u32>> {
        if self.conditioning != Conditioning::Prepended {
            return Ok(Vec::new());
        }
        Ok([self.t5.pieces.of_words(request)?.concat(), vec![self.t5.pieces.end]].concat())
    }

    pub(super) fn describe(&self, catalog: &Catalog) -> Result<Descriptions> {
        describe::check(catalog)?;
        let describe = |id: usize| {
            let mut pieces = self.t5.pieces.of_text(&describe::in_words(catalog, id))?;
            pieces.truncate(self.most_pieces);
            let name = name_words(&catalog.entities[id].name).join(" ");
            let name = self.generator.pieces.mean_embedding(&self.generator.pieces.of_text(&name)?);
            Ok(Description { pieces, name })
        };
        Ok(Descriptions((0..catalog.entities.len()).map(describe).collect::<Result<_>>()?))
    }

    pub(super) fn rows(&self, batch: &[(&Request, &Descriptions)]) -> Result<EntityRows> {
        let requests = Vec::from_iter(batch.iter().map(|&(request, _)| request));
        let encoded_requests = self.generator.read(&requests, None, &self.dropout)?;
        let mut texts = Vec::new();
        let mut names = Vec::new();
        for (request, (_, Descriptions(all))) in batch.iter().enumerate() {
            texts.extend(all.iter().map(|it| (request, &it.pieces[..])));
            names.extend(all.iter().flat_map(|it| &it.name).map(|value| value / EMBEDDING_SIZE));
        }
        let prefixes = requests.iter().map(|it| self.prefix(it)).collect::<Result<Vec<_>>>()?;
        let states = self.decode(&texts, self.encode(&texts, &prefixes), &encoded_requests);
        let pooled = max_rows(states, &Segments::new(texts.iter().map(|(_, text)| text.len())));
        let names = matrix(names, [texts.len(), self.generator.pieces.width()], self.t5.device());
        let rows = vec![
            self.row.forward(pooled) * ROW_CHANGE_SIZE + names,
            encoded_requests.word_states(),
        ];
        let entities = Segments::new(batch.iter().map(|(_, index)| index.0.len()));
        let rows = Tensor::cat(rows, 0);
        Ok(EntityRows { encoded: encoded_requests, entities, rows, attention: Vec::new() })
    }
}

impl Retriever for PublishedRetriever {
    type Index = Descriptions;
    type Rows = EntityRows;

    async fn index(
        &self,
        catalog: &Catalog,
        _: &EmbeddingCache,
    ) -> namebound_search::Result<Descriptions> {
        Ok(self.describe(catalog)?)
    }

    async fn retrieve(
        &self,
        batch: &[(&BoundRequest<'_>, &Descriptions)],
    ) -> namebound_search::Result<Retrieved<EntityRows>> {
        let batch = Vec::from_iter(batch.iter().map(|&(bound, index)| (bound.request, index)));
        Ok(Retrieved { picks: Vec::new(), rows: self.rows(&batch)? })
    }
}

/// The largest value of each column among the rows of each group, none of them empty.
pub(super) fn max_rows(rows: Tensor<2>, groups: &Segments) -> Tensor<2> {
    let longest = groups.iter().map(|group| group.len()).max().unwrap_or(1);
    // A short group repeats its rows, which leaves its maximum as it is.
    let padded = groups.iter().flat_map(|group| group.cycle().take(longest));
    let [_, width] = rows.dims();
    let device = rows.device().without_autodiff();
    let padded = rows.select(0, indices(padded, &device));
    padded.reshape([groups.iter().len(), longest, width]).max_dim(1).squeeze_dim(1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Device, HostMatrix};

    #[test]
    fn pooling_keeps_groups_of_unequal_length_apart() {
        let rows = matrix(vec![-1.0, -2.0, 1.0, 6.0, 5.0, 0.0, 3.0, 4.0], [4, 2], &Device::flex());
        let pooled = pollster::block_on(HostMatrix::read(max_rows(rows, &Segments::new([1, 3]))));
        assert_eq!(pooled.unwrap().data, [-1.0, -2.0, 5.0, 6.0]);
    }
}
