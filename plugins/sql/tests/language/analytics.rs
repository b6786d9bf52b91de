//! Ranks, series, shares, percentiles, buckets and periods, over rows with ties, gaps and NULLs.

use std::collections::BTreeSet;

use namebound_entity::{ErrorKind, Token};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::bench::{Bench, examples};

const TEAM: &str = "
    CREATE TABLE rep(id INTEGER PRIMARY KEY, name TEXT, region TEXT, pay INT);
    CREATE TABLE deal(id INTEGER PRIMARY KEY, rep_id INT REFERENCES rep(id), amount INT, closed DATE);
    CREATE TABLE note(id INTEGER PRIMARY KEY, deal_id INT REFERENCES deal(id), kind TEXT);
    CREATE TABLE job(id INTEGER PRIMARY KEY, deal_id INT REFERENCES deal(id), began TIMESTAMP NULL,
        ended TIMESTAMP NULL);
    CREATE TABLE ping(id INTEGER PRIMARY KEY, sent TIMESTAMP NULL);
    CREATE TABLE crop(land TEXT, year INT, month INT, tons INT);
    INSERT INTO crop VALUES ('a', 2019, 12, 1), ('a', 2020, 1, 3), ('a', 2022, 1, 9), ('b', 2019, 12, 20),
        ('b', 2020, 12, 50), ('b', 2020, 12, 50);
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
    let plan = "CREATE TABLE plan(month TEXT, goal INT); INSERT INTO plan VALUES ('Jan', 1), ('Feb', 2), ('Jan', 3)";
    let bench = Bench::new(&format!("{TEAM}; {plan}"));
    for (notation, cause) in [
        ("SELECT RUNNING TOTAL( @plan.goal , @plan.month )", "names of months"),
        ("SELECT PERCENTILE( @rep.pay , 365 )", "between 0 and 100"),
        ("SELECT PERCENT OF TOTAL( SUM( @rep.pay ) ) WHERE @rep.id = 1", "several groups"),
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

/// Whole numbers or NULL, each with the number of its month.
type Cells = Vec<(i64, Option<i64>)>;

/// The rows that a query gives, as numbers.
fn numbers(bench: &Bench, notation: &str) -> Vec<Option<f64>> {
    let rows = bench.rows(&bench.render("", notation).code);
    rows.iter().map(|cell| cell.parse().ok()).collect()
}

fn assert_close(found: &[Option<f64>], wanted: &[Option<f64>], cells: &Cells) {
    let scaled =
        |all: &[Option<f64>]| Vec::from_iter(all.iter().map(|it| it.map(|it| (it * 1e4).round())));
    assert_eq!(scaled(found), scaled(wanted), "{cells:?}");
}

#[test]
fn random_rows_give_what_plain_arithmetic_does() {
    let mut random = StdRng::seed_from_u64(1);
    for _ in 0..20 {
        let count = random.random_range(2..14);
        let cell = |at| {
            let value = (at == 0 || random.random_bool(0.8)).then(|| random.random_range(-4..9));
            (random.random_range(9..16), value)
        };
        let cells: Cells = (0..count).map(cell).collect();
        let rows = cells.iter().map(|(month, value)| {
            let value = value.map_or("NULL".into(), |it| it.to_string());
            format!("('{}-{:02}-15', {value})", 2023 + month / 12, month % 12 + 1)
        });
        let rows = Vec::from_iter(rows).join(", ");
        let bench =
            Bench::new(&format!("CREATE TABLE t(day DATE, n INT); INSERT INTO t VALUES {rows}"));
        let check = |notation: &str, wanted: &[Option<f64>]| {
            assert_close(&numbers(&bench, notation), wanted, &cells)
        };

        let mut sorted = Vec::from_iter(cells.iter().filter_map(|cell| cell.1));
        sorted.sort_unstable();
        for percent in [0, 25, 30, 100] {
            let place = (sorted.len() - 1) as f64 * f64::from(percent) / 100.0;
            let [low, high] = [place.floor(), place.ceil()].map(|at| sorted[at as usize] as f64);
            check(
                &format!("SELECT PERCENTILE( @t.n , {percent} )"),
                &[Some(low + (high - low) * place.fract())],
            );
        }
        let edges = Vec::from_iter(sorted.iter().map(|it| Some((it.div_euclid(3) * 3) as f64)));
        check("SELECT BUCKET( @t.n , 3 ) WHERE @t.n IS NOT NULL ORDER BY @t.n", &edges);

        let months = BTreeSet::from_iter(cells.iter().map(|cell| cell.0));
        let values =
            |month: i64| cells.iter().filter(move |cell| cell.0 == month).filter_map(|cell| cell.1);
        let sum = |month| values(month).map(|it| it as f64).reduce(|sum, it| sum + it);
        let series = |function: &str, more: &str| {
            format!(
                "SELECT {function} SUM( @t.n ) , YEAR_MONTH( @t.day ) {more}) GROUP BY YEAR_MONTH( @t.day )"
            )
        };
        let growth = |&month: &i64| {
            let before = sum(month - 1).filter(|it| *it != 0.0)?;
            Some((sum(month)? - before) * 100.0 / before.abs())
        };
        check(&series("PERCENT CHANGE(", ""), &Vec::from_iter(months.iter().map(growth)));
        let average = |&month: &i64| {
            let sums = Vec::from_iter((month - 2..=month).filter_map(sum));
            (!sums.is_empty()).then(|| sums.iter().sum::<f64>() / sums.len() as f64)
        };
        check(&series("MOVING AVERAGE(", ", 3 "), &Vec::from_iter(months.iter().map(average)));

        let mut top = Vec::new();
        for &month in &months {
            let mut own = Vec::from_iter(values(month));
            own.sort_unstable_by(|one, other| other.cmp(one));
            let least = own.get(1).copied().unwrap_or(i64::MIN);
            top.extend(own.iter().filter(|&&it| it >= least).map(|&it| Some(it as f64)));
        }
        check("SELECT @t.n ORDER BY @t.n DESC LIMIT 2 PER YEAR_MONTH( @t.day )", &top);
    }
}

#[test]
fn cells_are_read_as_what_they_hold_and_results_are_named() {
    let bench = Bench::new(
        "CREATE TABLE bill(id INTEGER PRIMARY KEY, paid TEXT, created_at INT, fee TEXT, tip_cents INT,
            took TEXT);
         INSERT INTO bill VALUES (1, '13/01/2024', 1705147200, '$1,200', 150, '0:30:00'),
            (2, '25/12/2023', 1703505600, '$30', 1250, '1:30:00'),
            (3, '14/01/2024', 1705233600, '$200', 2100, '10:00:00'), (4, 'N/A', NULL, 'N/A', 0, NULL)",
    );
    for (request, notation, heading, rows) in [
        ("", "SELECT MEDIAN( @bill.fee )", "median_fee", "200"),
        ("", "SELECT MEDIAN( @bill.took )", "median_took", "1:30:00"),
        ("median tip in dollars", "SELECT MEDIAN( @bill.tip_cents )", "median_tip_in_dollars", "7"),
        ("", "SELECT RANK( @bill.fee )", "rank", "1 2 3 4"),
        ("", "SELECT RUNNING TOTAL( @bill.fee , @bill.paid )", "running_total", "30 1230 1430"),
        (
            "",
            "SELECT CHANGE( SUM( @bill.fee ) , YEAR_MONTH( @bill.created_at ) ) GROUP BY YEAR_MONTH( @bill.created_at )",
            "change",
            "Null 1370",
        ),
        (
            "change in dollars",
            "SELECT CHANGE( SUM( @bill.tip_cents ) , YEAR_QUARTER( @bill.paid ) ) GROUP BY YEAR_QUARTER( @bill.paid )",
            "change_in_dollars",
            "Null 10",
        ),
        (
            "top tip in dollars",
            "SELECT @bill.tip_cents WHERE @bill.id < 4 ORDER BY @bill.fee DESC LIMIT 1 PER YEAR( @bill.paid )",
            "tip_in_dollars",
            "12.5 1.5",
        ),
        (
            "tips by 10 dollars",
            "SELECT BUCKET( @bill.tip_cents , #10 ) GROUP BY <category>",
            "tip_from",
            "0 10 20",
        ),
        (
            "tips below and above 10 dollars",
            "SELECT BANDS( @bill.tip_cents , #10 ) , COUNT(*) GROUP BY <category>",
            "tip_band",
            "under 10|2 10 and over|2",
        ),
        (
            "average per year in dollars",
            "SELECT AVG( PER( SUM( @bill.tip_cents ) , YEAR( @bill.paid ) ) ) WHERE @bill.id < 4",
            "average_total_tip_in_dollars",
            "17.5",
        ),
    ] {
        let code = bench.render(request, notation).code;
        assert_eq!(bench.rows(&code).join(" "), rows, "{code}");
        assert_eq!(
            bench.rows(&format!("SELECT t.{heading} FROM ({code}) AS t")).len(),
            bench.rows(&code).len()
        );
    }
}
