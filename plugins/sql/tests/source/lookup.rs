use namebound_entity::{EntitySource, Likeness, Request};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::{Folder, matches, open};

fn storing(values: &[impl AsRef<str>]) -> Box<dyn EntitySource> {
    let rows: Vec<_> =
        values.iter().map(|it| format!("('{}')", it.as_ref().replace('\'', "''"))).collect();
    let sql = format!("CREATE TABLE t (country TEXT); INSERT INTO t VALUES {}", rows.join(", "));
    open(Folder::new().file("a.sql", sql)).unwrap()
}

/// Each case is the stored values, a request, and its matches as `typed>stored:Likeness`.
#[track_caller]
fn assert_matches(cases: &[(&str, &str, &str)]) {
    for (values, text, expected) in cases {
        let source = storing(&values.split('|').collect::<Vec<_>>());
        let request = Request::new(*text);
        let found: Vec<String> = (source.lookup(&request).unwrap().into_iter())
            .map(|it| {
                format!("{}>{}:{:?}", request.slice(it.words).unwrap(), it.value, it.likeness)
            })
            .collect();
        assert_eq!(found.join("|"), *expected, "{text}");
    }
}

#[test]
fn case_spacing_and_punctuation_may_differ() {
    let cities = "NEW YORK|St. John's|Łódź";
    assert_matches(&[
        (cities, "people in new york?", "new york>NEW YORK:Spelling"),
        (cities, "in newyork", "newyork>NEW YORK:Spelling"),
        (cities, "from st johns", "st johns>St. John's:Spelling"),
        (cities, "from 'St. John's'.", "St. John's>St. John's:Exact"),
        (cities, "łódź", "łódź>Łódź:Spelling"),
        ("Acme Inc.", "at Acme Inc. now", "Acme Inc.>Acme Inc.:Exact"),
        ("USA", "the u.s.a.", "u.s.a>USA:Spelling"),
        ("Oslo|OSLO", "Oslo", "Oslo>Oslo:Exact|Oslo>OSLO:Spelling"),
        ("The Who", "by the who", "the who>The Who:Spelling"),
    ]);
}

#[test]
fn slips_accents_and_plurals_are_typos() {
    assert_matches(&[
        ("Łódź", "lodz", "lodz>Łódź:Typo"),
        ("Germany", "in germnay", "germnay>Germany:Typo"),
        ("Tokyo", "in Tokio", "Tokio>Tokyo:Typo"),
        ("New York", "new yrok", "new yrok>New York:Typo"),
        ("cat|box|pony", "cats, boxes, ponies", "cats>cat:Typo|boxes>box:Typo|ponies>pony:Typo"),
        ("Outdoors", "outdoor", "outdoor>Outdoors:Typo"),
        ("Desk|Desk Lamp", "desk lamps", "desk>Desk:Spelling|desk lamps>Desk Lamp:Typo"),
    ]);
}

#[test]
fn every_spelling_and_ending_is_reported() {
    assert_matches(&[
        ("José|Jose|JOSE ", "Jose", "Jose>Jose:Exact|Jose>JOSE :Spelling|Jose>José:Typo"),
        ("dog|dogs", "dogs", "dogs>dogs:Exact|dogs>dog:Typo"),
        (
            "Europe|Vietnam",
            "Europeans, Vietnamese",
            "Europeans>Europe:Typo|Vietnamese>Vietnam:Typo",
        ),
        ("refund|woman", "refunded women", "refunded>refund:Typo|women>woman:Typo"),
    ]);
}

#[test]
fn other_values_are_not_typos() {
    assert_matches(&[
        ("Iceland|Ireland", "Iceland", "Iceland>Iceland:Exact"),
        ("Australia", "Austria", ""),
        ("Iran|Mali", "Iraq or Bali", ""),
        ("James|Maximus|County", "names, maximum, country", ""),
        ("Building A", "Building B", "Building>Building A:Part"),
        ("Henry VIII", "Henry VII", "Henry>Henry VIII:Part"),
    ]);
}

