//! Beam search, driven by a generator whose probabilities are a table.

use namebound_entity::{
    Catalog, Entity, ErrorKind, Grammar, Keyword, Language, Mask, Rendered, Request, Token,
};
use namebound_model::{
    Decoder, Device, Error, Generator, Job, Model, Outcome, Reading, Result, Retrieved, Retriever,
    Search, Segments, Step, Tensor, Values, Vocabulary,
};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

/// The probabilities of the end, `a`, `b` and the one entity, by the token before: start, `a`, `b`, entity.
type Table = [[f32; 4]; 4];

struct Scripted {
    table: Table,
    keywords: Vec<String>,
}

struct Scripting(Table, Vocabulary);

impl Generator for Scripted {
    fn keywords(&self) -> &[String] {
        &self.keywords
    }

    fn read(&self, requests: &[&Request], _: Option<Tensor<2>>) -> Result<Reading> {
        let rows = Reading::word_rows(requests);
        let states = Tensor::zeros([rows.total(), 1], &Device::flex());
        Ok(Reading::new(states, rows.clone(), rows.clone(), (0..rows.total()).collect()))
    }

    fn decoder(&self, retrieved: Retrieved) -> Result<Box<dyn Decoder + '_>> {
        Ok(Box::new(Scripting(
            self.table,
            Vocabulary::new(2, retrieved.entities, retrieved.reading.words),
        )))
    }
}

impl Decoder for Scripting {
    fn vocabulary(&self) -> &Vocabulary {
        &self.1
    }

    fn feed(&mut self, steps: &[Step]) -> Result<Tensor<2>> {
        let mut data = vec![0.0; steps.len() * self.1.size()];
        let tokens = [Token::End, Token::Keyword(0), Token::Keyword(1), Token::Entity(0)];
        for (step, row) in steps.iter().zip(data.chunks_mut(self.1.size())) {
            let before = step.after.map_or(Token::End, |(_, token)| token);
            let probabilities = self.0[tokens.iter().position(|&token| token == before).unwrap()];
            for (token, probability) in tokens.into_iter().zip(probabilities) {
                row[self.1.row(step.request, token).unwrap()] = (probability + 1e-12).ln();
            }
        }
        Ok(Values { shape: [steps.len(), self.1.size()], data }.into_tensor(&Device::flex()))
    }
}

struct OneEntity;

impl Retriever for OneEntity {
    type Index = ();

    fn index(&self, _: &Catalog) -> Result<()> {
        Ok(())
    }

    fn retrieve(&self, batch: &[(&Request, &())], generator: &dyn Generator) -> Result<Retrieved> {
        let reading =
            generator.read(&Vec::from_iter(batch.iter().map(|(request, _)| *request)), None)?;
        let rows = reading.states.clone();
        Ok(Retrieved::new(reading, Segments::new(batch.iter().map(|_| 1)), rows))
    }
}

/// Up to three letters. It numbers its keywords otherwise than the generator, and has one more.
#[derive(Clone)]
struct Letters {
    keywords: Vec<Keyword>,
    masked: &'static str,
    rejected: fn(&str) -> bool,
}

impl Letters {
    fn new(masked: &'static str, rejected: fn(&str) -> bool) -> Self {
        Self {
            keywords: ["new", "b", "a"].map(|text| Keyword::new(text, text)).into(),
            masked,
            rejected,
        }
    }

    fn spell(&self, token: &Token) -> &str {
        match token {
            Token::Keyword(index) => &self.keywords[*index].text,
            _ => "E",
        }
    }
}

impl Language for Letters {
    fn name(&self) -> &str {
        "letters"
    }

    fn keywords(&self) -> &[Keyword] {
        &self.keywords
    }

    fn bind(&self, _: &Catalog) -> namebound_entity::Result<Box<dyn Grammar>> {
        Ok(Box::new(self.clone()))
    }
}

impl Grammar for Letters {
    fn encode(&self, _: &Request, _: &str) -> namebound_entity::Result<Vec<Token>> {
        unreachable!("searching never encodes")
    }

    fn allowed(&self, _: &Request, prefix: &[Token]) -> namebound_entity::Result<Mask> {
        let letters = (0..3).map(Token::Keyword).chain([Token::Entity(0), Token::Entity(9)]);
        let letters = letters.filter(|token| prefix.len() < 3 && self.spell(token) != self.masked);
        Ok(letters.chain((!prefix.is_empty()).then_some(Token::End)).collect())
    }

