//! Holds the text literals that a model spelled to the rules for those that a pack copies.

use std::ops::Range;

use namebound_english::is_in;
use namebound_entity::{EntityId, Error, ErrorKind, Rendered, Request, Result, word_spans};

use super::draft::{self, Kind};
use super::lexicon::Lexicon;
use super::test::{self, Test};
use crate::language::stored::StoredValues;
use crate::language::{Dialect, Tables, caseless, period};
use crate::spelling::{self, bare, ending};
use crate::unique::PushUnique;
use crate::{lexer, schema};

/// The least [`spelling::similarity`] at which a literal is taken for a swap of typed words.
const LEAST_SIMILARITY: f64 = 0.7;
/// The most letters of a code such as `F` or `USA`, which a request need not spell.
const LONGEST_CODE: usize = 3;

/// How a literal stands to words of the request, farthest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    /// It is another value that looks like them.
    Near,
    Ending,
    Same,
}

/// Puts the typed words back wherever a literal is another value that looks like them.
pub(super) fn restore(
    dialect: Dialect,
    lexicon: &Lexicon,
    request: &Request,
    code: &str,
) -> String {
    let mut edits = Vec::new();
    // For each open parenthesis, whether its texts are formats and units, and not values.
    let mut takes_formats = Vec::new();
    let mut previous = String::new();
    for token in draft::tokens(dialect, code).0 {
        match token.kind {
            Kind::Sign('(') => takes_formats
                .push(lexicon.functions.has(&previous, false) && !is_in("lower upper", &previous)),
            Kind::Sign(')') => _ = takes_formats.pop(),
            _ => {}
        }
        let is_compared = is_in("= > when like ilike", &previous);
        if let Some(text) = token.string(code)
            && previous != "interval"
            && (is_compared || takes_formats.last() != Some(&true))
        {
            let is_pattern = is_in("like ilike", &previous);
            let value = if is_pattern { text.trim_matches('%') } else { &text };
            let has_wildcard = is_pattern && value.contains(['%', '_']);
            if let Some((Closeness::Near, typed)) = origin(request, value).filter(|_| !has_wildcard)
            {
                edits.push((token.bytes.clone(), dialect.text(&text.replacen(value, typed, 1))));
            }
        }
        previous = code[token.bytes].to_lowercase();
    }
    edited(code, edits)
}

/// Makes each test accept every stored spelling of its values, and each pattern ignore case.
pub(super) fn respell(
    tables: &Tables,
    request: &Request,
    code: &str,
    mentions: &[(Range<usize>, EntityId)],
) -> Result<Rendered> {
    let mut warnings = Vec::new();
    let mut edits = Vec::new();
    for test in test::all(code, &draft::tokens(tables.dialect, code).0) {
        let subject = &code[test.subject.clone()];
        let column = mentions.iter().find(|(bytes, _)| *bytes == test.name).map(|&(_, id)| id);
        let column = column.filter(|&id| tables.is_column(id) && !period::holds_dates(&tables[id]));
        let stored = column.map(|id| StoredValues::new(tables, request, id));
        if let Some(cause) = test.texts.iter().find_map(|text| stored.as_ref()?.obstacle(text)) {
            return Err(Error::new(ErrorKind::Refused, cause));
        }
        let text = match column {
            _ if test.is_pattern => pattern(tables.dialect, subject, &test),
            Some(column) => equality(tables, request, column, subject, &test, &mut warnings),
            None => None,
        };
        edits.extend(text.map(|text| (test.bytes, text)));
    }
    let mut rendered = Rendered::new(edited(code, edits));
    warnings.into_iter().for_each(|warning| rendered.warnings.push_unique(warning));
    Ok(rendered)
}

fn pattern(dialect: Dialect, subject: &str, test: &Test) -> Option<String> {
    let pieces = lexer::pieces(&test.texts[0], None);
    let subject = if test.is_folded { format!("TRIM({subject})") } else { subject.to_owned() };
    caseless::matches(dialect, &format!("LOWER({subject})"), test.is_negated, &pieces)
}

