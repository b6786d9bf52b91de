//! Ranks, series, shares, percentiles, buckets and periods, over rows with ties, gaps and NULLs.

use namebound_entity::{ErrorKind, Token};

use crate::bench::{Bench, examples};

const TEAM: &str = "
    CREATE TABLE rep(id INTEGER PRIMARY KEY, name TEXT, region TEXT, pay INT);
    CREATE TABLE deal(id INTEGER PRIMARY KEY, rep_id INT REFERENCES rep(id), amount INT, closed DATE);
    CREATE TABLE note(id INTEGER PRIMARY KEY, deal_id INT REFERENCES deal(id), kind TEXT);
    CREATE TABLE job(id INTEGER PRIMARY KEY, deal_id INT REFERENCES deal(id), began TIMESTAMP NULL,
        ended TIMESTAMP NULL);
    CREATE TABLE ping(id INTEGER PRIMARY KEY, sent TIMESTAMP NULL);
    INSERT INTO rep VALUES (1, 'Ann', 'north', 90), (2, 'Bo', 'north', 70), (3, 'Cy', 'north', 70),
        (4, 'Di', 'south', 50), (5, 'Ed', 'south', NULL), (6, 'Flo', NULL, 20), (7, 'Gus', 'west', NULL);
    INSERT INTO deal VALUES (1, 1, 10, '2023-11-05'), (2, 2, 30, '2023-12-31'), (3, 1, 20, '2024-01-01'),
        (4, 4, 40, '2024-01-01'), (5, 1, NULL, '2024-01-03'), (6, 4, -15, '2024-03-10'),
        (7, 2, 30, '2024-04-02'), (8, 1, 5, NULL);
    INSERT INTO note VALUES (1, 1, 'call'), (2, 1, 'call'), (3, 1, 'call'), (4, 2, 'call'),
        (5, 4, 'call'), (6, 4, 'mail');
    INSERT INTO job VALUES (1, 1, '2021-11-06 23:05:00', '2021-11-07 00:35:30'),
        (2, 1, '2024-01-01 09:00:00', NULL)";

/// The script of the database, with rows near the present.
pub fn script() -> String {
    let clock = Bench::new("CREATE TABLE unused(id)");
    let minutes = [0, -5, -40, 40].map(|count| format!("{count} minutes"));
    let days = (-400..200).step_by(19).chain(-8..3).filter(|&count| count != 0);
    let shifts = minutes.into_iter().chain(days.map(|count| format!("{count} days")));
    let rows = shifts.zip(1..).map(|(shift, id)| {
        format!("({id}, '{}')", clock.rows(&format!("SELECT datetime('now', '{shift}')"))[0])
    });
    format!("{TEAM}; INSERT INTO ping VALUES {}", Vec::from_iter(rows).join(", "))
}

pub fn all() -> impl Iterator<Item = Vec<&'static str>> {
    examples(include_str!("analytics.txt"))
}

/// Says how `found`, rows with bars between their cells, differ from those of an example.
pub fn difference(bench: &Bench, example: &[&str], found: &[String]) -> Option<String> {
    let cell = |cell: &str| match cell.parse::<f64>() {
        Ok(number) => ((number * 100.0).round() / 100.0 + 0.0).to_string(),
        Err(_) => cell.replace(' ', "_").replace("Null", "NULL"),
    };
    let row = |row: &String| Vec::from_iter(row.split('|').map(cell)).join("|");
    let mut found = Vec::from_iter(found.iter().map(row));
    let mut wanted = match example[2].split_once(' ') {
        Some(("=" | "~", rows)) => rows.split(' ').map(String::from).collect(),
        _ => bench.rows(example[2]),
    };
    assert!(!wanted.is_empty(), "{} proves nothing without rows", example[0]);
    if !example[2].starts_with('=') {
        found.sort();
        wanted.sort();
    }
    (found != wanted).then(|| format!("{}: {found:?}, not {wanted:?}", example[0]))
}

#[test]
fn each_intent_has_one_form_that_gives_the_right_rows() {
    let bench = Bench::new(&script());
    let mut faults = Vec::new();
    for example in all() {
        let code = bench.render(example[0], example[1]).code;
        let difference = difference(&bench, &example, &bench.rows(&code));
        faults.extend(difference.map(|difference| format!("{difference}\n  {code}")));
        for query in &example[3..] {
            let tokens = bench.encode(example[0], query);
            if tokens.as_deref() != Ok(example[1]) {
                faults.push(format!("{query}\n  {tokens:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// A follow-up knows the last query only by its text.
#[test]
fn what_is_rendered_encodes_again() {
    let bench = Bench::new(&script());
    let mut faults = Vec::new();
    for example in all().filter(|example| example.len() > 3) {
        let code = bench.render(example[0], example[1]).code;
        let tokens = bench.encode(example[0], &code);
        if tokens.as_deref() != Ok(example[1]) {
            faults.push(format!("{code}\n  {tokens:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_refusal_points_at_the_words_that_match_nothing() {
    let bench = Bench::new(TEAM);
    let text = "the email address of each rep";
    for (query, notation) in [
        ("SELECT missing('email address')", "SELECT <missing> #email #address"),
        ("SELECT name, missing('email'), pay FROM rep", "SELECT @rep.name , <missing> #email"),
        (
            "SELECT name FROM rep WHERE missing('email') = 'a'",
            "SELECT @rep.name WHERE <missing> #email",
        ),
    ] {
        assert_eq!(bench.encode(text, query).as_deref(), Ok(notation));
        let error = bench.try_render(text, notation).unwrap_err();
        assert_eq!(error.kind, ErrorKind::Refused);
        assert!(error.message.contains("matches \"email"), "{error}");
    }
    assert!(bench.encode(text, "SELECT missing('fax')").is_err());
    let request = bench.request(text);
    for notation in ["SELECT @rep.name <missing>", "<missing> #email #of", "<missing> #rep SELECT"]
    {
        assert_eq!(bench.force(&request, notation), None, "{notation}");
    }
    let bare = bench.force(&request, "<missing>").unwrap();
    assert!(!bench.grammar.allowed(&request, &bare).unwrap().allows(Token::End));
}

#[test]
fn what_has_no_right_answer_is_refused() {
    let bench = Bench::new(TEAM);
    for (notation, cause) in [
        ("SELECT PERCENTILE( @rep.pay , 365 )", "between 0 and 100"),
        ("SELECT MEDIAN( @deal.closed )", "these are dates"),
        ("SELECT MEDIAN( @rep.name )", "is not a number"),
        ("SELECT BUCKET( @rep.pay , 0 )", "wider than 0"),
        ("SELECT MOVING AVERAGE( @deal.amount , @deal.closed , 0 )", "at least 1"),
        ("SELECT AVG( PER( COUNT(*) , @deal.rep_id ) ) , AVG( @deal.amount )", "two ways"),
    ] {
        let error = bench.try_render("", notation).unwrap_err();
        assert!(error.kind == ErrorKind::Refused && error.message.contains(cause), "{error}");
    }
}