    fn render(&self, _: &Request, tokens: &[Token]) -> namebound_entity::Result<Rendered> {
        Ok(Rendered::new(String::from_iter(tokens.iter().map(|token| self.spell(token)))))
    }

    fn check(&self, code: &str) -> namebound_entity::Result<()> {
        let refusal =
            namebound_entity::Error::new(ErrorKind::Invalid, format!("{code} is unsound"));
        if (self.rejected)(code) { Err(refusal) } else { Ok(()) }
    }
}

fn search(table: Table, languages: &[Letters], beam: usize) -> Vec<Result<Outcome>> {
    let model = Model::new(OneEntity, Scripted { table, keywords: vec!["a".into(), "b".into()] });
    let mut catalog = Catalog::new("letters");
    catalog.push(Entity::new("thing", "E"));
    let request = Request::new("");
    let index = model.index(&catalog).unwrap();
    let jobs: Vec<Job> =
        languages.iter().map(|letters| Job::new(&request, &index, letters, letters)).collect();
    pollster::block_on(model.generate(&jobs, &Search::with_beam(beam))).unwrap()
}

fn codes(outcome: &Result<Outcome>) -> Vec<&str> {
    outcome.as_ref().unwrap().candidates.iter().map(|found| &*found.rendered.code).collect()
}

/// `a` starts likelier, but `b` (0.36) beats `aE` (0.33), `a` (0.27) and `bE` (0.04).
const FORK: Table =
    [[0.0, 0.6, 0.4, 0.0], [0.45, 0.0, 0.0, 0.55], [0.9, 0.0, 0.0, 0.1], [1.0, 0.0, 0.0, 0.0]];

#[test]
fn a_beam_finds_what_greedy_decoding_misses() {
    let open = [Letters::new("", |_| false)];
    assert_eq!(codes(&search(FORK, &open, 1)[0]), ["aE"]);
    let outcome = search(FORK, &open, 5).remove(0);
    assert_eq!(codes(&outcome), ["b", "aE", "a", "bE"]);
    let outcome = outcome.unwrap();
    assert!((outcome.candidates[0].probability - 0.36).abs() < 1e-5);
    assert!((outcome.entity_scores[0] - 0.1).abs() < 1e-5);
}

#[test]
fn each_job_of_a_batch_obeys_its_own_mask_and_check() {
    let languages = [
        Letters::new("b", |_| false),
        Letters::new("", |_| true),
        Letters::new("", |code| code == "b"),
    ];
    let outcomes = search(FORK, &languages, 5);
    assert_eq!(codes(&outcomes[0]), ["aE", "a"]);
    assert!(matches!(&outcomes[1], Err(Error::NoCandidate(cause)) if cause == "b is unsound"));
    assert_eq!(codes(&outcomes[2]), ["aE", "a", "bE"]);
}

#[test]
fn the_search_widens_when_the_check_rejects_the_whole_beam() {
    let languages = [Letters::new("", |code| code.starts_with('a'))];
    assert_eq!(codes(&search(FORK, &languages, 1)[0])[0], "b");
}

#[test]
fn a_score_that_is_not_a_number_is_an_error() {
    for fault in [f32::NAN, f32::INFINITY] {
        let mut table = FORK;
        table[1][2] = fault;
        assert!(matches!(
            search(table, &[Letters::new("", |_| false)], 5)[0],
            Err(Error::NotFinite)
        ));
    }
}

#[test]
fn a_wide_beam_agrees_with_trying_every_sequence() {
    let rng = &mut StdRng::seed_from_u64(5);
    for _ in 0..50 {
        let table: Table = [(); 4].map(|()| {
            let weights: [f32; 4] = rng.random();
            weights.map(|weight| weight / weights.iter().sum::<f32>())
        });
        let mut prefixes = vec![(0, 1.0)];
        let mut best = 0.0_f32;
        for _ in 0..3 {
            let extend = |(last, so_far): (usize, f32)| {
                (1..4).map(move |next| (next, so_far * table[last][next]))
            };
            prefixes = prefixes.into_iter().flat_map(extend).collect();
            best = prefixes
                .iter()
                .fold(best, |best, &(last, so_far)| best.max(so_far * table[last][0]));
        }
        let outcome = search(table, &[Letters::new("", |_| false)], 40).remove(0).unwrap();
        assert!((outcome.candidates[0].probability - best).abs() < 1e-5);
    }
}
