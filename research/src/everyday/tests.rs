use super::random::Random;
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
    let vocabulary = Vocabulary::of_domain(&domain, &lexicon);
    let writer = Writer { composer: &composer, vocabulary: &vocabulary };
    let [one, other] = ["+0 days", "-900 days"].map(|shift| {
        let variant = Variant::new(&domain, 0, &lexicon);
        let database = filled(&variant);
        database
            .execute("UPDATE orders SET created_at = datetime(created_at, ?)", [shift])
            .unwrap();
        ["question", "analysis"].map(|it| writer.composed(it, &variant, &database, 100).unwrap())
    });
    assert!(one.iter().all(|examples| examples.len() == 100));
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
                let is_gone = |name| variant.is_lost_key(name) || variant.lacks(name);
                assert!(query::names(&example.query).any(is_gone));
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
    let lexicon = Lexicon::default();
    let query = "SELECT SUM(is_active) FROM customers";
    assert!(query::rewritten(&Variant::new(&domain, 0, &lexicon), query).is_some());
    assert!(query::rewritten(&Variant::new(&domain, 4, &lexicon), query).is_none());
}

#[test]
fn a_name_is_only_left_out_if_nothing_could_stand_for_it() {
    let lexicon = lexicon();
    let names = ["client", "unit_price", "cost", "dob", "age", "CreditLimit", "is_verified"];
    let vocabulary = Vocabulary::of_names(names.into_iter(), &lexicon);
    let alone: Vec<_> =
        names.into_iter().filter(|it| vocabulary.is_irreplaceable(it, &[])).collect();
    assert_eq!(alone, ["client", "CreditLimit", "is_verified"]);
    assert!(vocabulary.covers("customer names") && !vocabulary.covers("shoe size"));
    let question = "Credit limits of unverified clients";
    assert_eq!(vocabulary.mention(question, "CreditLimit"), Some("Credit limits"));
    assert_eq!(vocabulary.mention(question, "is_verified"), Some("unverified"));
    assert_eq!(vocabulary.mention(question, "cost"), None);
}

#[test]
fn a_question_about_a_dropped_column_is_refused() {
    let database = Connection::open_in_memory().unwrap();
    database.execute_batch("CREATE TABLE t(id INTEGER PRIMARY KEY, name, Colour)").unwrap();
    let pairs = [
        ["the colours", "SELECT T1.colour FROM t AS T1"],
        ["the hues", "SELECT colour FROM t"],
        ["the names", "SELECT name FROM t"],
    ];
    let pairs = pairs.map(|pair| pair.map(str::to_owned)).into();
    let made = lacking::examples(&database, &pairs, &lexicon(), &mut Random::seeded("")).unwrap();
    let refusal = ["the colours", "SELECT missing('colours') FROM t AS T1"];
    assert_eq!(made, [refusal, ["the names", "SELECT name FROM t"]]);
    assert!(has_rows(&database, "SELECT colour FROM t").is_err());
}

#[test]
fn the_names_inside_an_intent_are_checked() {
    let database = filled(&Variant::new(&shop(), 0, &lexicon()));
    for query in [
        "SELECT * FROM orders ORDER BY amount DESC LIMIT per(3, customer_id)",
        "SELECT AVG(per(COUNT(*), customer_id)) FROM orders WHERE created_at = last_quarter()",
    ] {
        assert!(has_rows(&database, query).unwrap());
        assert!(has_rows(&database, &query.replace("customer_id", "client_id")).is_err());
    }
}

#[test]
fn a_code_is_explained_and_finds_the_same_rows() {
    let text = "table a\n id key\n status text paid | pending | lost";
    let query = "SELECT id FROM a WHERE status IN ('paid', 'lost') AND 'x' != ''";
    let lexicon = lexicon();
    let domain = |name: char| Domain::parse(Path::new(&name.to_string()), text).unwrap();
    let domains: Vec<Domain> = ('a'..='j').map(domain).collect();
    let variants = domains.iter().map(|domain| Variant::new(domain, 6, &lexicon));
    let coded: Vec<Variant> = variants.filter(|variant| !variant.codes.is_empty()).collect();
    assert!(!coded.is_empty());
    for variant in coded {
        let database = filled(&variant);
        let rewritten = query::rewritten(&variant, query).unwrap();
        let wanted = variant.cells[0][1].iter().filter(|cell| cell.text().unwrap() != "pending");
        assert!(!rewritten.contains("paid"));
        assert_eq!(results(&database, &rewritten).len(), wanted.count());
        let schema =
            format!("{:?}", results(&database, "SELECT replace(sql, ' ', '') FROM sqlite_schema"));
        assert!(
            schema
                .contains(&format!("{}=paid", variant.codes["status"]["paid"].trim_matches('\'')))
        );
    }
}

#[test]
fn every_domain_file_reads() {
    for (folder, ..) in FOLDERS {
        let domains = Domain::read_all(&in_repository(folder)).unwrap();
        assert!(!domains.is_empty() && domains.iter().all(|domain| !domain.examples.is_empty()));
    }
}

#[test]
fn every_workplace_reference_runs() {
    for set in ["workplace-test", "workplace-held-out"] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        test_sets::write_set(&Path::new("everyday").join(set), folder).unwrap();
        for line in read(&folder.join("questions.jsonl")).unwrap().lines() {
            let line: serde_json::Value = serde_json::from_str(line).unwrap();
            let id = line["db_id"].as_str().unwrap();
            let database = Connection::open(folder.join(format!("database/{id}/{id}.sqlite")));
            let database = database.unwrap();
            let others = line["other_queries"].as_array().into_iter().flatten();
            for query in others.chain([&line["query"]]) {
                has_rows(&database, query.as_str().unwrap()).expect(id);
            }
        }
    }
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
            let lexicon = Lexicon::default();
            let phrases = Phrases::default();
            let composer = Composer::new(&domain, &lexicon, &phrases);
            let vocabulary = Vocabulary::of_domain(&domain, &lexicon);
            let variant = Variant::new(&domain, 0, &lexicon);
            let database = filled(&variant);
            Writer { composer: &composer, vocabulary: &vocabulary }.written(&[(variant, database)])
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
        has_knowledge: false,
        history: Vec::new(),
    });
    save(examples.into(), &test_questions, &source.join("out.jsonl")).unwrap();
    let saved = read(&source.join("out.jsonl")).unwrap();
    assert!(saved.contains("how few") && !saved.contains("how many"), "{saved}");
}
