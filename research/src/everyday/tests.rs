use super::*;

const SHOP: &str = "
table customers
  id          key
  full_name   text person
  city        text? Lyon | Porto
  is_active   bool
  referred_by -> customers ?
table orders
  order_id    key
  customer_id -> customers
  quantity    int 1..9
  amount      real 5..900
  created_at  timestamp

Q: active customers in Oslo
A: SELECT full_name FROM customers WHERE is_active = 1 AND city = 'Oslo'
Q: quantity bought by each inactive customer
A: SELECT c.full_name, SUM(quantity) AS quantity FROM orders JOIN customers c \
   ON orders.customer_id = c.id WHERE c.is_active != 1 GROUP BY c.id
Q: Who referred whom?
A: SELECT b.full_name, a.full_name FROM customers a JOIN customers b ON a.referred_by = b.id
";

fn shop() -> Domain {
    Domain::parse(Path::new("shop.txt"), SHOP).unwrap()
}

/// Tests start in the crate's folder.
fn in_repository(path: &str) -> PathBuf {
    Path::new("..").join(path)
}

fn lexicon() -> Lexicon {
    Lexicon::read(&in_repository(LEXICON)).unwrap()
}

fn filled(variant: &Variant) -> Connection {
    let database = Connection::open_in_memory().unwrap();
    database.execute_batch("PRAGMA foreign_keys = OFF").unwrap();
    variant.fill(&database).unwrap();
    database
}

fn results(database: &Connection, query: &str) -> Vec<Vec<rusqlite::types::Value>> {
    let mut statement = database.prepare(query).unwrap();
    let width = statement.column_count();
    let rows = statement.query_map([], |row| (0..width).map(|at| row.get(at)).collect());
    rows.unwrap().map(Result::unwrap).collect()
}

#[test]
fn the_same_seed_gives_the_same_examples_whatever_the_dates_in_the_rows() {
    let domain = shop();
    let lexicon = lexicon();
    let phrases = Phrases::read(&in_repository(PHRASES)).unwrap();
    let composer = Composer::new(&domain, &lexicon, &phrases);
    let [one, other] = ["+0 days", "-900 days"].map(|shift| {
        let variant = Variant::new(&domain, 0, &lexicon);
        let database = filled(&variant);
        database
            .execute("UPDATE orders SET created_at = datetime(created_at, ?)", [shift])
            .unwrap();
        composed_examples(&composer, &variant, &database, 100).unwrap()
    });
    assert_eq!(one.len(), 100);
    assert_eq!(one, other);
}

#[test]
fn renaming_keeps_results() {
    let domain = shop();
    let lexicon = lexicon();
    let plain = Variant::new(&domain, 0, &lexicon);
    let expected = filled(&plain);
    for number in 1..VARIANTS {
        let mut variant = Variant::new(&domain, number, &lexicon);
        variant.cells = plain.cells.clone();
        let database = filled(&variant);
        for example in &domain.examples {
            let Some(query) = query::rewritten(&variant, &example.query) else {
                assert!(
                    variant.is_lost_key("referred_by") && example.query.contains("referred_by")
                );
                continue;
            };
            assert_eq!(results(&database, &query), results(&expected, &example.query), "{query}");
        }
    }
}

#[test]
fn a_text_that_a_query_looks_for_is_stored() {
    let domain = shop();
    let database = filled(&Variant::new(&domain, 0, &lexicon()));
    assert!(has_rows(&database, "SELECT 1 FROM customers WHERE city = 'Oslo'").unwrap());
}

#[test]
fn a_sum_of_yes_and_no_is_left_out_where_they_are_text() {
    let domain = shop();
    let lexicon = lexicon();
    let query = "SELECT SUM(is_active) FROM customers";
    assert!(query::rewritten(&Variant::new(&domain, 0, &lexicon), query).is_some());
    assert!(query::rewritten(&Variant::new(&domain, 2, &lexicon), query).is_none());
}

#[test]
fn every_domain_file_reads() {
    let domains = Domain::read_all(&in_repository(DOMAINS)).unwrap();
    assert!(!domains.is_empty() && domains.iter().all(|domain| !domain.examples.is_empty()));
}

#[test]
fn a_bad_domain_file_names_its_line() {
    for (text, expected) in [
        ("table a\n\n  size blob", "bad.txt:3: there is no type \"blob\""),
        ("table a\n  size int 9..1", "bad.txt:2: expected a rising range"),
        ("table a\n  id key\n  b_id -> b", "bad.txt:3: there is no table \"b\""),
        ("table a\n  id key\nQ: all\nQ: none", "bad.txt:3: this question has no `A:`"),
        ("table a\n  id key\nQ: all\nA: SELECT size FROM a", "bad.txt:4: SELECT"),
    ] {
        let run = Domain::parse(Path::new("bad.txt"), text).and_then(|domain| {
            let variant = Variant::new(&domain, 0, &Lexicon::default());
            let database = filled(&variant);
            written_examples(&domain, &[(variant, database)])
        });
        let message = format!("{:#}", run.unwrap_err());
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn noise_spares_literals() {
    let random = &mut Random::seeded("noise");
    let query = "SELECT 1 WHERE a = 'the purple door' LIMIT 12";
    for _ in 0..300 {
        let question = noise::noisy("twelve orders for the purple door in march", query, random);
        let is_whole =
            ["twelve", "the purple door", "march"].iter().all(|it| question.contains(it));
        assert!(is_whole, "{question}");
    }
}

#[test]
fn a_test_question_is_kept_out_of_training() {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path();
    let set = folder.path().join("test");
    std::fs::write(source.join("a.sql"), "CREATE TABLE t(x); INSERT INTO t VALUES (1);").unwrap();
    std::fs::write(source.join("questions.jsonl"), r#"{"question": "How many,  then?"}"#).unwrap();
    let test_questions = test_sets::write_set(source, &set).unwrap().into_iter().collect();
    let database = Connection::open(set.join("database/a/a.sqlite")).unwrap();
    assert!(has_rows(&database, "SELECT x FROM t").unwrap());
    let examples = ["how many then", "how few"].map(|question| Example {
        database: "a".into(),
        question: question.into(),
        query: "SELECT 1".into(),
        kind: String::new(),
    });
    save(examples.into(), &test_questions, &source.join("out.jsonl")).unwrap();
    let saved = read(&source.join("out.jsonl")).unwrap();
    assert!(saved.contains("how few") && !saved.contains("how many"), "{saved}");
}
