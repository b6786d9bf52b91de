//! A typed value matches every spelling of itself, and no other value.

use namebound_entity::{ErrorKind, Reader, Rendered};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::copied;
use crate::bench::Bench;

/// Enough other values that the catalog lists none, and only the look-up finds them.
const CROWD: &str = "z1|z2|z3|z4|z5|z6|z7|z8|z9|z10|z11|z12|z13";

pub fn storing(column: &str, values: &str) -> Bench {
    let rows =
        Vec::from_iter(values.split('|').map(|it| format!("('{}')", it.replace('\'', "''"))));
    Bench::new(&format!("CREATE TABLE t({column} TEXT); INSERT INTO t VALUES {}", rows.join(", ")))
}

/// What a decoder-only model's draft becomes.
pub fn finished(bench: &Bench, request: &str, draft: &str) -> Rendered {
    bench.grammar.text().unwrap().finish(&bench.request(request), draft).unwrap()
}

fn equal(bench: &Bench, column: &str, typed: &str) -> Rendered {
    let notation = format!("SELECT @t.{column} WHERE @t.{column} = {}", copied(typed));
    bench.render(&format!("rows with {typed} in them"), &notation)
}

/// Each case is the stored values, the typed one, and those that it must match.
#[track_caller]
fn assert_selects(column: &str, cases: &[(&str, &str, &str)]) {
    for &(values, typed, expected) in cases {
        for values in [values, &format!("{values}|{CROWD}")] {
            let bench = storing(column, values);
            let code = equal(&bench, column, typed).code;
            assert_eq!(bench.rows(&code).join("|"), expected, "{code}");
        }
    }
}

#[test]
fn every_stored_spelling_matches() {
    assert_selects(
        "v",
        &[
            ("Spain|spain|SPAIN|Spain |Peru", "Spain", "Spain|spain|SPAIN|Spain "),
            ("São Paulo|Sao Paulo|SAO-PAULO|Sao", "sao paulo", "São Paulo|Sao Paulo|SAO-PAULO"),
            ("MÜNCHEN|München|Munchen", "München", "MÜNCHEN|München|Munchen"),
            ("US|Us|UK", "us", "US|Us"),
            ("in_progress|In Progress|done", "in progress", "in_progress|In Progress"),
            ("Dog|dog|dogs|cat", "dogs", "Dog|dog|dogs"),
            ("Asia|ASIA|Africa", "Asian", "Asia|ASIA"),
            ("North America|America", "North Americans", "North America"),
            ("German|Dutch", "Germany", "German"),
            ("Canceled|open", "cancelled", "Canceled"),
            ("complete|open", "completed", "complete"),
            ("Smith|Smyth", "Smith's", "Smith"),
        ],
    );
}

#[test]
fn no_other_value_matches() {
    assert_selects(
        "v",
        &[
            ("Ireland|Spain", "Iceland", ""),
            ("Germany", "germnay", ""),
            ("Australia", "Austria", ""),
            ("Nigeria", "Niger", ""),
            ("Niger", "Nigerian", ""),
            ("Romania", "Roman", ""),
            ("Erica|Daniela", "Eric", ""),
            ("Daniel|Julia", "Daniela", ""),
            ("Julia", "Julian", ""),
            ("http", "https", ""),
            ("new|news", "news", "news"),
            ("filed", "filled", ""),
            ("shipped", "shipping", ""),
            ("CAT", "CATS", ""),
            ("Asia|Asian", "Asian", "Asian"),
            ("Robert|Roberts", "Roberts", "Roberts"),
            ("A|A+|a +|A-|AB+", "A+", "A+|a +"),
            ("A|A+|A-", "A-", "A-"),
            ("A|A+", "A-", ""),
            ("C dev|C++ dev|C# dev", "c# dev", "C# dev"),
            ("ann.lee@x.org|annlee@x.org", "AnnLee@x.org", "annlee@x.org"),
        ],
    );
    assert_selects("last_name", &[("William", "williams", ""), ("adam|adams", "adam", "adam")]);
    assert_selects("name", &[("DVD drive", "DVD drives", "DVD drive")]);
    assert_selects("criteria_name", &[("Award", "Awards", "Award")]);
    assert_selects("name", &[("William", "Williams", ""), ("Teapot", "teapots", "Teapot")]);
}

