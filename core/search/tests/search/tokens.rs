//! Beam search, driven by a generator whose probabilities are a table.

use std::ops::ControlFlow;
use std::sync::Arc;

use namebound_entity::{
    Catalog, Entity, ErrorKind, Grammar, Keyword, Language, Mask, Rendered, Request, Token,
};
use namebound_search::{
    BoundRequest, Choice, EmbeddingCache, Error, Form, GenerationConfig, Generator, Outcome,
    Pipeline, Result, Retrieved, Retriever, Scored, Session, Step,
};
use pollster::block_on;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

/// The probabilities of the end, `a`, `b` and the one entity, by the token before: start, `a`, `b`, entity.
type Table = [[f32; 4]; 4];

const CHOICES: [Choice; 4] =
    [Choice::End, Choice::Keyword(0), Choice::Keyword(1), Choice::Entity(0, "")];

#[derive(Clone, Copy)]
struct Scripted(Table);

impl Generator for Scripted {
    fn config(&self) -> GenerationConfig {
        GenerationConfig::new(Form::Tokens)
    }

    fn start<'a>(&'a self, _: &'a [BoundRequest<'a>], _: Retrieved) -> Result<impl Session + 'a> {
        Ok(*self)
    }
}

impl Session for Scripted {
    async fn score(&mut self, steps: &[Step<'_>]) -> Result<Vec<Vec<Scored>>> {
        let options = |step: &Step| {
            let before = step.after.map_or(Choice::End, |(_, choice)| choice);
            let row = self.0[CHOICES.iter().position(|&choice| choice == before).unwrap()];
            let known =
                CHOICES.into_iter().zip(row).map(|(choice, it)| Scored::new(choice, it.ln()));
            // The mask allows this one, and the catalog has no such entity.
            known.chain([Scored::new(Choice::Entity(9, ""), 0.0)]).collect()
        };
        Ok(steps.iter().map(options).collect())
    }
}

/// Picks nothing, and fails a whole batch that has the request "fail".
pub struct Fussy;

impl Retriever for Fussy {
    type Index = ();
    type Rows = ();

    async fn index(&self, _: &Catalog, _: &EmbeddingCache) -> Result<()> {
        Ok(())
    }

