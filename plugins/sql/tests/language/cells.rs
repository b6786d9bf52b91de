//! Seeded columns of dates, numbers and durations as people store them, each with its right rows.

use jiff::civil::{DateTime, date};
use jiff::{SignedDuration, ToSpan};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

const ROWS: usize = 24;

/// One table `t(id, COLUMN)`, and questions about it.
pub struct Case {
    pub column: &'static str,
    pub declared: &'static str,
    /// By `id`, from 1.
    pub cells: Vec<Option<String>>,
    /// Each request, its tokens and its rows.
    pub questions: Vec<(String, String, Vec<String>)>,
}

impl Case {
    pub fn script(&self) -> String {
        let cell =
            |cell: &Option<String>| cell.as_ref().map_or("NULL".into(), |it| format!("'{it}'"));
        let rows = self.cells.iter().zip(1..).map(|(it, id)| format!("({id}, {})", cell(it)));
        let rows = rows.collect::<Vec<_>>().join(", ");
        let Self { column, declared, .. } = self;
        format!(
            "CREATE TABLE t(id INTEGER PRIMARY KEY, {column} {declared}); INSERT INTO t VALUES {rows}"
        )
    }
}

/// The rows' ids, in the order of their values.
fn ranked<T: PartialOrd>(values: &[T]) -> Vec<String> {
    let mut ids: Vec<usize> = (0..values.len()).collect();
    ids.sort_by(|&one, &other| values[one].partial_cmp(&values[other]).unwrap());
    ids.iter().map(|id| (id + 1).to_string()).collect()
}

fn ids<T>(values: &[T], test: impl Fn(&T) -> bool) -> Vec<String> {
    values.iter().zip(1..).filter(|(it, _)| test(it)).map(|(_, id)| format!("{id}")).collect()
}

/// Adds rows that have no value, and the questions that every kind of column answers alike.
fn case<T: PartialOrd>(
    column: &'static str,
    declared: &'static str,
    values: &[T],
    write: impl Fn(&T) -> String,
    questions: Vec<(String, String, Vec<String>)>,
) -> Case {
    let mut cells: Vec<_> = values.iter().map(|value| Some(write(value))).collect();
    cells.push(None);
    if declared == "TEXT" {
        cells.extend([Some(String::new()), Some("Unknown".into())]);
    }
    let rising = ranked(values);
    let falling = rising.iter().rev().cloned().collect();
    let absent = (ROWS + 1..=cells.len()).map(|id| id.to_string()).collect();
    let common = [
        ("24", "SELECT @t.id ORDER BY @t.X LIMIT #24", rising.clone()),
        ("24", "SELECT @t.id ORDER BY @t.X DESC LIMIT #24", falling),
        ("", "SELECT @t.id WHERE @t.X = ( SELECT MIN( @t.X ) )", rising[..1].to_vec()),
        ("", "SELECT @t.id WHERE @t.X IS NULL ORDER BY @t.id", absent),
        ("", "SELECT COUNT( @t.X )", vec![ROWS.to_string()]),
    ];
    let common =
        common.map(|(request, tokens, rows)| (request.to_owned(), tokens.to_owned(), rows));
    let name = |(request, tokens, rows): (String, String, _)| {
        (request, tokens.replace("@t.X", &format!("@t.{column}")), rows)
    };
    Case {
        column,
        declared,
        cells,
        questions: common.into_iter().chain(questions).map(name).collect(),
    }
}

fn filter(request: &str, condition: &str, rows: Vec<String>) -> (String, String, Vec<String>) {
    (request.into(), format!("SELECT @t.id WHERE @t.X {condition} ORDER BY @t.id"), rows)
}

/// `strftime` formats, and some of our own in capitals.
const DATE_FORMS: [&str; 28] = [
    "%F",
    "%F %T",
    "%FT%T",
    "%Y/%-m/%-d",
    "%m/%d/%Y",
    "%-m/%-d/%Y",
    "%d/%m/%Y",
    "%-d.%-m.%Y",
    "%-m/%-d/%y",
    "%d-%m-%y",
    "%y-%m-%d",
    "%d-%b-%y",
    "%-d %B %Y",
    "%b %-d, %Y",
    "%A, %B %-d, %Y",
    "%-m/%-d/%Y %-I:%M:%S %p",
    "%d/%m/%Y %H:%M",
    "%a %b %d %T %Y",
    "%B%-d,%Y",
    "%Y%m%d",
    "%Y%m%d%H%M%S",
    "%FT%TZ",
    "%F %T.25 +0000 UTC",
    "%F %T+01",
    "%a, %d %b %Y %T +0100",
    "SECONDS",
    "MILLISECONDS",
    "SERIAL",
];

fn written(moment: &DateTime, form: &str) -> String {
    let since = |year, month, day| moment.duration_since(date(year, month, day).into());
    match form {
        "SECONDS" => since(1970, 1, 1).as_secs().to_string(),
        "MILLISECONDS" => since(1970, 1, 1).as_millis().to_string(),
        "SERIAL" => (since(1899, 12, 30).as_hours() / 24).to_string(),
        _ => moment.strftime(form).to_string(),
    }
}

