//! Files of examples: our JSON Lines, and the public data sets' own JSON.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use namebound_entity::{Options, Turn};
use serde_json::Value;

use crate::files::{folder_of, read_text};
use crate::{Error, Result};

/// The names that a field goes by, in order of preference: ours, then Spider's, Spider-Syn's, BIRD's.
const REQUEST_FIELDS: &[&str] = &["request", "question", "SpiderSynQuestion"];
const CODE_FIELDS: &[&str] = &["code", "query", "SQL"];
const DEFINITION_FIELDS: &[&str] = &["definition", "evidence"];

/// `PLUGIN:LOCATION` and the options for its plugin.
pub(crate) type SourceKey<'a> = (&'a str, &'a BTreeMap<String, Vec<String>>);

/// A request with the code that answers it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Example {
    /// Its line in a JSON Lines file, or its place in a JSON array, counted from one.
    pub number: usize,
    /// `PLUGIN:LOCATION`
    pub source: String,
    /// The options that its source is opened with.
    pub options: BTreeMap<String, Vec<String>>,
    /// What is asked.
    pub request: String,
    /// What some of the request's words mean, for a set that takes its
    /// [`definitions`](crate::DataSet::definitions).
    pub definition: Option<String>,
    /// Where in the source the code belongs, if that is given.
    pub place: Option<String>,
    /// The earlier turns of its conversation, oldest first.
    pub history: Vec<Turn>,
    /// The folder in which the code would run, if that is given.
    pub folder: Option<PathBuf>,
    /// A right answer.
    pub code: String,
    /// Other right answers.
    pub other_codes: Vec<String>,
    /// The day on which the code is right, as `2024-01-31`, if it reads the clock.
    pub today: Option<String>,
}

impl Example {
    pub(crate) fn source_key(&self) -> SourceKey<'_> {
        (&self.source, &self.options)
    }

    /// The usual options of sources, with its own in place of any of the same name.
    pub(crate) fn source_options(&self, usual: &Options) -> Options {
        let mut options = usual.clone();
        options.named.extend(self.options.clone());
        options
    }

    /// Whether its source goes by one of these names. What follows a dot does not count, so
    /// `zoo.sqlite`, `zoo.2.sqlite` and `tables.json#zoo` all go by `zoo`.
    pub(crate) fn is_from(&self, names: &[String]) -> bool {
        let own = self.source.rsplit([':', '/', '\\', '#']).next().unwrap_or_default();
        let mut rests = names.iter().filter_map(|name| own.strip_prefix(name.as_str()));
        rests.any(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}

/// An example that could not be used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// Its file.
    pub file: PathBuf,
    /// Its [`Example::number`].
    pub number: usize,
    /// Why.
    pub reason: String,
}

impl std::fmt::Display for Skipped {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}:{}: {}", self.file.display(), self.number, self.reason)
    }
}

/// The contents of one file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Examples {
    /// The sound examples, in order.
    pub usable: Vec<Example>,
    /// The rest.
    pub skipped: Vec<Skipped>,
}

impl Examples {
    /// The source pattern for the place where Spider keeps the database of each example.
    pub const SPIDER_SOURCE: &str = "sql:{folder}/database/{db_id}/{db_id}.sqlite";

    /// Reads JSON Lines or a JSON array.
    ///
    /// An example without a `source` field gets `source`, in which `{folder}` stands for the file's
    /// folder and any other `{name}` for the example's field of that name. An example's own
    /// source may have `{folder}` too, and its field `folder` is relative to the file's.
    pub fn read(file: &Path, source: Option<&str>) -> Result<Self> {
        let text = read_text(file)?;
        let records: Vec<(usize, serde_json::Result<Value>)> = if text.trim_start().starts_with('[')
        {
            let array: Vec<Value> =
                serde_json::from_str(&text).map_err(|error| Error::content(file, error))?;
            (1..).zip(array.into_iter().map(Ok)).collect()
        } else {
            let lines = (1..)
                .zip(text.lines().flat_map(|line| line.split('\r')))
                .filter(|(_, line)| !line.trim().is_empty());
            lines.map(|(number, line)| (number, serde_json::from_str(line))).collect()
        };
        let mut examples = Self::default();
        for (number, record) in records {
            let record = record.map_err(|error| format!("it is not JSON ({error})"));
            match record.and_then(|record| example(number, &record, source, folder_of(file))) {
                Ok(example) => examples.usable.push(example),
                Err(reason) => {
                    examples.skipped.push(Skipped { file: file.to_owned(), number, reason })
                }
            }
        }
        if examples.usable.is_empty() {
            return Err(nothing_usable(file, &examples.skipped));
        }
        Ok(examples)
    }