    async fn retrieve(&self, batch: &[(&BoundRequest<'_>, &())]) -> Result<Retrieved> {
        match batch.iter().any(|(bound, _)| bound.request.text() == "fail") {
            true => Err(Error::Model("too hard".into())),
            false => Ok(Retrieved::picks(Vec::new())),
        }
    }
}

/// Up to three letters.
#[derive(Clone)]
struct Letters {
    keywords: Vec<Keyword>,
    masked: &'static str,
    rejected: fn(&str) -> bool,
}

impl Letters {
    fn new(masked: &'static str, rejected: fn(&str) -> bool) -> Self {
        Self {
            keywords: ["a", "b", Keyword::MISSING].map(|text| Keyword::new(text, text)).into(),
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
        let letters =
            (0..3).map(Token::Keyword).chain([Token::Entity(0), Token::Entity(9), Token::Word(0)]);
        let letters = letters.filter(|token| prefix.len() < 3 && self.spell(token) != self.masked);
        Ok(letters.chain((!prefix.is_empty()).then_some(Token::End)).collect())
    }

    fn render(&self, request: &Request, tokens: &[Token]) -> namebound_entity::Result<Rendered> {
        if tokens.contains(&Token::Keyword(2)) {
            let message = format!("no {}", request.text());
            return Err(namebound_entity::Error::new(ErrorKind::Refused, message));
        }
        Ok(Rendered::new(String::from_iter(tokens.iter().map(|token| self.spell(token)))))
    }

    fn check(&self, code: &str) -> namebound_entity::Result<()> {
        let refusal =
            namebound_entity::Error::new(ErrorKind::Invalid, format!("{code} is unsound"));
        if (self.rejected)(code) { Err(refusal) } else { Ok(()) }
    }
}

fn search(table: Table, languages: &[Letters], beam: usize) -> Vec<Result<Outcome>> {
    search_with(table, languages, beam, |_| {})
}

fn search_with(
    table: Table,
    languages: &[Letters],
    beam: usize,
    change: impl Fn(&mut [BoundRequest]),
) -> Vec<Result<Outcome>> {
    let pipeline = Pipeline::new(Fussy, Scripted(table));
    let mut catalog = Catalog::new("letters");
    catalog.push(Entity::new("thing", "E"));
    let request = Request::new("");
    let index = block_on(pipeline.index(Arc::new(catalog), &Default::default())).unwrap();
    let bound =
        languages.iter().map(|letters| BoundRequest::new(&request, &index, letters, letters));
    let mut batch = Vec::from_iter(bound);
    change(&mut batch);
    block_on(pipeline.generate(&batch, beam))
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
    assert!((outcome.candidates[0].evidence.probability() - 0.36).abs() < 1e-5);
    assert!((outcome.entity_scores[&0] - 0.1).abs() < 1e-5);
}

#[test]
fn each_request_of_a_batch_obeys_its_own_mask_and_check() {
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
fn a_request_that_fails_or_is_cancelled_leaves_the_others_their_answers() {
    let languages = [(); 3].map(|()| Letters::new("", |_| false));
    let outcomes = search_with(FORK, &languages, 5, |batch| {
        batch[0].watch = Some(&|_| ControlFlow::Break(()));
        batch[2].request = Box::leak(Box::new(Request::new("fail")));
    });
    assert!(matches!(outcomes[0], Err(Error::Cancelled)));
    assert_eq!(codes(&outcomes[1]), ["b", "aE", "a", "bE"]);
    assert!(matches!(&outcomes[2], Err(Error::Model(cause)) if cause == "too hard"));
}

#[test]
fn the_search_widens_when_the_check_rejects_the_whole_beam() {
    let languages = [Letters::new("", |code| code.starts_with('a'))];
    assert_eq!(codes(&search(FORK, &languages, 1)[0])[0], "b");
}

/// Says that the request's one word is missing, or else writes `a` or `b`.
#[derive(Clone, Copy)]
struct Doubtful(f32);

impl Generator for Doubtful {
    fn config(&self) -> GenerationConfig {
        GenerationConfig::new(Form::Tokens)
    }

    fn start<'a>(&'a self, _: &'a [BoundRequest<'a>], _: Retrieved) -> Result<impl Session + 'a> {
        Ok(*self)
    }
}

impl Session for Doubtful {
    async fn score(&mut self, steps: &[Step<'_>]) -> Result<Vec<Vec<Scored>>> {
        let answer = (1.0 - self.0) / 2.0;
        let first = [answer, answer, self.0].into_iter().enumerate();
        let first = Vec::from_iter(first.map(|(at, it)| Scored::new(Choice::Keyword(at), it.ln())));
        let options = |step: &Step| match step.after {
            None => first.clone(),
            Some((_, Choice::Keyword(2))) => vec![Scored::new(Choice::Word(0), 0.0)],
            Some(_) => vec![Scored::new(Choice::End, 0.0)],
        };
        Ok(steps.iter().map(options).collect())
    }
}

#[test]
fn a_likely_claim_that_something_is_missing_refuses_and_a_less_likely_one_warns() {
    let letters = Letters::new("", |_| false);
    let search = |probability| {
        let pipeline = Pipeline::new(Fussy, Doubtful(probability));
        let mut catalog = Catalog::new("letters");
        catalog.push(Entity::new("thing", "E"));
        let index = block_on(pipeline.index(Arc::new(catalog), &Default::default())).unwrap();
        let request = Request::new("email");
        let bound = BoundRequest::new(&request, &index, &letters, &letters);
        block_on(pipeline.generate(&[bound], 5)).remove(0).map(|mut it| it.candidates.remove(0))
    };
    assert!(matches!(search(0.9), Err(Error::Language(error)) if error.message == "no email"));
    // The claim is likelier than either answer, but not than both.
    let warned = search(0.4).unwrap();
    assert_eq!(Vec::from_iter(warned.rendered.unused.into_iter().flatten()), [0]);
    assert!((warned.evidence.missing - 0.4).abs() < 1e-5);
    assert!(search(0.05).unwrap().rendered.unused.is_empty());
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
        assert!((outcome.candidates[0].evidence.probability() - best).abs() < 1e-5);
    }
}
