//! SQL that is spelled as text.

use namebound_entity::{ChatOptions, ErrorKind, Fit, Reader, Request, TextGrammar};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::bench::{Bench, SHOP};

const EVERYWHERE: &[&str] = &[
    "SELECT name FROM customer WHERE city = 'a;\n\nb''c' AND NOT vip ORDER BY credit DESC LIMIT 3",
    "SELECT T1.name, count(*) n FROM customer AS T1 JOIN sale T2 ON T1.id = T2.customer_id \
     GROUP BY T1.name HAVING count(*) > 1.5e-1 ORDER BY n",
    "SELECT avg(n) FROM (SELECT sum(quantity) AS n FROM sale GROUP BY product_id) AS sums",
    "SELECT DISTINCT 1 FROM sale s, product p WHERE s.quantity NOT BETWEEN 1 AND p.stock * 2",
    "SELECT a.name FROM customer a UNION SELECT a.kind FROM product a WHERE a.name NOT LIKE 'x%'",
    "SELECT CASE WHEN price > 2 THEN 'dear' ELSE kind END AS label, product.* FROM product \
     WHERE EXISTS (SELECT * FROM sale WHERE product_id = product.id AND shipped IS NOT NULL)",
    "SELECT (SELECT max(sold) FROM sale WHERE customer_id = c.id) FROM customer c LEFT JOIN product \
     ON c.name = product.name WHERE CAST(zip AS DECIMAL(9, 2)) IN (1, 2)",
];
const SQLITE: &[&str] = &[
    "SELECT strftime('%Y', sold), rank() OVER (PARTITION BY id ORDER BY sold ROWS 1 PRECEDING) \
     FROM sale NATURAL JOIN [product] WHERE \"kind\" IS DISTINCT FROM `name` COLLATE nocase",
    "SELECT x FROM (WITH RECURSIVE t(x) AS (SELECT 1), u AS (SELECT 2) SELECT x FROM t, u)",
    "SELECT count(*) FILTER (WHERE vip) FROM customer JOIN sale USING (id) WHERE sale.rowid > 0",
];
const POSTGRES: &[&str] =
    &["SELECT id::text FROM public.sale WHERE EXTRACT(epoch FROM sold) > 1 OR 'a' ILIKE E'\\''"];
const MYSQL: &[&str] =
    &["SELECT `id` FROM sale WHERE sold > now() - INTERVAL quantity DAY OR 'it\\'s' = \"no name\""];

fn text(bench: &Bench) -> &dyn TextGrammar {
    bench.grammar.text().unwrap()
}

fn labels(bench: &Bench, ids: &[usize]) -> String {
    let labels: Vec<_> = ids.iter().map(|&id| bench.source.catalog().qualified_name(id)).collect();
    labels.join(" ")
}

fn fit(bench: &Bench, draft: &str) -> Fit {
    text(bench).fit(&Request::new(""), draft).unwrap()
}

#[test]
fn no_start_of_a_valid_query_is_dead() {
    let request = Request::new("");
    for (dialect, own) in [("sqlite", SQLITE), ("postgres", POSTGRES), ("mysql", MYSQL)] {
        let bench = Bench::new(SHOP).speaking(dialect);
        for code in EVERYWHERE.iter().chain(own) {
            let marked =
                text(&bench).mark(&request, code).unwrap_or_else(|e| panic!("{code}: {e}"));
            let draft = &marked.draft;
            for end in 0..=draft.len() {
                assert_eq!(fit(&bench, &draft[..end]), Fit::Open, "{dialect}: {}", &draft[..end]);
            }
            assert_eq!(fit(&bench, &format!("{draft}; DROP")), Fit::Ends(draft.len()));
            assert_eq!(text(&bench).finish(&request, draft).unwrap().code, *code);
        }
    }
}

#[test]
fn an_invented_name_dies_at_the_first_letter_that_rules_it_out() {
    let bench = Bench::new(SHOP);
    for draft in [
        "x",
        " * FROM cl",
        " * FROM sale, z",
        " * FROM sale JOIN \"prop",
        " * FROM sale WHERE quantiz",
        " * FROM sale s JOIN product p ON p.q",
        " * FROM sale WHERE sale.n",
        " * FROM sale WHERE quant ",
        " * FROM sale WHERE id = 1 Thi",
        " * FROM sale s k",
        " weight FROM product WHERE ",
        " p.name FROM product;",
        " frobnicate(",
        " 1)",
        "\n\n",
    ] {
        assert_eq!(fit(&bench, draft), Fit::Dead, "{draft}");
        assert_eq!(fit(&bench, &draft[..draft.len() - 1]), Fit::Open, "{draft}");
    }
}

#[test]
fn a_query_ends_at_a_semicolon_a_blank_line_or_a_fence() {
    let bench = Bench::new(SHOP);
    for ending in [";", " ;\nSELECT", "\n \n", "\n```"] {
        assert_eq!(fit(&bench, &format!(" id\nFROM sale{ending}")), Fit::Ends(13), "{ending}");
    }
    assert_eq!(fit(&bench, " id -- a; b\n"), Fit::Open);
}

