//! The engine, with the built-in pack. Its base model is downloaded once.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use namebound::entity::{self, Catalog, Entity, EntitySource, Options, Plugin};
use namebound::model::{Device, RankingRetriever};
use namebound::search::{
    self, BoundRequest, Choice, Form, GenerationConfig, Generator, Retrieved, Scored, Session, Step,
};
use namebound::{
    Ask, Engine, EngineBuilder, Error, Model, Progress, Recipe, Settings, Source, fetch_base,
    find_pack,
};
use rayon::prelude::*;

static ENGINE: LazyLock<Engine> = LazyLock::new(|| builder().build().unwrap());

/// A builder for the device that `TEST_DEVICE` names.
fn builder() -> EngineBuilder {
    Engine::builder().device(std::env::var("TEST_DEVICE").unwrap_or("auto".into()).parse().unwrap())
}

/// An application's own source: one table with a `name` column.
struct Table(Catalog);

fn table(name: &str) -> Table {
    let mut catalog = Catalog::new("sql");
    let mut column = Entity::new("column", "name");
    column.parent = Some(catalog.push(Entity::new("table", name)));
    catalog.push(column);
    catalog.warnings.push(format!("{name} is made up"));
    Table(catalog)
}

impl EntitySource for Table {
    fn catalog(&self) -> &Catalog {
        &self.0
    }
}

struct Tables;

impl Plugin for Tables {
    fn name(&self) -> &str {
        "table"
    }

    fn open(&self, location: &str, _: &Options) -> entity::Result<Box<dyn EntitySource>> {
        Ok(Box::new(table(location)))
    }
}

fn open(source: Table) -> Source {
    ENGINE.open_source(source).unwrap()
}

#[test]
fn an_answer_uses_the_sources_names_and_carries_its_warnings() {
    let answer = ENGINE.generate(&open(table("pet")), "names of all pets").unwrap();
    assert!(answer.code.contains("FROM pet"), "{answer:?}");
    assert!(answer.entities.contains(&"pet".into()));
    assert_eq!(answer.warnings[0], "pet is made up");
    assert_eq!(answer.considered.len(), 2);
    assert!(answer.considered.is_sorted_by(|left, right| left.score >= right.score));
    assert!(answer.considered.iter().all(|e| e.used == answer.entities.contains(&e.name)));
    assert!(answer.alternatives.iter().all(|other| other.confidence <= answer.confidence));
}

#[test]
fn a_batch_keeps_its_order_and_its_failures_apart() {
    let [pets, ships] = ["pet", "ship"].map(|name| open(table(name)));
    let empty = open(Table(Catalog::new("sql")));
    let mut foreign = table("pet");
    foreign.0.language = "cobol".into();
    let foreign = open(foreign);
    let long = "word ".repeat(300);
    let results = ENGINE.generate_batch([
        (&ships, "How many ships?"),
        (&pets, ""),
        (&foreign, "names"),
        (&empty, "names"),
        (&pets, &*long),
        (&pets, "names of all pets"),
    ]);
    let [Ok(first), Err(a), Err(b), Err(c), Err(d), Ok(last)] = &results[..] else {
        panic!("{results:?}");
    };
    assert!(matches!(
        (a, b, c),
        (Error::EmptyRequest, Error::UnknownLanguage(_), Error::EmptySource)
    ));
    assert!(matches!(d, Error::Limit { found: 300, limit: 256, .. }));
    assert_eq!(first.code, ENGINE.generate(&ships, "How many ships?").unwrap().code);
    assert_eq!(last.code, ENGINE.generate(&pets, "names of all pets").unwrap().code);
}

#[test]
fn a_pool_of_threads_shares_a_cold_engine_and_a_source() {
    let engine = builder().plugin(Tables).build().unwrap();
    let pets = engine.open("table:pet").unwrap();
    let ask = |_| engine.generate(&pets, "How many pets?").unwrap().code;
    let codes: Vec<_> = (0..8).into_par_iter().map(ask).collect();
    assert_eq!(codes, vec![ask(0); 8]);
}

#[test]
fn a_loaded_model_answers_while_another_is_downloaded() {
    let mut settings = Settings::default();
    let pack = find_pack("sql", &settings).unwrap();
    let checkpoint = fetch_base(&pack.manifest().base, &settings, Progress::Silent).unwrap();
    let hub = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let cache = tempfile::tempdir().unwrap();
    settings.hub_endpoint = Some(format!("http://{}", hub.server_addr()));
    (settings.hub_cache, settings.generator) =
        (Some(cache.path().into()), Some("acme/tiny".into()));
    let model = Model::load(Some(&pack), &checkpoint, None, &Device::flex()).unwrap();
    let engine = Engine::builder().settings(settings).model("sql", model).build().unwrap();
    let pets = open(table("pet"));
    let mut plain = table("pet");
    plain.0.language.clear();
    let ask = || engine.generate(&pets, "How many pets?").unwrap().code;
    let before = ask();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            engine.generate(&open(plain), "Any pet").unwrap_err();
            hub.unblock();
        });
        let held = hub.recv().unwrap();
        assert_eq!(ask(), before);
        for request in [held].into_iter().chain(hub.incoming_requests()) {
            request.respond(tiny_http::Response::empty(404)).unwrap();
        }
    });
}

