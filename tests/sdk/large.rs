//! Catalogs that are too large to weigh whole, and the encodings that are kept of any.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use namebound::entity::{Catalog, Entity, Link};
use namebound::search::Shortlist;
use namebound::{Answer, Engine, Settings, Source};
use tempfile::tempdir;

static ENGINE: LazyLock<Engine> =
    LazyLock::new(|| Engine::builder().settings(uncached()).build().unwrap());

const SHOP: &str = concat!("sql:", env!("CARGO_MANIFEST_DIR"), "/../examples/shop.sql");
const QUESTIONS: [&str; 3] = [
    "Which three customers spent the most?",
    "How many orders are there?",
    "Names of the products that Elke Wunderbaum ordered",
];

fn uncached() -> Settings {
    let mut settings = Settings::default();
    settings.cache = false;
    settings
}

fn add_table(
    catalog: &mut Catalog,
    name: &str,
    columns: impl IntoIterator<Item = String>,
) -> usize {
    let table = catalog.push(Entity::new("table", name));
    for name in columns {
        let mut column = Entity::new("column", name);
        column.parent = Some(table);
        catalog.push(column);
    }
    table
}

/// Tables of ten entities, each with a key to an earlier one.
fn crowd(tables: usize) -> Catalog {
    let mut catalog = Catalog::new("sql");
    for at in 0..tables {
        let columns = ["id", "name", "up", "created", "status", "kind", "weight", "code", "note"];
        let table = add_table(&mut catalog, &format!("widget{at}"), columns.map(String::from));
        catalog.entities[table + 3].links.push(Link::new("foreign_key", at / 2 * 10 + 1));
    }
    catalog
}

fn shop_among(tables: usize) -> Catalog {
    let mut catalog = crowd(tables);
    let shop = ENGINE.open(SHOP).unwrap();
    let offset = catalog.entities.len();
    for mut entity in shop.catalog().entities.iter().cloned() {
        entity.parent = entity.parent.map(|parent| parent + offset);
        entity.links.iter_mut().for_each(|link| link.target += offset);
        catalog.push(entity);
    }
    catalog
}

#[test]
fn a_schema_among_a_hundred_thousand_entities_gets_the_answers_that_it_gets_alone() {
    let [alone, hidden] = [0, 10_000].map(|tables| ENGINE.open_source(shop_among(tables)).unwrap());
    let asks = QUESTIONS.iter().flat_map(|&text| [(&hidden, text), (&alone, text)]);
    let answers: Vec<Answer> =
        ENGINE.generate_batch(asks).into_iter().map(Result::unwrap).collect();
    for [large, small] in answers.as_chunks().0 {
        assert_eq!((&large.code, &large.entities), (&small.code, &small.entities));
        assert!(small.shortlist.is_empty() && large.shortlist.len() <= Shortlist::LARGEST);
        assert!(large.entities.iter().all(|name| large.shortlist.contains(name)));
        assert!(large.used.iter().zip(&small.used).all(|(large, small)| *large == small + 100_000));
        assert_eq!(large.considered[0].name, small.considered[0].name);
    }
}

#[test]
fn a_table_too_wide_to_list_is_joined_and_filtered() {
    let mut catalog = Catalog::new("sql");
    let columns = ["id", "title", "rank"].map(String::from);
    let ship = add_table(&mut catalog, "ship", columns);
    let columns = ["ship_id".into()].into_iter().chain((0..300).map(|at| format!("c{at}")));
    let sailor = add_table(&mut catalog, "sailor", columns.chain(["age".into(), "id".into()]));
    catalog.entities[sailor + 1].links.push(Link::new("foreign_key", ship + 1));
    let source = ENGINE.open_source(catalog).unwrap();
    let answer = ENGINE.generate(&source, "Which ships have a sailor whose age is 30?").unwrap();
    assert!(answer.shortlist.contains(&"sailor.age".into()), "{answer:?}");
    assert!(!answer.shortlist.contains(&"sailor.id".into()), "{answer:?}");
    assert!(answer.code.contains("sailor.ship_id = ship.id"), "{answer:?}");
}

#[test]
fn twins_lower_the_confidence_and_are_named() {
    let ask = |names: &[&str]| {
        let mut catalog = crowd(30);
        for name in names {
            add_table(&mut catalog, name, ["id".to_owned()]);
        }
        ENGINE.generate(&ENGINE.open_source(catalog).unwrap(), "How many pets are there?").unwrap()
    };
    let one = ask(&["pet"]);
    let two = ask(&["pet", "pets"]);
    assert!(one.confidence > 0.7 && one.warnings.is_empty(), "{one:?}");
    assert!(two.confidence <= 0.5 && two.warnings[0].contains("may be about \"pet"), "{two:?}");
}