#[test]
fn a_sign_that_the_model_left_out_is_part_of_the_value() {
    let notation = "SELECT @t.v WHERE @t.v = <text> #B </text>";
    for (values, request, expected) in [
        ("B|B+|B-", "type B+ donors", "B+"),
        ("B|B+|B-", "donors of type B-?", "B-"),
        ("B|B-", "type B+ donors", ""),
        ("B|B+|B-", "B-type donors", "B"),
    ] {
        let bench = storing("v", values);
        assert_eq!(bench.rows(&bench.render(request, notation).code).join("|"), expected);
    }
}

#[test]
fn each_test_and_dialect_takes_all_spellings() {
    let spain = copied("Spain");
    let peru = copied("Peru");
    for dialect in ["sqlite", "postgres", "mysql"] {
        let bench = storing("v", "Spain|SPAIN|Peru|Chad").speaking(dialect);
        for (test, expected) in [
            (format!("@t.v = {spain}"), "v IN ('Spain', 'SPAIN')"),
            (format!("@t.v != {spain}"), "v NOT IN ('Spain', 'SPAIN')"),
            (format!("@t.v IN ( {spain} , {peru} )"), "v IN ('Spain', 'SPAIN', 'Peru')"),
            (format!("@t.v NOT IN ( {peru} , {spain} )"), "v NOT IN ('Peru', 'Spain', 'SPAIN')"),
            (format!("UPPER( @t.v ) = {peru}"), "v = 'Peru'"),
        ] {
            assert_eq!(super::filter(&bench, "Spain Peru", &test), (expected.into(), vec![]));
        }
    }
}

#[test]
fn codes_and_answers_take_all_spellings() {
    for (values, object, expected) in [
        ("F|f|Female|M", "'F'", "F|f|Female"),
        ("Yes|yes|Y|No|n", "TRUE", "Yes|yes|Y"),
        ("Yes|yes|Y|No|n", "'N'", "No|n"),
    ] {
        let bench = storing("v", values);
        let code = bench.render("", &format!("SELECT @t.v WHERE @t.v = {object}")).code;
        assert_eq!(bench.rows(&code).join("|"), expected, "{code}");
    }
}