#[test]
fn a_ready_model_needs_no_files_and_takes_another_engines_source() {
    let mut settings = Settings::default();
    let pack = find_pack("sql", &settings).unwrap();
    let checkpoint = fetch_base(&pack.manifest().base, &settings, Progress::Silent).unwrap();
    settings.base_model = Some("no such folder".into());
    let builder = || Engine::builder().settings(settings.clone());
    let ready = builder()
        .model("sql", Model::load(Some(&pack), &checkpoint, None, &Device::flex()).unwrap())
        .build()
        .unwrap();

    let pets = open(table("pet"));
    let expected = ENGINE.generate(&pets, "How many pets?").unwrap();
    assert_eq!(ready.generate(&pets, "How many pets?").unwrap().code, expected.code);
    let unready = builder().pack(pack).build().unwrap();
    assert!(matches!(unready.prepare(&pets), Err(Error::BaseModel { .. })));
}

#[test]
fn a_stock_model_streams_its_draft_and_then_the_code() {
    let mut settings = Settings::default();
    settings.generator =
        Some("HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac".into());
    let engine = builder().settings(settings).build().unwrap();
    let pets = open(table("pet"));
    let ask = Ask::new(&pets, "names of all pets");
    let mut drafts = Vec::new();
    let answer = engine.answer_streaming(ask, |draft| {
        drafts.push(draft.to_owned());
        ControlFlow::Continue(())
    });
    let code = answer.unwrap().code;
    assert!(
        code.contains("FROM pet") && drafts.len() > 3 && drafts.last() == Some(&code),
        "{drafts:?}"
    );
    let stopped = engine.answer_streaming(ask, |_| ControlFlow::Break(()));
    assert!(matches!(stopped, Err(Error::Model(namebound::search::Error::Cancelled))));
}

#[test]
fn a_request_to_the_sql_pack_can_be_cancelled_too() {
    let engine = builder().build().unwrap();
    let pets = open(table("pet"));
    let stopped =
        engine.answer_streaming(Ask::new(&pets, "names of all pets"), |_| ControlFlow::Break(()));
    assert!(matches!(stopped, Err(Error::Model(namebound::search::Error::Cancelled))));
}

/// Writes one query whatever is asked, and builds no prompt.
struct Parrot;

impl Generator for Parrot {
    fn config(&self) -> GenerationConfig {
        GenerationConfig::new(Form::Text)
    }

    fn start<'a>(
        &'a self,
        _: &'a [BoundRequest<'a>],
        _: Retrieved,
    ) -> search::Result<impl Session + 'a> {
        Ok(Self)
    }
}

impl Session for Parrot {
    async fn score(&mut self, steps: &[Step<'_>]) -> search::Result<Vec<Vec<Scored>>> {
        let next = |step: &Step| step.after.map_or(Choice::Piece(0), |_| Choice::End);
        Ok(steps.iter().map(|step| vec![Scored::new(next(step), 0.0)]).collect())
    }

    fn spell(&self, _: &[u32]) -> search::Result<String> {
        Ok(" name FROM pet".into())
    }
}

#[test]
fn a_generator_of_ones_own_cannot_answer_what_the_language_refuses() {
    let engine =
        builder().model("sql", Model::new(RankingRetriever::new(4), Parrot)).build().unwrap();
    let pets = open(table("pet"));
    assert_eq!(engine.generate(&pets, "names of all pets").unwrap().code, "SELECT name FROM pet");
    let refused = engine.generate(&pets, "delete all pets");
    assert!(
        matches!(&refused, Err(Error::Plugin(error)) if error.kind == namebound::entity::ErrorKind::Refused),
        "{refused:?}"
    );
}

#[test]
fn a_language_with_no_pack_gets_a_stock_model() {
    let recipe = |language| Recipe::find(language, &Settings::default()).unwrap();
    assert!(
        matches!(recipe("cobol"), Recipe::Prompted(base) if base.id.contains("360M") && base.revision.len() == 40)
    );
    assert!(matches!(recipe("sql"), Recipe::Pack(_)));
}
