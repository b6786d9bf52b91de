//! Parses the line that introduces a flag: `-d, --depth=N`.

use std::sync::LazyLock;

use regex::Regex;

use super::flag::Value;
use crate::source::roff::{ITALIC, plain};

/// No head is longer, and the bound keeps looking ahead cheap.
const MAX_BYTES: usize = 2_000;
/// This many ordinary words in a row are prose, not a placeholder.
const PROSE_WORDS: usize = 3;

/// A flag's name, perhaps with optional letters: `--[no-]color`, `--tag[s]`.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let word = r"[A-Za-z0-9]+(?:(?:[-_]+|[.+])[A-Za-z0-9]+)*(?:\+\+)?";
    let optional = r"\[[a-z-]+\]";
    let forms = format!(r"--?{optional}-?{word}|--{word}-?{optional}(?:-?{word})?|--?\x01?{word}");
    Regex::new(&format!(r"^\x01?(?:{forms}|-[?#@:%$!])")).expect("the pattern is valid")
});

#[derive(Default)]
pub struct Head {
    pub spellings: Vec<Spelling>,
    /// Prose that follows on the same line.
    pub rest: String,
    /// Whether a colon, a tab or several spaces set the spellings apart from what follows.
    pub is_set_apart: bool,
    /// Whether it stands between two operands.
    pub is_infix: bool,
}

#[derive(Clone)]
pub struct Spelling {
    pub name: String,
    pub value: Option<Value>,
    /// Whether it is set in italics after one dash, as `-n` is where it means "minus a number".
    pub may_be_variable: bool,
}

impl Head {
    pub fn parse(line: &str) -> Option<Self> {
        Self::list(line).or_else(|| Self::after_other_form(line)).or_else(|| Self::infix(line))
    }

    /// A list whose first form is no flag: `-, -l, --login`, or `-<number>, -n <number>`.
    fn after_other_form(line: &str) -> Option<Self> {
        let (first, rest) = line.split_at(line.find([',', ' '])?);
        let rest = rest.strip_prefix(", ").filter(|_| !first.is_empty())?;
        Self::list(rest).filter(|head| head.rest.is_empty())
    }

    /// An operator between numbered operands: `expr1 -o expr2`.
    fn infix(line: &str) -> Option<Self> {
        let words: Vec<_> = line.split_ascii_whitespace().take(4).collect();
        let [left, name, right] = words[..] else { return None };
        let is_pair = left.strip_suffix('1')? == right.strip_suffix('2')?;
        Some(Self { is_infix: true, ..Self::list(name).filter(|_| is_pair)? })
    }

    fn list(line: &str) -> Option<Self> {
        let mut head = Self::default();
        let (mut rest, overflow) = line.split_at(line.floor_char_boundary(MAX_BYTES));
        while let Some(name) = name_at(rest) {
            let (value, after) = split_value(&rest[name.len()..]);
            head.add(name, value);
            head.is_set_apart = value.ends_with(':') || starts_with_gap(after);
            rest = after_separator(after).unwrap_or(after);
        }
        if head.spellings.is_empty() {
            return None;
        }
        head.rest = plain(&[rest, overflow].concat());
        if !head.rest.contains(char::is_alphanumeric) {
            head.rest.clear();
        }
        Some(head)
    }

    fn add(&mut self, written: &str, value: &str) {
        let name = plain(written);
        let is_numeric = name[1..].chars().all(|it| it.is_ascii_digit() || it == '.');
        // `-4` is a flag. `-40` and `-5 degrees` are quantities.
        let is_quantity = is_numeric && (name.len() > 2 || is_ordinary(value.trim_start()));
        // `--force-<thing>` stands for a family of flags, and `--force` need not be one.
        let is_family = value.trim_start_matches(ITALIC).starts_with('-');
        if is_quantity || is_family {
            return;
        }
        let may_be_variable = written.contains(ITALIC) && !name.starts_with("--");
        let names = match name.split(['[', ']']).collect::<Vec<_>>()[..] {
            [before, optional, after] => {
                vec![[before, after].concat(), [before, optional, after].concat()]
            }
            _ => vec![name],
        };
        let value = Value::parse(&plain(value));
        let spelling = |name| Spelling { name, value: value.clone(), may_be_variable };
        self.spellings.extend(names.into_iter().map(spelling));
    }
}

fn name_at(text: &str) -> Option<&str> {
    if !text.trim_start_matches(ITALIC).starts_with('-') {
        return None;
    }
    NAME.find(text).map(|name| name.as_str())
}

/// The next spelling onwards, if only a separator comes before it.
fn after_separator(text: &str) -> Option<&str> {
    let text = text.trim_start_matches([' ', '\t', ',', ';', '|', '/', '(', ')', ITALIC]);
    let text = text.strip_prefix("[ ").filter(|long| long.starts_with("--")).unwrap_or(text);
    let text = ["or ", "and "].iter().find_map(|word| text.strip_prefix(word)).unwrap_or(text);
    let text = text.trim_start_matches(' ');
    name_at(text).map(|_| text)
}

/// Splits what follows a name into its value, and the next spelling or the prose after that.
fn split_value(text: &str) -> (&str, &str) {
    let mut end = word_end(text);
    loop {
        let rest = &text[end..];
        let words = rest.trim_ascii_start();
        let length = word_end(words);
        let is_last = length == words.len();
        if length == 0
            || text[..end].ends_with(':')
            || after_separator(rest).is_some()
            || (starts_with_gap(rest) && !is_last && after_separator(&words[length..]).is_none())
            || is_remark(words)
            || is_prose(words)
        {
            return text.split_at(end);
        }
        end = text.len() - words.len() + length;
    }
}

/// Where the first word ends. Brackets hold it together, and a list of spellings divides it.
fn word_end(text: &str) -> usize {
    let mut depth = 0_usize;
    for (at, character) in text.char_indices() {
        match character {
            ' ' | '\t' if depth == 0 => return at,
            ',' | '|' | '/' if depth == 0 && after_separator(&text[at..]).is_some() => return at,
            '[' | '<' | '{' | '(' => depth += 1,
            ']' | '>' | '}' | ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    text.len()
}

fn starts_with_gap(text: &str) -> bool {
    text.starts_with("  ") || text.trim_start_matches(' ').starts_with('\t')
}

/// `(deprecated)` is a remark, and `(on|off)` is a value.
fn is_remark(text: &str) -> bool {
    let word = &text[..word_end(text)];
    word == "-"
        || word.starts_with("[default")
        || (word.starts_with('(') && !word.contains(['|', '<']))
}

fn is_prose(text: &str) -> bool {
    let words: Vec<_> = text.split_ascii_whitespace().take(PROSE_WORDS + 2).collect();
    let before_next = words.iter().take_while(|word| **word != "|" && name_at(word).is_none());
    words.first().is_some_and(|first| is_ordinary(first) && !first.ends_with(','))
        && (before_next.filter(|word| is_ordinary(word)).count() >= PROSE_WORDS
            || text.ends_with('.') && !text.ends_with(".."))
}

/// Whether a word is upright, made of letters, and not all capitals.
fn is_ordinary(word: &str) -> bool {
    word.starts_with(char::is_alphabetic)
        && word.contains(char::is_lowercase)
        && word.chars().all(|it| it.is_alphabetic() || "-'\u{2019}.,;:".contains(it))
}