/// The test as it should be, unless it is so already.
fn equality(
    tables: &Tables,
    request: &Request,
    column: EntityId,
    subject: &str,
    test: &Test,
    warnings: &mut Vec<String>,
) -> Option<String> {
    let stored = StoredValues::new(tables, request, column);
    let has_texts = tables[column].properties.contains_key(schema::HAS_TEXTS);
    let mut texts = Vec::new();
    let mut folds = false;
    for written in &test.texts {
        let origin = origin(request, written);
        if origin.is_none() && written.matches(char::is_alphabetic).count() > LONGEST_CODE {
            warnings.push(format!("the model wrote {written:?}, which is not in the request"));
        }
        // Whether an ending may differ depends on what the column holds.
        let typed = origin.filter(|&(closeness, _)| closeness == Closeness::Ending && has_texts);
        let found = stored.spellings(typed.map_or(written, |(_, typed)| typed));
        folds |= found.need_folding(test.is_folded);
        warnings.extend(found.warning);
        texts.extend(found.texts);
    }
    let dialect = tables.dialect;
    if folds {
        return Some(caseless::equals(dialect, subject, test.is_negated, &texts));
    }
    let literals = Vec::from_iter(texts.iter().map(|text| dialect.text(text)));
    (test.is_folded || texts != test.texts)
        .then(|| caseless::one_of(subject, test.is_negated, &literals))
}

/// The words of the request that a literal most likely comes from.
fn origin<'a>(request: &'a Request, literal: &str) -> Option<(Closeness, &'a str)> {
    // A model rightly writes numbers and dates that were not typed, such as the end of a year.
    if !literal.contains(char::is_alphabetic) {
        return None;
    }
    let letters = bare(literal);
    let forms = ending::other_forms(&letters);
    let closeness = |typed: &str| {
        let own = bare(typed);
        // `female` is not a slip for `male`, nor `inactive` for `active`.
        let is_aligned = own.chars().next() == letters.chars().next() || own.len() == letters.len();
        if spelling::is_same(typed, literal) {
            Some(Closeness::Same)
        } else if forms.contains(&own) || ending::other_forms(&own).contains(&letters) {
            Some(if spelling::same_signs(typed, literal) {
                Closeness::Ending
            } else {
                Closeness::Near
            })
        } else {
            let is_near = is_aligned && spelling::similarity(typed, literal) >= LEAST_SIMILARITY;
            (is_near && !spelling::is_common(typed)).then_some(Closeness::Near)
        }
    };
    let is_word = |at: usize| request.slice(at..at + 1).is_some_and(|word| !bare(word).is_empty());
    // An apostrophe that the literal lacks makes two more words.
    let longest = word_spans(literal).len() + 2;
    let starts = (0..request.len()).filter(|&start| is_word(start));
    let runs = starts.flat_map(|start| (start + 1..=start + longest).map(move |end| start..end));
    let kin = runs.filter(|words| is_word(words.end - 1)).filter_map(|words| {
        let typed = request.slice(spelling::with_signs(request, words))?;
        Some((closeness(typed)?, typed))
    });
    let found = request.values().iter().filter(|found| found.value == literal);
    let marked =
        found.filter_map(|found| request.slice(spelling::with_signs(request, found.words.clone())));
    let marked = marked.filter(|typed| spelling::is_same(typed, literal));
    let rank = |&(closeness, typed): &(Closeness, &str)| {
        (!spelling::is_common(typed), closeness, spelling::similarity(typed, literal))
    };
    let all = kin.chain(marked.map(|typed| (Closeness::Same, typed)));
    all.max_by(|one, other| rank(one).partial_cmp(&rank(other)).expect("a similarity is a number"))
}

/// The code with each of some ranges, which are in order and apart, replaced.
fn edited(code: &str, edits: Vec<(Range<usize>, String)>) -> String {
    let mut code = code.to_owned();
    for (bytes, text) in edits.into_iter().rev() {
        code.replace_range(bytes, &text);
    }
    code
}