#[test]
fn digits_and_signs_never_change() {
    assert_matches(&[
        ("2024-01-31", "on 2024-01-30", ""),
        ("2024-11-1", "on 2024-1-11", ""),
        ("2024-01-31", "on 2024/01/31", "2024/01/31>2024-01-31:Spelling"),
        ("Airbus320|1990|12345", "Airbus321 1991 1234.5", ""),
        ("-1500", "1500", ""),
        ("C|C++|C#", "in c++", "c++>C++:Spelling"),
        ("B|B+|B-", "grade B.", "B>B:Exact"),
    ]);
}

#[test]
fn common_words_marks_and_small_numbers_match_nothing() {
    assert_matches(&[
        ("A|IN|a|?|-|3|2.5|Tom|Isa|S", "A town in a - 3 or 2.5? to m is a town's", ""),
        ("IN", "TOWNS IN TEXAS", ""),
        ("A|IN|no", "grade A, state IN, said \"no\"", "A>A:Exact|IN>IN:Exact|no>no:Exact"),
        ("2014", "in 2014", "2014>2014:Exact"),
    ]);
}

#[test]
fn a_part_is_reported_once_for_each_column() {
    assert_matches(&[("Bay of Pigs|Hudson Bay|The Ox", "the bay of ox", "bay>Bay of Pigs:Part")]);
    let sql = "CREATE TABLE t (a, b); INSERT INTO t VALUES ('Red Sea', 'Sea Lion'), ('Sea Cow', 1)";
    let source = open(Folder::new().file("a.sql", sql)).unwrap();
    let found = source.lookup(&Request::new("sea")).unwrap();
    assert_eq!(found.iter().map(|it| it.entity).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn any_stored_value_is_found_and_no_match_changes_a_digit() {
    const PIECES: &[&str] =
        &["Lake", "ÖST", "o'Neil", "Straße", "Σοφός", "東京", "X9", "12", "3.5", "market", "of"];
    let mut random = StdRng::seed_from_u64(3);
    let values: Vec<String> = (0..200)
        .map(|_| {
            let mut value = String::from(*PIECES[..5].choose(&mut random).unwrap());
            for _ in 0..random.random_range(0..4) {
                value += [" ", "-", ", ", " & "].choose(&mut random).unwrap();
                value += PIECES.choose(&mut random).unwrap();
            }
            value
        })
        .collect();
    let source = storing(&values);
    let twin = storing(&values);
    let digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
    for value in &values {
        let variants = [value.clone(), value.to_uppercase(), value.replace("12", "13") + "s"];
        for (typed, worst) in
            variants.iter().zip([Some(Likeness::Exact), Some(Likeness::Spelling), None])
        {
            let request = Request::new(format!("rows with {typed}, please"));
            let found = source.lookup(&request).unwrap();
            assert_eq!(found, twin.lookup(&request).unwrap());
            if let Some(worst) = worst {
                assert!(
                    found.iter().any(|it| it.value == *value && it.likeness <= worst),
                    "{typed}"
                );
            }
            for it in found.into_iter().filter(|it| it.likeness != Likeness::Part) {
                let words = request.slice(it.words).unwrap();
                assert_eq!(digits(words), digits(&it.value));
                assert_eq!(words == it.value, it.likeness == Likeness::Exact);
            }
        }
    }
}

#[test]
fn a_long_table_among_many_short_ones_gets_the_rows_that_they_do_not_need() {
    let columns = Vec::from_iter((0..1000).map(|at| format!("c{at}"))).join(", ");
    let crowd = String::from_iter((0..10).map(|at| format!("CREATE TABLE t{at} ({columns});")));
    let long = "CREATE TABLE towns AS
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 3000)
        SELECT iif(i = 3000, 'Tromso', 'Bergen') AS name FROM n";
    let folder = Folder::new();
    let path = folder.sqlite("many.db", &(crowd + long));
    assert_eq!(matches(&path, "towns called Tromso"), ["towns.name = Tromso"]);
}