    /// As [`read`](Self::read), but an unusable example is an error. A score that left some out
    /// could not be compared with another.
    pub fn read_all(file: &Path, source: Option<&str>) -> Result<Vec<Example>> {
        let Self { usable, skipped } = Self::read(file, source)?;
        match skipped.first() {
            Some(first) => {
                Err(Error::UnusableExamples { first: first.to_string(), count: skipped.len() })
            }
            None => Ok(usable),
        }
    }
}

pub(crate) fn nothing_usable(file: &Path, skipped: &[Skipped]) -> Error {
    match skipped.first() {
        Some(Skipped { number, reason, .. }) => {
            Error::content(file, format!("no example can be used; for example {number}, {reason}"))
        }
        None => Error::content(file, "it has no examples"),
    }
}

fn example(
    number: usize,
    record: &Value,
    source: Option<&str>,
    folder: &Path,
) -> std::result::Result<Example, String> {
    let field = |names: &[&str]| {
        let text = names
            .iter()
            .find_map(|name| record[name].as_str().filter(|text| !text.trim().is_empty()));
        text.map(str::to_owned).ok_or_else(|| format!("it has no text in {:?}", names[0]))
    };
    let shown = folder.display().to_string();
    let source = match (field(&["source"]), source) {
        (Err(_), Some(pattern)) => fill(pattern, |name| match name {
            "folder" => Ok(shown.clone()),
            _ => field(&[name]).map_err(|missing| format!("{missing} or \"source\"")),
        })?,
        (own, _) => own?.replace("{folder}", &shown),
    };
    Ok(Example {
        number,
        source,
        options: options(&record["options"], &shown)
            .ok_or("its \"options\" must give each name a text or a list of texts")?,
        request: field(REQUEST_FIELDS)?,
        definition: field(DEFINITION_FIELDS).ok(),
        place: field(&["place"]).ok(),
        history: history(record).ok_or("its \"history\" is no list of a request and its code")?,
        folder: field(&["folder"]).ok().map(|own| folder.join(own)),
        code: field(CODE_FIELDS)?,
        other_codes: texts(&record["other_queries"]).ok_or("its \"other_queries\" are no texts")?,
        today: field(&["now"]).ok(),
    })
}

fn options(record: &Value, folder: &str) -> Option<BTreeMap<String, Vec<String>>> {
    let option = |(name, values): (&String, &Value)| {
        let values = texts(values)?.into_iter().map(|value| value.replace("{folder}", folder));
        Some((name.clone(), values.collect()))
    };
    match record {
        Value::Null => Some(BTreeMap::new()),
        record => record.as_object()?.iter().map(option).collect(),
    }
}

/// A list of texts, one text, or none.
fn texts(value: &Value) -> Option<Vec<String>> {
    match value {
        Value::Null => Some(Vec::new()),
        Value::String(text) => Some(vec![text.clone()]),
        list => serde_json::from_value(list.clone()).ok(),
    }
}

/// A list of turns, or a list of requests with their code in `history_queries`.
fn history(record: &Value) -> Option<Vec<Turn>> {
    let turn = |(at, own): (usize, &Value)| match own {
        Value::String(request) => Some(Turn::new(request, record["history_queries"][at].as_str()?)),
        _ => serde_json::from_value(own.clone()).ok(),
    };
    match &record["history"] {
        Value::Null => Some(Vec::new()),
        list => list.as_array()?.iter().enumerate().map(turn).collect(),
    }
}