#[test]
fn names_are_those_that_can_start_here() {
    let bench = Bench::new(r#"CREATE TABLE a(x, "unit price"); CREATE TABLE "order"(y)"#);
    for (draft, expected) in [
        (" ", "a a.x order.y"),
        (" max(", "a a.x order.y"),
        (" t.", "a.x order.y"),
        (" * FROM ", "a"),
        (" * FROM \"", "a order"),
        (" * FROM a t WHERE t.\"", "a.x a.unit price"),
        ("", ""),
        (" x", ""),
        (" x ", ""),
        (" x AS ", ""),
        (" 'it ", ""),
        (" -- ", ""),
        (" 1; ", ""),
    ] {
        let names = text(&bench).names(&Request::new(""), draft).unwrap();
        assert_eq!(labels(&bench, &names), expected, "{draft}");
    }
}

#[test]
fn finish_tidies_checks_and_lists_entities() {
    let bench = Bench::new(SHOP);
    let request = Request::new("");
    let draft = " p.NAME -- which\n  FROM product p WHERE id IN (SELECT id FROM sale);\nDELETE";
    let rendered = text(&bench).finish(&request, draft).unwrap();
    assert_eq!(rendered.code, "SELECT p.NAME FROM product p WHERE id IN (SELECT id FROM sale)");
    let entities = "product.name product product.id sale.id sale";
    assert_eq!(labels(&bench, &rendered.entities), entities);
    let marked =
        text(&bench).mark(&request, &rendered.code.replace(" WHERE", "\n\nWHERE")).unwrap();
    assert_eq!(marked.draft, " p.name FROM product p WHERE id IN (SELECT id FROM sale)");
    assert_eq!(marked.mentions.iter().map(|it| it.entity).collect::<Vec<_>>(), rendered.entities);
    for draft in ["", " price FROM sale", " name FROM sqlite_master", " id FROM sale WHERE"] {
        assert_eq!(text(&bench).finish(&request, draft).unwrap_err().kind, ErrorKind::Invalid);
    }
}

#[test]
fn the_prompt_shows_what_is_listed_and_how_it_joins() {
    let bench = Bench::new(SHOP);
    let request = bench.request("prices paid\nin new york");
    let catalog = bench.source.catalog();
    let id = |name| (0..catalog.entities.len()).find(|&it| catalog.qualified_name(it) == name);
    let listed = [id("product.price").unwrap(), id("customer").unwrap()];
    let expected = "\
CREATE TABLE customer (id INTEGER PRIMARY KEY, city TEXT);
CREATE TABLE product (id INTEGER PRIMARY KEY, price REAL);
CREATE TABLE sale (id INTEGER PRIMARY KEY, customer_id INT, product_id INT, \
FOREIGN KEY (customer_id) REFERENCES customer (id), FOREIGN KEY (product_id) REFERENCES product (id));
-- customer.city holds 'NEW YORK'

-- One SQLite query on these tables answers the question.
-- Question: prices paid in new york
SELECT";
    assert_eq!(text(&bench).prompt(&request, &listed, Reader::Stock).unwrap(), expected);
    let bare = text(&bench).prompt(&request, &[], Reader::Pack).unwrap();
    assert_eq!(bare, "-- SQLite: prices paid in new york\nSELECT");
}

#[test]
fn a_chat_quotes_stored_values_only_if_it_may() {
    let bench = Bench::new(SHOP);
    let request = bench.request("women in new york");
    let catalog = bench.source.catalog();
    let listed = Vec::from_iter(0..catalog.entities.len());
    let chat = |options| text(&bench).chat(&request, &listed, options).unwrap();
    let local = chat(ChatOptions::LOCAL);
    assert!(local.user.contains("-- customer.city holds 'NEW YORK'\n"), "{}", local.user);
    let trusted = chat(ChatOptions::server(true)).user;
    assert!(trusted.contains("-- customer.sex is one of 'F', 'M'\n"), "{trusted}");
    assert_eq!(local.prefill, "```sql\nSELECT");
    let remote = chat(ChatOptions::server(false));
    assert!(remote.user.ends_with(");\n\nQuestion: women in new york"), "{}", remote.user);
    assert!(!remote.user.contains('\''), "{}", remote.user);
    assert_eq!(remote.system, local.system);
}

#[test]
fn no_draft_panics_and_none_that_finishes_was_dead() {
    let pieces = "'|\"|`|[|]|(|)|.|,|\\|--|/*|*/|\n|É|İ| |*|1| AS | FROM | WHERE | JOIN |sale|id|t";
    let pieces: Vec<_> = pieces.split('|').collect();
    let mut random = StdRng::seed_from_u64(7);
    let request = Request::new("");
    for dialect in ["sqlite", "mysql"] {
        let bench = Bench::new(SHOP).speaking(dialect);
        for _ in 0..400 {
            let mut draft = EVERYWHERE.choose(&mut random).unwrap()[6..].to_owned();
            let at = random.random_range(1..draft.len());
            let end = draft.len().min(at + random.random_range(0..4));
            draft.replace_range(at..end, pieces.choose(&mut random).unwrap());
            let finishes = text(&bench).finish(&request, &draft).is_ok();
            for (end, _) in draft.char_indices().skip(at).take(8) {
                text(&bench).names(&request, &draft[..end]).unwrap();
                assert!(fit(&bench, &draft[..end]) != Fit::Dead || !finishes, "{draft} at {end}");
            }
        }
    }
}