/// The days lie well within their months, so that no time zone changes an answer.
pub fn dates(seed: u64) -> Vec<Case> {
    let mut random = StdRng::seed_from_u64(seed);
    let mut months: Vec<i64> = (0..36).collect();
    months.shuffle(&mut random);
    let moments: Vec<DateTime> = (months[..ROWS].iter())
        .map(|month| {
            let day = DateTime::from(date(2022, 1, random.random_range(3..=26)) + month.months());
            day + SignedDuration::from_secs(random.random_range(0..86_400))
        })
        .collect();
    let of_months = ["%Y-%m", "%b %Y", "%b-%y", "%m/%Y", "%Y%m"];
    let cases = DATE_FORMS.iter().chain(&of_months).flat_map(|form| {
        let is_number = written(&moments[0], form).parse::<i64>().is_ok();
        let types = if is_number { &["TEXT", "BIGINT"][..] } else { &["TEXT"] };
        types.iter().map(move |declared| (*form, *declared))
    });
    let of = |(form, declared)| {
        let middle = DateTime::from(date(2023, 7, 1));
        let questions = vec![
            filter("in 2023", "= #2023", ids(&moments, |it| it.year() == 2023)),
            filter("in March", "= <text> #March </text>", ids(&moments, |it| it.month() == 3)),
            filter(
                "after June 2023",
                "> <text> #June #2023 </text>",
                ids(&moments, |it| *it >= middle),
            ),
            filter(
                "before 2023-07-01",
                "< <text> #2023-07-01 </text>",
                ids(&moments, |it| *it < middle),
            ),
        ];
        case("sent_at", declared, &moments, |it| written(it, form), questions)
    };
    cases.map(of).collect()
}

fn grouped(cents: i64, separator: &str, mark: &str) -> String {
    let digits = (cents.abs() / 100).to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(|it| str::from_utf8(it).unwrap());
    format!("{}{mark}{:02}", groups.collect::<Vec<_>>().join(separator), cents.abs() % 100)
}

pub fn numbers(seed: u64) -> Vec<Case> {
    let mut random = StdRng::seed_from_u64(seed);
    let mut cents: Vec<i64> = (1..ROWS as u32)
        .map(|at| {
            random.random_range(1..10_i64.pow(3 + at % 6)) * if at % 3 == 0 { -25 } else { 25 }
        })
        .collect();
    cents.push(0);
    // Each has its positive and negative form, with `N` for the digits.
    let forms = [
        ("N", "-N", "", "."),
        ("N", "-N", ",", "."),
        ("$N", "-$N", ",", "."),
        (" $N ", " $(N)", ",", "."),
        ("NGN N", "NGN -N", ",", "."),
        ("N €", "−N €", ".", ","),
        ("N", "N-", "\u{a0}", ","),
        ("N kg", "-N kg", " ", "."),
        ("CHF N", "(CHF N)", "’", "."),
    ];
    let of = |(positive, negative, separator, mark): (&str, &str, &str, &str)| {
        let write = |cents: &i64| match cents {
            0 if positive == " $N " => " $-   ".to_owned(),
            _ => {
                let form = if *cents < 0 { negative } else { positive };
                let (before, after) = form.rsplit_once('N').unwrap();
                format!("{before}{}{after}", grouped(*cents, separator, mark))
            }
        };
        let sum = (cents.iter().sum::<i64>() as f64 / 100.0).to_string();
        let questions = vec![
            filter("over 950", "> #950", ids(&cents, |it| *it > 95_000)),
            filter("", "= 0", vec![ROWS.to_string()]),
            (String::new(), "SELECT SUM( @t.X )".into(), vec![sum]),
        ];
        case("amount", "TEXT", &cents, write, questions)
    };
    forms.map(of).into()
}

pub fn durations(seed: u64) -> Vec<Case> {
    let mut random = StdRng::seed_from_u64(seed);
    let seconds: Vec<i64> =
        (0..ROWS as i64).map(|at| at * 7 % 24 * 1800 + random.random_range(0..1700)).collect();
    let long = |it: &i64| format!("{}:{:02}:{:02}", it / 3600, it / 60 % 60, it % 60);
    let short =
        |it: &i64| if *it < 3600 { format!("{}:{:02}", it / 60, it % 60) } else { long(it) };
    let forms: [&dyn Fn(&i64) -> String; 2] = [&long, &short];
    let of = |write: &dyn Fn(&i64) -> String| {
        let longer = ids(&seconds, |it| *it > 5400);
        let questions = vec![
            filter("over 90 minutes", "> #90", longer.clone()),
            filter("over 1:30:00", "> <text> #1:30:00 </text>", longer),
            (String::new(), "SELECT SUM( @t.X )".into(), vec![long(&seconds.iter().sum())]),
            (
                String::new(),
                "SELECT MAX( @t.X )".into(),
                vec![write(seconds.iter().max().unwrap())],
            ),
            (
                String::new(),
                "SELECT MIN( @t.X )".into(),
                vec![write(seconds.iter().min().unwrap())],
            ),
        ];
        case("duration", "TEXT", &seconds, write, questions)
    };
    forms.map(of).into()
}

pub fn all(seed: u64) -> impl Iterator<Item = Case> {
    [dates, numbers, durations].into_iter().flat_map(move |cases| cases(seed))
}
