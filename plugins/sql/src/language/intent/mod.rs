//! Tells a request to change the database from a question.
//!
//! A verb counts only where it gives an order or ends a wish. The same word elsewhere describes
//! rows: "deleted orders", "change in revenue", "users who cancel".

mod addition;
mod command;
mod follow_up;
mod sentence;
mod wish;
mod words;

use namebound_english::{is_in, loose_stem};
use namebound_entity::{EntityId, Request};

use self::sentence::{Word, has, is_at, sentences};
use self::words::{
    ASKING, CLUTTER, CONTINUING, FILLERS, FRAME, PRONOUNS, PRUNING, RELATIVES, RESULTS, SHAPING,
    SPEAKERS, STRUCTURES,
};
use super::Tables;
use super::doubts::Vocabulary;

/// The word by which the request asks for a change, if it does.
pub fn change<'a>(
    tables: &Tables,
    vocabulary: &Vocabulary,
    request: &'a Request,
) -> Option<&'a str> {
    let sentences = sentences(request.typed());
    // In "orders that are old and are unpaid", the second "are" asks nothing.
    let asks = |(before, clause): (&[Word], &[Word])| {
        is_question(clause) && (before.is_empty() || !is_at(clause, 0, CONTINUING))
    };
    let has_question = sentences.iter().flat_map(|words| clauses(words)).any(asks);
    let classifier = Classifier { tables, vocabulary, request, has_question };
    let found = sentences
        .iter()
        .find_map(|words| classifier.order(words).or_else(|| classifier.wish(words)));
    found.map(|word| word.typed)
}

struct Classifier<'a> {
    tables: &'a Tables,
    vocabulary: &'a Vocabulary,
    request: &'a Request,
    /// Whether some clause of the request asks for rows.
    has_question: bool,
}

impl Classifier<'_> {
    /// The verb of a clause that orders a change.
    fn order<'w, 'a>(&self, sentence: &'w [Word<'a>]) -> Option<&'w Word<'a>> {
        clauses(sentence).find_map(|(before, clause)| {
            let (verb, object) = without_frame(clause).split_first()?;
            let frame = &clause[..clause.len() - object.len() - 1];
            let base = command::base_form(frame.last(), verb)?;
            let refers_back = is_at(object, 0, PRONOUNS) || is_at(object, 1, "them");
            // In "who can edit and delete the posts", the subject is not the reader.
            let has_subject = before.last().is_some_and(|last| last.is("and ,"))
                && !has(frame, "then please you")
                && (has(before, RELATIVES) || is_at(before, 0, "how do does did can"));
            let is_stored =
                self.is_one_row(object) || object.iter().take(2).any(|it| it.is("table new"));
            let shapes = self.has_question && is_in(SHAPING, base) && !is_stored;
            let is_order = (refers_back || !has_subject && !shapes) && self.is_change(base, object);
            (is_order && !self.edits_query(base, object)).then_some(verb)
        })
    }

    /// Whether the words speak of what the query gives, and not of what is stored.
    fn is_about_result(&self, verb: &str, words: &[Word]) -> bool {
        let is_result = |at: usize| {
            let is_known = at == 0 || words[at - 1].is("the this that my in to by");
            is_known && words[at].is(RESULTS) && self.named(&words[at].lower).is_empty()
        };
        let pairs = || words.windows(2);
        let has_pair = |first, second| pairs().any(|pair| pair[0].is(first) && pair[1].is(second));
        let is_listed = has_pair("the that this", "list") || has(words, "total count average");
        let is_stored = has(words, STRUCTURES) || words.iter().any(|word| self.is_table(word));
        (0..words.len()).any(is_result)
            || has_pair("to", "show display include")
            || has_pair("that this", "information")
            || has(words, CLUTTER)
                && (is_listed || !is_stored && (self.has_question || is_in(PRUNING, verb)))
    }

    /// Whether the words start like "order 5" or "customer Ann".
    fn is_one_row(&self, words: &[Word]) -> bool {
        let [noun, next, ..] = words else { return false };
        (self.is_table(noun) || noun.is("row record"))
            && (next.is_number() || next.is_name() || next.is("named called"))
    }

    fn is_table(&self, word: &Word) -> bool {
        let is_named = |&id: &EntityId| self.tables.is_table(id);
        self.named(&word.lower).iter().any(is_named)
            || self.tables.called(&word.lower).next().is_some()
    }

    /// The tables and columns that have a form of the word in their names.
    fn named(&self, word: &str) -> &[EntityId] {
        self.vocabulary.having(&loose_stem(word))
    }
}

/// Each place where a clause may start, as the words before it and those from it on.
fn clauses<'w, 'a>(
    sentence: &'w [Word<'a>],
) -> impl Iterator<Item = (&'w [Word<'a>], &'w [Word<'a>])> {
    let starts = |&at: &usize| at == 0 || sentence[at - 1].is(", and then but please -");
    (0..sentence.len()).filter(starts).map(|at| sentence.split_at(at))
}

/// A clause without the polite words before its verb.
fn without_frame<'w, 'a>(clause: &'w [Word<'a>]) -> &'w [Word<'a>] {
    let fillers = clause.iter().take_while(|word| word.is(FILLERS)).count();
    let framing = clause.iter().take_while(|word| word.is(FILLERS) || word.is(FRAME)).count();
    let frame = &clause[..framing];
    let ends_with = |list| frame.last().is_some_and(|last| last.is(list));
    let is_frame = has(frame, SPEAKERS)
        || is_at(frame, fillers, "how need want") && ends_with("to")
        || is_at(clause, framing, "rid");
    let is_before_noun = ends_with("a an any the")
        || has(frame, "give get") && ends_with("me us get") && !is_at(clause, framing, "rid");
    &clause[if is_frame && !is_before_noun { framing } else { fillers }..]
}

/// Whether a clause asks for rows, and not how to change them.
fn is_question(clause: &[Word]) -> bool {
    let rest = without_frame(clause);
    let frame = &clause[..clause.len() - rest.len()];
    let is_verb = rest.first().is_some_and(|verb| command::base_form(frame.last(), verb).is_some());
    is_at(rest, 0, ASKING) || is_at(rest, 0, "see know") || has(frame, ASKING) && !is_verb
}
