//! Spells out a term such as `-newerXY`, whose capitals stand for the letters in a table below it.

use std::sync::LazyLock;

use regex::Regex;

use super::head::Spelling;
use super::list::Entry;
use super::prose::sentences;
use crate::source::roff::{Paragraph, Role, plain};

static TEMPLATE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(-[a-z]{2,})([A-Z])([A-Z])$").expect("the pattern is valid"));

/// A longer table is not one of letters.
const MAX_LETTERS: usize = 8;
/// The start of the description, which each member repeats, is no longer than this.
const MAX_SUMMARY_BYTES: usize = 300;

/// The flags that `entry` stands for, if it is a family.
pub fn members(entry: &Entry, body: &[Paragraph]) -> Option<Vec<Entry>> {
    let [template] = &entry.heads.first().filter(|_| entry.heads.len() == 1)?[..] else {
        return None;
    };
    let (_, [stem, first, second]) = TEMPLATE.captures(&template.name)?.extract();
    let rows = body.iter().filter(|it| it.role == Role::Literal).map(|it| plain(&it.text));
    let rows: Vec<_> = rows.collect();
    let letters = rows.iter().filter_map(|row| row.split_once(' ').filter(|it| it.0.len() == 1));
    let letters: Vec<_> = letters.filter(|it| it.0.starts_with(char::is_alphabetic)).collect();
    let summary = sentences(&entry.description).next()?;
    let is_short = |text: &str| text.len() <= MAX_SUMMARY_BYTES;
    let fits = is_short(summary) && letters.iter().all(|(_, meaning)| is_short(meaning));
    if !fits || !(2..=MAX_LETTERS).contains(&letters.len()) {
        return None;
    }
    let allowed = |variable: &str| {
        let is_ruled_out =
            |letter| entry.description.contains(&format!("invalid for {variable} to be {letter}"));
        letters.iter().filter(|(letter, _)| !is_ruled_out(*letter)).collect::<Vec<_>>()
    };
    let firsts = allowed(first);
    let seconds = allowed(second);
    let pairs = firsts.iter().flat_map(|a| seconds.iter().map(move |b| (a, b)));
    let members = pairs.map(|((a, about_a), (b, about_b))| Entry {
        heads: vec![vec![Spelling { name: format!("{stem}{a}{b}"), ..template.clone() }]],
        description: format!("{summary} {first}: {about_a}. {second}: {about_b}."),
    });
    Some(members.collect())
}
