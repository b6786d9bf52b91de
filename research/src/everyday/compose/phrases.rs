//! Reads the parts that questions are composed from: pieces of SQL, each with its wordings.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::Chars;

use anyhow::{Context, Result, bail, ensure};

use crate::everyday::{files, meaningful_lines, read};

#[derive(Default)]
pub struct Phrases {
    pub groups: BTreeMap<String, Vec<Part>>,
}

pub struct Part {
    pub weight: usize,
    /// What the part is counted as, or nothing.
    pub kind: String,
    pub sql: Vec<Segment>,
    /// What must hold for any of its wordings.
    pub guards: Vec<Segment>,
    pub wordings: Vec<Wording>,
}

pub struct Wording {
    pub weight: usize,
    pub form: Form,
    pub segments: Vec<Segment>,
}

pub enum Segment {
    Text(String),
    Slot(String),
    /// A slot that must, or must not, have a filling. It says nothing.
    Guard(String, bool),
    Choice(Vec<Vec<Segment>>),
}

/// How the wording of a condition attaches to its noun, in the order that they follow it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// `unpaid`
    Adjective,
    /// `(are) over 500`
    Is,
    /// `(were) created in 2023`
    Was,
    /// `(with, have) no email`
    Has,
    /// `(that) expire today`
    Does,
    /// It only ever follows the noun: `whose name starts with A`.
    #[default]
    After,
}

impl Phrases {
    /// Every `.txt` file of a folder.
    pub fn read(folder: &Path) -> Result<Self> {
        let mut phrases = Self::default();
        for path in files(folder, "txt")? {
            let mut group = String::new();
            for (number, line) in meaningful_lines(&read(&path)?) {
                match line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
                    Some(name) => group = name.to_owned(),
                    None => add_line(phrases.groups.entry(group.clone()).or_default(), line)
                        .with_context(|| format!("{}:{number}", path.display()))?,
                }
            }
        }
        for (group, parts) in &phrases.groups {
            let is_worded = |part: &Part| !part.wordings.is_empty();
            ensure!(parts.iter().all(is_worded), "a part of [{group}] has no wording");
        }
        Ok(phrases)
    }
}

fn add_line(parts: &mut Vec<Part>, line: &str) -> Result<()> {
    if let Some(heading) = line.strip_prefix("= ") {
        let (heading, sql) = heading.split_once(':').context("expected `= WEIGHT KIND: SQL`")?;
        let (weight, kind) = heading.split_once(' ').unwrap_or((heading, ""));
        let sql = segments(&mut sql.trim().chars(), false)?.0;
        let weight = weight.parse::<std::num::NonZero<usize>>()?.get();
        let kind = kind.to_owned();
        parts.push(Part { weight, kind, sql, guards: Vec::new(), wordings: Vec::new() });
        return Ok(());
    }
    let part = parts.last_mut().context("a wording must follow a `=` line")?;
    if let Some(guards) = line.strip_prefix("? ") {
        part.guards = segments(&mut guards.chars(), true)?.0;
        return Ok(());
    }
    let weighted =
        line.split_once("* ").and_then(|(weight, rest)| Some((weight.parse().ok()?, rest)));
    let (weight, line) = weighted.unwrap_or((1, line));
    let (form, line) = match line.split_once(": ") {
        Some(("adj", rest)) => (Form::Adjective, rest),
        Some(("is", rest)) => (Form::Is, rest),
        Some(("was", rest)) => (Form::Was, rest),
        Some(("has", rest)) => (Form::Has, rest),
        Some(("does", rest)) => (Form::Does, rest),
        _ => (Form::After, line),
    };
    let (segments, end) = segments(&mut line.chars(), true)?;
    ensure!(end.is_none(), "there is a `|` or `)` outside brackets");
    part.wordings.push(Wording { weight, form, segments });
    Ok(())
}

/// Reads up to the end of the text or of one choice, and gives the mark that ended it.
fn segments(text: &mut Chars, has_choices: bool) -> Result<(Vec<Segment>, Option<char>)> {
    let mut found = Vec::new();
    while let Some(character) = text.next() {
        match character {
            '{' => {
                let (slot, rest) = text.as_str().split_once('}').context("a `{` is not closed")?;
                found.push(match slot.strip_prefix(['?', '!']) {
                    Some(name) => Segment::Guard(name.to_owned(), slot.starts_with('?')),
                    None => Segment::Slot(slot.to_owned()),
                });
                *text = rest.chars();
            }
            '(' if has_choices => found.push(choice(text)?),
            '|' | ')' if has_choices => return Ok((found, Some(character))),
            _ => match found.last_mut() {
                Some(Segment::Text(run)) => run.push(character),
                _ => found.push(Segment::Text(character.into())),
            },
        }
    }
    Ok((found, None))
}

fn choice(text: &mut Chars) -> Result<Segment> {
    let mut choices = Vec::new();
    loop {
        let (choice, end) = segments(text, true)?;
        choices.push(choice);
        match end {
            Some(')') => return Ok(Segment::Choice(choices)),
            Some(_) => {}
            None => bail!("a `(` is not closed"),
        }
    }
}