#[test]
fn a_request_that_matches_nothing_is_not_refused() {
    let answer = ENGINE.generate(&ENGINE.open_source(crowd(30)).unwrap(), "How many are there?");
    assert!(answer.unwrap().code.contains("widget"));
}

#[test]
fn a_cached_outline_gives_the_same_answers_and_checks() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("large.db");
    let columns = Vec::from_iter((0..40).map(|at| format!("c{at} TEXT"))).join(", ");
    let crowd = (0..50).map(|at| format!("CREATE TABLE widget{at} ({columns});"));
    let shop = include_str!("../../examples/shop.sql");
    let script = format!("PRAGMA synchronous = off; {} {shop}", String::from_iter(crowd));
    rusqlite::Connection::open(&path).unwrap().execute_batch(&script).unwrap();
    std::fs::File::open(&path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    let mut options = ENGINE.settings().source_options();
    options.cache = Some(folder.path().join("cache"));
    options.outline = true;
    let open = || ENGINE.open_with(&format!("sql:{}", path.display()), &options).unwrap();
    let [whole, outline] = [open(), open()];
    assert!(!whole.catalog().is_outline() && outline.catalog().is_outline());
    for request in ["Names of the customers in lisbon", QUESTIONS[0]] {
        let [first, later] = [&whole, &outline].map(|it| ENGINE.generate(it, request).unwrap());
        assert_eq!(first, later);
    }
    let code = "SELECT nmae FROM customers WHERE city = 'Lisbom'";
    assert_eq!(ENGINE.check(&whole, code).unwrap(), ENGINE.check(&outline, code).unwrap());
}

fn journals(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "journal")).collect()
}

fn cached(folder: &Path, exact: bool) -> Engine {
    let mut settings = Settings::default();
    (settings.cache_folder, settings.exact) = (Some(folder.into()), exact);
    settings.size = Some(namebound::Size::Small);
    Engine::builder().settings(settings).build().unwrap()
}

/// A later opening adds nothing to the journal, and one that finds it damaged makes it again.
fn is_kept_and_mended(folder: &Path, engine: &Engine, open: impl Fn() -> Source, request: &str) {
    let ask = || engine.generate(&open(), request).unwrap();
    let first = ask();
    let [path] = &journals(folder)[..] else { panic!("{:?}", journals(folder)) };
    let whole = std::fs::read(path).unwrap();
    assert!(ask() == first && std::fs::read(path).unwrap() == whole);
    let mut damaged = whole.clone();
    damaged[400..600].fill(0x7f);
    std::fs::write(path, damaged).unwrap();
    assert!(ask() == first && std::fs::read(path).unwrap() == whole);
    std::fs::remove_file(path).unwrap();
}

#[test]
fn encodings_are_kept_for_each_precision() {
    let folder = tempdir().unwrap();
    let engine = cached(folder.path(), false);
    let open = |tables| engine.open_source(shop_among(tables)).unwrap();
    for tables in [0, 30] {
        is_kept_and_mended(folder.path(), &engine, || open(tables), QUESTIONS[0]);
    }
    engine.encode_all(&open(30)).unwrap();
    let size = || journals(folder.path())[0].metadata().unwrap().len();
    let before = size();
    engine.generate(&open(30), "The weight of each widget7").unwrap();
    assert_eq!(size(), before);
    cached(folder.path(), true).generate(&open(30), QUESTIONS[0]).unwrap();
    assert_eq!(journals(folder.path()).len(), 2);
}

#[test]
fn the_sentence_encoders_readings_are_kept() {
    let folder = tempdir().unwrap();
    let mut settings = Settings::default();
    settings.cache_folder = Some(folder.path().into());
    settings.pack = Some(crate::formats::fixture("python.pack"));
    let engine = Engine::builder().settings(settings).build().unwrap();
    let project = tempdir().unwrap();
    std::fs::write(project.path().join("loud.py"), "def shout(text):\n    return text.upper()\n")
        .unwrap();
    let open = || engine.open(&format!("python:{}", project.path().display())).unwrap();
    let request = "def greet(name):\n    \"\"\"Shout the name.\"\"\"";
    is_kept_and_mended(folder.path(), &engine, open, request);
}
