//! Everyday words of a docstring that call for a known kind of code.

use namebound_english::words;

/// If a docstring has one of a row's words, its body has one of that row's pieces of text.
const OPERATIONS: [(&str, &[&str]); 12] = [
    ("alphabetical alphabetically ascending descending ordered sort sorted", &["sort"]),
    (
        "biggest highest largest latest longest newest",
        &["max(", "reverse", "most_common", "largest", " > ", ": -", "(-", "[-"],
    ),
    (
        "cheapest earliest fewest lowest oldest shortest smallest",
        &["min(", "sort", "smallest", " < "],
    ),
    ("round rounded rounding", &["round", "ceil", "floor", "quantize", "//"]),
    ("distinct duplicates once unique", &["set(", "{", " not in ", "fromkeys"]),
    ("average mean", &["/", "average", "mean"]),
    ("percent percentage", &["100", "percent"]),
    ("lowercase lower", &["lower", "casefold"]),
    ("capitals uppercase upper", &["upper"]),
    ("strip stripped trim trimmed", &["strip", "split"]),
    (
        "if otherwise unless",
        &["if ", " or ", ".get(", ".pop(", "default", "except", "max(", "min("],
    ),
    ("except excluding not skip skipped skipping without", &["not ", "!=", "continue", "<", ">"]),
];

/// How many kinds of operation the docstring asks for, of which the body shows no sign.
pub fn missing(docstring: &str, body: &str) -> usize {
    let asked = Vec::from_iter(words(docstring).map(|word| word.text));
    let is_missing = |(cues, signs): &&(&str, &[&str])| {
        cues.split(' ').any(|cue| asked.iter().any(|word| word == cue))
            && !signs.iter().any(|sign| body.contains(sign))
    };
    OPERATIONS.iter().filter(is_missing).count()
}
