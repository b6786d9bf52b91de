//! Patterns ignore case in every alphabet, with no function that a stock database lacks.

use super::spellings::{finished, storing};
use super::{copied, filter};

const NAMES: &str = "Özlem Ay|ÖZLEM|Ozlem|Émile|ИВАН Петров|ΟΔΟΣ|Straße|STRASSE|é[1]*|é1x";

#[test]
fn a_pattern_ignores_case_beyond_ascii() {
    let bench = storing("v", NAMES);
    for (test, typed, expected) in [
        ("CONTAINS", "özlem", "Özlem Ay|ÖZLEM"),
        ("STARTS WITH", "éMI", "Émile"),
        ("STARTS WITH", "иван", "ИВАН Петров"),
        ("ENDS WITH", "οδος", "ΟΔΟΣ"),
        ("CONTAINS", "straße", "Straße|STRASSE"),
        ("CONTAINS", "É[1]*", "é[1]*"),
        ("NOT CONTAINS", "É", "Özlem Ay|ÖZLEM|Ozlem|ИВАН Петров|ΟΔΟΣ|Straße|STRASSE"),
    ] {
        let code =
            bench.render(typed, &format!("SELECT @t.v WHERE @t.v {test} {}", copied(typed))).code;
        assert_eq!(bench.rows(&code).join("|"), expected, "{code}");
    }
    let code = finished(&bench, "özlem", " v FROM t WHERE v LIKE 'öz_em%'").code;
    assert_eq!(bench.rows(&code), ["Özlem Ay", "ÖZLEM"]);
}

#[test]
fn each_dialect_has_its_own_pattern() {
    for (dialect, expected) in [
        ("sqlite", "LOWER(v) GLOB '[öÖ]z.*'"),
        ("postgres", r"LOWER(v) ~ E'^(ö|Ö)z\\.'"),
        ("mysql", "v LIKE 'öZ.%'"),
    ] {
        let bench = storing("v", NAMES).speaking(dialect);
        let test = format!("@t.v STARTS WITH {}", copied("öZ."));
        assert_eq!(filter(&bench, "öZ.", &test).0, expected);
    }
}

#[test]
fn a_computed_text_equals_a_typed_one_in_any_case() {
    let bench = storing("v", NAMES);
    for (subject, typed, expected) in [
        ("LOWER( @t.v )", "Özlem", "ÖZLEM|Ozlem"),
        ("UPPER( SUBSTR( @t.v , 1 , 4 ) )", "иван", "ИВАН Петров"),
        ("SUBSTR( @t.v , 1 , 1 )", "s", "Straße|STRASSE"),
    ] {
        let code =
            bench.render(typed, &format!("SELECT @t.v WHERE {subject} = {}", copied(typed))).code;
        assert_eq!(bench.rows(&code).join("|"), expected, "{code}");
    }
}
