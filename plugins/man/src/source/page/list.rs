//! Finds the lists of flags among a section's paragraphs.
//!
//! A flag is the term of a list item or a line with an indented paragraph below it. Under a title
//! such as OPTIONS looser layouts count too, while tables, prose and EXAMPLES give no flags.

use super::head::{Head, Spelling};
use super::{WITHOUT_FLAGS, family};
use crate::source::roff::{Paragraph, Role, plain};

/// One item of a list of flags.
pub struct Entry {
    /// The spellings on each of the lines that share the description.
    pub heads: Vec<Vec<Spelling>>,
    pub description: String,
}

pub fn entries(title: &str, paragraphs: &[Paragraph]) -> Vec<Entry> {
    if WITHOUT_FLAGS.contains(&title) {
        return Vec::new();
    }
    let mut heads = heads(title, paragraphs);
    free_operands(&mut heads);
    let mut entries = Vec::new();
    let mut stacked = Vec::new();
    for (index, head) in heads.iter().enumerate() {
        let Some(head) = head else { continue };
        stacked.push(head.spellings.clone());
        let own = &paragraphs[index];
        let following = &paragraphs[index + 1..];
        let free = heads[index + 1..].iter().take_while(|head| head.is_none()).count();
        let has_twin = following.first().is_some_and(|next| next.indent == own.indent) && free == 0;
        if !(has_twin && head.rest.is_empty()) {
            let body = body(own, &following[..free]);
            let description = describe(&head.rest, body);
            let entry = Entry { heads: std::mem::take(&mut stacked), description };
            match family::members(&entry, body) {
                Some(members) => entries.extend(members),
                None => entries.push(entry),
            }
        }
    }
    entries
}

/// For each paragraph, the head that it is.
fn heads(title: &str, paragraphs: &[Paragraph]) -> Vec<Option<Head>> {
    let mut heads = Vec::with_capacity(paragraphs.len());
    let mut subtitle = String::new();
    // The indent of the flag whose description is being read.
    let mut open = None;
    for (index, paragraph) in paragraphs.iter().enumerate() {
        if paragraph.role == Role::Heading {
            subtitle = plain(&paragraph.text).to_uppercase();
        }
        open = open.filter(|&indent| indent < paragraph.indent);
        let head = Head::parse(unquoted(paragraph)).filter(|head| {
            let is_expected = open.is_none() && [title, &subtitle].into_iter().any(lists_flags);
            let is_elsewhere = subtitle.starts_with("EXAMPLE") || subtitle == "BUILTINS";
            let is_value = open.is_some() && is_sample_value(head);
            !is_elsewhere
                && !is_value
                && introduces(head, paragraph, &paragraphs[index + 1..], is_expected)
        });
        if head.is_some() {
            open = open.or(Some(paragraph.indent));
        }
        heads.push(head);
    }
    heads
}

/// Beside `expr1 -o expr2`, `-not expr` is an operator too: what follows it is more flags.
fn free_operands(heads: &mut [Option<Head>]) {
    if heads.iter().flatten().any(|head| head.is_infix) {
        for spelling in heads.iter_mut().flatten().flat_map(|head| &mut head.spellings) {
            spelling.value.take_if(|value| value.placeholder.to_lowercase().starts_with("expr"));
        }
    }
}

/// Some pages put each term in quotes or brackets.
fn unquoted(paragraph: &Paragraph) -> &str {
    let text = paragraph.text.as_str();
    let pairs = [('"', '"'), ('\u{201c}', '\u{201d}'), ('[', ']')];
    let inside = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    pairs.into_iter().find_map(inside).filter(|_| paragraph.role == Role::Term).unwrap_or(text)
}

/// A flag's description may list values that start with a dash: `-1d`, `-all,+http`.
fn is_sample_value(head: &Head) -> bool {
    head.spellings.iter().all(|spelling| {
        spelling.name[1..].starts_with(|first: char| first.is_ascii_digit())
            || spelling.value.as_ref().is_some_and(|value| value.placeholder.starts_with(','))
    })
}

fn lists_flags(title: &str) -> bool {
    ["OPTION", "FLAG", "SWITCH"].iter().any(|word| title.contains(word))
}

/// Whether a paragraph that starts with a flag defines it. Loose layouts count only where
/// flags are expected, because elsewhere they look just like prose and examples.
fn introduces(head: &Head, own: &Paragraph, following: &[Paragraph], is_expected: bool) -> bool {
    let is_worded = || head.spellings.iter().any(|it| it.name.contains(char::is_alphabetic));
    match own.role {
        Role::Term => true,
        Role::Heading => head.rest.is_empty(),
        Role::Literal => is_expected && head.is_set_apart && !head.rest.is_empty() && is_worded(),
        Role::Prose if head.rest.is_empty() => {
            is_expected || head.is_set_apart || is_described(own, following)
        }
        Role::Prose if head.rest.starts_with('(') && head.rest.ends_with(')') => {
            is_described(own, following)
        }
        Role::Prose => {
            (head.is_set_apart || is_expected && head.rest.starts_with(char::is_uppercase))
                && is_worded()
        }
    }
}

/// Whether an indented paragraph comes next, or after a few more heads.
fn is_described(own: &Paragraph, following: &[Paragraph]) -> bool {
    let is_twin = |next: &&Paragraph| next.indent == own.indent && next.text.starts_with('-');
    let next = following.iter().take(8).find(|next| !is_twin(next));
    next.is_some_and(|next| next.indent > own.indent && next.role != Role::Literal)
}

/// What is indented below a head or, failing that, the paragraph of prose after it.
fn body<'a>(head: &Paragraph, following: &'a [Paragraph]) -> &'a [Paragraph] {
    // A term that is no flag either shares the description, like a lone dash, or is all of it.
    let is_twin = |next: &&Paragraph| next.role == Role::Term && next.indent == head.indent;
    let (twins, following) = following.split_at(following.iter().take_while(is_twin).count());
    let indented = following.iter().take_while(|next| next.indent > head.indent).count();
    let is_flush = |next: &Paragraph| next.role == Role::Prose && next.indent == head.indent;
    match indented.max(following.first().is_some_and(is_flush).into()) {
        0 => twins,
        length => &following[..length],
    }
}

/// Leaves out examples, unless they are all there is.
fn describe(start: &str, body: &[Paragraph]) -> String {
    let has_prose = body.iter().any(|paragraph| paragraph.role != Role::Literal);
    let mut text = start.strip_prefix("- ").unwrap_or(start).to_owned();
    for paragraph in body.iter().filter(|it| it.role != Role::Literal || !has_prose) {
        text.push(' ');
        text.push_str(&paragraph.text);
    }
    plain(text.trim_start_matches([':', ' ']))
}
