//! A retriever and a generator with no weights: a token scores by the letters that it shares with
//! the request. A trained network would fill the same three traits.

use std::hash::{DefaultHasher, Hash, Hasher};

use namebound::entity::{Catalog, Keyword, Request, name_words};
use namebound::model::{
    Decoder, Device, Generator, Reading, Result, Retrieved, Retriever, Segments, Step, Tensor,
    Vocabulary,
};

const WIDTH: usize = 4096;

/// Makes each entity's row from its name and its description.
pub struct Lookalikes;

impl Retriever for Lookalikes {
    /// `[entities, width]`
    type Index = Tensor<2>;

    fn index(&self, catalog: &Catalog) -> Result<Tensor<2>> {
        Ok(embed(catalog.entities.iter().map(|it| format!("{} {}", it.name, it.description))))
    }

    fn retrieve(
        &self,
        batch: &[(&Request, &Tensor<2>)],
        generator: &dyn Generator,
    ) -> Result<Retrieved> {
        let reading = generator.read(&Vec::from_iter(batch.iter().map(|it| it.0)), None)?;
        let entities = Segments::new(batch.iter().map(|(_, index)| index.dims()[0]));
        let rows = batch.iter().map(|&(_, index)| index.clone()).chain([reading.word_states()]);
        let rows = Tensor::cat(rows.collect(), 0);
        Ok(Retrieved::new(reading, entities, rows))
    }
}

/// Scores every row against the whole request, and leaves the order to the language's mask.
pub struct Matcher {
    keywords: Vec<String>,
    /// `[1 + keywords, width]`: the end, then the keywords.
    rows: Tensor<2>,
}

impl Matcher {
    pub fn new(keywords: &[Keyword]) -> Self {
        let glosses = keywords.iter().map(|keyword| &*keyword.gloss);
        let rows = embed([""].into_iter().chain(glosses));
        Self { keywords: keywords.iter().map(|keyword| keyword.text.clone()).collect(), rows }
    }
}

impl Generator for Matcher {
    fn keywords(&self) -> &[String] {
        &self.keywords
    }

    fn read(&self, requests: &[&Request], _hints: Option<Tensor<2>>) -> Result<Reading> {
        // Each word is one piece, and so is each request's end.
        let states = embed(requests.iter().flat_map(|request| request.words().chain([""])));
        let words = Reading::word_rows(requests);
        Ok(Reading::new(states, words.clone(), words.clone(), (0..words.total()).collect()))
    }

    fn decoder(&self, retrieved: Retrieved) -> Result<Box<dyn Decoder + '_>> {
        let Retrieved { reading, entities, rows, .. } = retrieved;
        let table = Tensor::cat(vec![self.rows.clone(), rows], 0).transpose();
        let scores = reading.pieces.iter().map(|pieces| {
            let states = reading.states.clone().narrow(0, pieces.start, pieces.len());
            states.sum_dim(0).matmul(table.clone())
        });
        let vocabulary = Vocabulary::new(self.keywords.len(), entities, reading.words.clone());
        Ok(Box::new(Scores { vocabulary, of_request: scores.collect() }))
    }
}

struct Scores {
    vocabulary: Vocabulary,
    /// `[1, vocabulary]` each.
    of_request: Vec<Tensor<2>>,
}

impl Decoder for Scores {
    fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    fn feed(&mut self, steps: &[Step]) -> Result<Tensor<2>> {
        Ok(Tensor::cat(steps.iter().map(|step| self.of_request[step.request].clone()).collect(), 0))
    }
}

/// `[texts, width]`: which runs of three letters each text has, by their hashes.
fn embed(texts: impl Iterator<Item = impl AsRef<str>>) -> Tensor<2> {
    let mut values = Vec::new();
    for text in texts {
        let mut row = [0.0_f32; WIDTH];
        for word in name_words(text.as_ref()) {
            for letters in format!(" {word} ").as_bytes().windows(3) {
                let mut hasher = DefaultHasher::new();
                letters.hash(&mut hasher);
                row[hasher.finish() as usize % WIDTH] = 1.0;
            }
        }
        values.extend(row);
    }
    Tensor::<1>::from_floats(&values[..], &Device::flex()).reshape([values.len() / WIDTH, WIDTH])
}