#[test]
fn a_near_value_is_only_suggested() {
    let bench = storing("v", "Ireland|Australia|New York");
    for (typed, warning) in [
        ("Iceland", r#"t.v has no "Iceland"; did you mean "Ireland"?"#),
        ("Austria", r#"t.v has no "Austria"; did you mean "Australia"?"#),
        ("york", r#"t.v has no "york"; did you mean "New York"?"#),
        ("Chad", r#"t.v has no "Chad""#),
    ] {
        let rendered = equal(&bench, "v", typed);
        assert_eq!(rendered.code, format!("SELECT v FROM t WHERE v = '{typed}'"));
        assert_eq!(rendered.warnings, [warning]);
    }
    assert_eq!(equal(&Bench::new("CREATE TABLE t(v TEXT)"), "v", "Chad").warnings, [""; 0]);
}

#[test]
fn a_column_that_was_partly_read_is_never_said_to_lack_a_value() {
    let bench = Bench::new(
        "CREATE TABLE t(v TEXT); INSERT INTO t VALUES ('Ireland'), ('Spain');
         WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 100000)
         INSERT INTO t SELECT 'x' || i FROM n;
         INSERT INTO t VALUES ('ICELAND'), (' SPAIN'), ('chad'), ('ÅLAND'), ('aland')",
    );
    let suggestion = r#"kept "Iceland" as typed; did you mean "Ireland", which t.v has?"#;
    for (typed, rows, warnings) in [
        ("Iceland", "ICELAND", &[suggestion][..]),
        ("Spain", "Spain| SPAIN", &[]),
        ("Chad", "chad", &[]),
        ("Åland", "ÅLAND|aland", &[]),
    ] {
        let draft = format!(" v FROM t WHERE v = '{typed}'");
        for rendered in [equal(&bench, "v", typed), finished(&bench, typed, &draft)] {
            assert_eq!(bench.rows(&rendered.code).join("|"), rows, "{}", rendered.code);
            assert_eq!(rendered.warnings, warnings);
        }
    }
}

#[test]
fn letters_beyond_ascii_are_refused_beside_text_that_is_not_utf_8() {
    let bench = Bench::new(
        "CREATE TABLE t(v TEXT); INSERT INTO t VALUES (CAST(x'5afc72696368' AS TEXT)), ('Bern')",
    );
    let copy =
        bench.try_render("Zürich", &format!("SELECT @t.v WHERE @t.v = {}", copied("Zürich")));
    let rules = bench.grammar.text().unwrap();
    let spelled = rules.finish(&bench.request("Zürich"), " v FROM t WHERE v LIKE '%zür%'");
    for error in [copy.unwrap_err(), spelled.unwrap_err()] {
        assert_eq!(error.kind, ErrorKind::Refused);
        assert!(error.message.starts_with("t.v holds text that is not UTF-8"), "{error}");
    }
    assert_eq!(bench.rows(&equal(&bench, "v", "bern").code), ["Bern"]);
}

#[test]
fn a_model_that_spells_sql_swaps_no_value() {
    let bench = storing("v", "Ireland|Australia|Spain|SPAIN|Asia|A|A+|F");
    for (request, written, expected) in [
        ("in Iceland", "v = 'Ireland'", "v = 'Iceland'"),
        ("in Iceland", "'Ireland' = v", "'Iceland' = v"),
        ("in Iceland", "v LIKE '%Ireland%'", "v LIKE '%Iceland%'"),
        (
            "Austria or Spain",
            "t.v IN ('Australia', 'Spain')",
            "t.v IN ('Austria', 'Spain', 'SPAIN')",
        ),
        ("a grade A-", "v = 'A'", "v = 'A-'"),
        ("not spain", "LOWER(v) <> 'spain' OR 1", "v NOT IN ('SPAIN', 'Spain') OR 1"),
        ("Asian ones", "v = 'Asian'", "v = 'Asia'"),
        ("Asian ones", "v = 'Asia'", "v = 'Asia'"),
        ("women", "v=='F'", "v=='F'"),
        ("Spain", "v || v = 'Spain'", "v || v = 'Spain'"),
        ("start of march", "date(v, 'start of month')", "date(v, 'start of month')"),
    ] {
        let code = finished(&bench, request, &format!(" 1 FROM t WHERE {written}")).code;
        assert_eq!(code, format!("SELECT 1 FROM t WHERE {expected}"));
    }
    let warnings = finished(&bench, "in Chad", " 1 FROM t WHERE v = 'Asia'").warnings;
    assert_eq!(warnings, [r#"the model wrote "Asia", which is not in the request"#]);

    let request = bench.request("Iceland or Asian");
    let prompt = bench.grammar.text().unwrap().prompt(&request, &[0], Reader::Stock).unwrap();
    assert!(prompt.contains("holds 'Asia'") && !prompt.contains("Ireland"), "{prompt}");
}

#[test]
fn random_spellings_of_like_values_stay_apart() {
    const VALUES: &[&str] = &[
        "Iceland",
        "Ireland",
        "Niger",
        "Nigeria",
        "Group A",
        "Group A+",
        "Group A-",
        "Öst Berg",
        "Öst Borg",
        "Unit 12",
        "Unit 1.2",
        "Unit 13",
        "C++ Team",
        "C# Team",
    ];
    let mut random = StdRng::seed_from_u64(5);
    let respell = |value: &str, random: &mut StdRng| {
        let cased = [value.to_owned(), value.to_uppercase(), value.to_lowercase()];
        let gap = [" ", "  ", "_"].choose(random).unwrap();
        let text = cased.choose(random).unwrap().replace(' ', gap);
        if random.random_bool(0.3) { text.replace('Ö', "O") + " " } else { text }
    };
    for _ in 0..10 {
        let groups = Vec::from_iter((0..20).map(|_| *VALUES.choose(&mut random).unwrap()));
        let rows = Vec::from_iter(groups.iter().map(|value| respell(value, &mut random)));
        let bench = storing("v", &rows.join("|"));
        for value in VALUES {
            let typed = respell(value, &mut random);
            let wanted = rows.iter().zip(&groups).filter(|(_, group)| *group == value);
            let code = equal(&bench, "v", typed.trim()).code;
            assert_eq!(bench.rows(&code), Vec::from_iter(wanted.map(|it| it.0.clone())), "{code}");
        }
    }
}