fn fill<E>(
    pattern: &str,
    value: impl Fn(&str) -> std::result::Result<String, E>,
) -> std::result::Result<String, E> {
    let mut filled = String::new();
    let mut rest = pattern;
    while let Some((before, (name, after))) =
        rest.split_once('{').and_then(|(before, open)| Some((before, open.split_once('}')?)))
    {
        filled += before;
        filled += &value(name)?;
        rest = after;
    }
    Ok(filled + rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(contents: &str) -> (Result<Examples>, String) {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("examples.json");
        std::fs::write(&file, contents).unwrap();
        (
            Examples::read(&file, Some("sql:{folder}/{db_id}.db")),
            folder.path().display().to_string(),
        )
    }

    #[test]
    fn every_layout_gives_the_same_example() {
        for contents in [
            r#"{"db_id": "zoo", "request": "All cats", "code": "SELECT 1"}"#,
            "\u{feff}{\"db_id\": \"zoo\", \"question\": \"All cats\", \"query\": \"SELECT 1\"}\r\n\r\n",
            r#" [{"db_id": "zoo", "question": "All cats", "query": "SELECT 1", "sql": {"from": []}}]"#,
            r#"[{"db_id": "zoo", "question": "All cats", "SQL": "SELECT 1", "evidence": ""}]"#,
            r#"[{"db_id": "zoo", "SpiderQuestion": "x", "SpiderSynQuestion": "All cats", "query": "SELECT 1"}]"#,
        ] {
            let (examples, folder) = read(contents);
            let source = format!("sql:{folder}/zoo.db");
            let request = "All cats".into();
            let code = "SELECT 1".into();
            assert_eq!(
                examples.unwrap().usable,
                [Example { number: 1, source, request, code, ..Example::default() }]
            );
        }
    }

    #[test]
    fn a_history_is_turns_or_two_lists() {
        let history = |fields: &str| {
            let line = format!(r#"{{"db_id": "zoo", "request": "x", "code": "y", {fields}}}"#);
            read(&line).0.ok().map(|mut examples| examples.usable.remove(0).history)
        };
        let turns = Some(vec![Turn::new("a", "b")]);
        assert_eq!(history(r#""history": [{"request": "a", "code": "b"}]"#), turns);
        assert_eq!(history(r#""history": ["a"], "history_queries": ["b"]"#), turns);
        assert_eq!(history(r#""history": ["a"]"#), None);
    }

    #[test]
    fn options_may_name_a_file_beside_the_examples() {
        let line =
            |options| format!(r#"{{"db_id": "zoo", "request": "x", "code": "y", {options}}}"#);
        let (examples, folder) = read(&line(r#""options": {"knowledge": "{folder}/zoo.toml"}"#));
        let example = examples.unwrap().usable.remove(0);
        assert_eq!(example.options["knowledge"], [format!("{folder}/zoo.toml")]);
        assert!(example.is_from(&["zoo".into()]) && !example.is_from(&["zo".into()]));
        assert!(read(&line(r#""options": {"knowledge": {}}"#)).0.is_err());
    }

    #[test]
    fn bad_lines_are_numbered_and_hide_nothing() {
        let lines = [
            "{oops",
            "",
            r#"{"source": "sql:a.db", "request": "x"}"#,
            r#"{"request": "x", "code": "y"}"#,
            r#"{"source": "sql:a.db", "request": "x", "code": "y"}"#,
        ];
        let examples = read(&lines.join("\n")).0.unwrap();
        assert_eq!((examples.usable[0].number, &*examples.usable[0].source), (5, "sql:a.db"));
        let skipped: Vec<_> =
            examples.skipped.iter().map(|line| (line.number, &line.reason[..14])).collect();
        assert_eq!(skipped, [(1, "it is not JSON"), (3, "it has no text"), (4, "it has no text")]);
    }

    #[test]
    fn a_file_with_nothing_usable_says_why() {
        let error = read(r#"{"db_id": "zoo", "code": "y"}"#).0.unwrap_err().to_string();
        assert!(error.ends_with(r#"for example 1, it has no text in "request""#), "{error}");
    }
}
