//! What the `def` line and the docstring promise, and the body does not keep.

use std::collections::HashSet;
use std::ops::Range;

use namebound_english::number;
use namebound_entity::{Rendered, Request};

use super::body::Body;
use crate::language::members::Value;
use crate::language::scope::Scope;
use crate::scan::{Kind, Token, scan};

/// A word of the docstring.
struct Word<'a> {
    text: &'a str,
    bytes: Range<usize>,
    /// The request before it and after it.
    before: &'a str,
    after: &'a str,
}

impl Word<'_> {
    fn is(&self, list: &str) -> bool {
        list.split(' ').any(|own| own.eq_ignore_ascii_case(self.text))
    }

    /// Whether it opens a line, a sentence or a field such as `:returns:`.
    fn is_first(&self) -> bool {
        self.before.trim_end_matches([' ', '\t']).ends_with(['\n', '"', '\'', '#', '.', ':', '@'])
    }
}

struct Findings<'a> {
    request: &'a Request,
    out: &'a mut Rendered,
}

impl Findings<'_> {
    /// A doubt about some bytes of the request, whose words the user is shown if it `is_plain`.
    fn bytes(&mut self, name: &str, bytes: Range<usize>, is_plain: bool) {
        self.out.add_doubt(name);
        let words = self.request.words_in(bytes);
        self.out.unused.extend((is_plain && !words.is_empty()).then_some(words));
    }
}

pub fn check(scope: &Scope, request: &Request, body: &Body, out: &mut Rendered) {
    let found = &mut Findings { request, out };
    let tokens = scan(request.text()).tokens;
    let from_def = &tokens[tokens.iter().position(|it| it.is("def")).unwrap_or(0)..];
    let is_end = |it: &Token| it.depth == 0 && (it.is(":") || it.kind == Kind::Newline);
    let signature = &from_def[..from_def.iter().position(is_end).unwrap_or(from_def.len())];
    let words = words(request.text(), signature.last().map_or(0, Token::end));
    parameters(scope, signature, &words, body, found);
    names(scope, &words, body, found);
    results(signature, &words, body, found);
    exceptions(&words, body, found);
    numbers(&words, body, found);
}

fn words(request: &str, mut start: usize) -> Vec<Word<'_>> {
    let is_part = |it: char| it.is_alphanumeric() || it == '_';
    let mut words = Vec::new();
    while let Some(gap) = request[start..].find(is_part) {
        let (before, rest) = request.split_at(start + gap);
        let (text, after) = rest.split_at(rest.find(|it| !is_part(it)).unwrap_or(rest.len()));
        start = before.len() + text.len();
        words.push(Word { text, bytes: before.len()..start, before, after });
    }
    words
}

fn parameters(
    scope: &Scope,
    signature: &[Token],
    words: &[Word],
    body: &Body,
    found: &mut Findings,
) {
    let is_excused = words.iter().any(|word| word.is("unused ignored compatibility deprecated"));
    for pair in signature.windows(2) {
        let [before, token] = pair else { continue };
        let name = token.text;
        // `*args` and `**kwargs` are often there only to be tolerant.
        let is_parameter = token.depth == 1
            && (before.is("(") || before.is(","))
            && scope.header.parameters.iter().any(|it| it == name)
            && scope.binding(name).is_some_and(|it| it.value != Value::Receiver);
        if is_parameter && !name.starts_with('_') && !body.reads(name) {
            // A method may take what its base class or its caller dictates.
            let is_wanted = !scope.is_method() || words.iter().any(|word| word.text == name);
            found.bytes("parameter_unused", token.start..token.end(), is_wanted && !is_excused);
        }
    }
}

fn names(scope: &Scope, words: &[Word], body: &Body, found: &mut Findings) {
    let mut seen = HashSet::new();
    for (at, word) in words.iter().enumerate() {
        let is_quoted = word.after.starts_with('`') || word.after.starts_with("()");
        if !is_quoted || body.words.contains(word.text) || word.text == scope.header.name {
            continue;
        }
        let member = scope.members(Value::Receiver).and_then(|it| it.get(word.text));
        let value = scope.binding(word.text).map(|it| it.value).or(member);
        if value.and_then(Value::entity).is_some() && seen.insert(word.text) {
            let mut leads =
                words[..at].iter().rev().filter(|it| !it.is("func meth class self the"));
            let is_asked = leads.next().is_some_and(|it| it.is("using uses via calls with"))
                && value.and_then(Value::entity).is_some_and(|id| scope.project.is_function(id));
            found.bytes("name_unused", word.bytes.clone(), is_asked);
        }
    }
}

fn results(signature: &[Token], words: &[Word], body: &Body, found: &mut Findings) {
    let arrow = signature.iter().position(|it| it.depth == 0 && it.is("->"));
    let annotation = arrow.map_or(&[][..], |at| &signature[at + 1..]);
    let is_void =
        |it: &Token| ["None", "NoReturn", "Never"].contains(&it.text.trim_matches(['"', '\'']));
    let gives = body.returns || body.yields;
    if annotation.iter().all(is_void) && !annotation.is_empty() {
        if body.returns {
            found.out.add_doubt("return_unasked");
        }
        return;
    }
    let is_optional =
        annotation.iter().any(|it| it.depth == 0 && (it.is("None") || it.is("Optional")));
    if is_optional && !body.words.contains("None") && !body.words.contains("get") {
        found.out.add_doubt("none_missing");
    }
    let promises = |at: usize| {
        words[at].is("return returns yield yields")
            && words[at].is_first()
            && words.get(at + 1).is_some_and(|next| !next.is("none nothing rtype"))
    };
    let promise = (0..words.len()).find(|&at| promises(at)).map(|at| &words[at]);
    if let Some(word) = promise.filter(|_| !gives) {
        found.bytes("return_missing", word.bytes.clone(), true);
    } else if let ([first, ..], [.., last], false) = (annotation, annotation, gives) {
        found.bytes("return_missing", first.start..last.end(), !annotation.iter().any(is_void));
    }
}

fn numbers(words: &[Word], body: &Body, found: &mut Findings) {
    let value = |word: &Word| word.text.parse().ok().or_else(|| number(word.text));
    let asked: Vec<f64> = words.iter().filter_map(value).collect();
    // These stand in indices, counts and percentages without being asked for.
    let is_usual = |it: &f64| [0.0, 1.0, 2.0, 100.0].contains(it);
    if body.numbers.iter().any(|it| !is_usual(it) && !asked.contains(&it.trunc())) {
        found.out.add_doubt("number_unasked");
    }
}

fn exceptions(words: &[Word], body: &Body, found: &mut Findings) {
    let Some(at) = words.iter().position(|word| word.is("raise raises raised throws")) else {
        if body.raises {
            found.out.add_doubt("raise_unasked");
        }
        return;
    };
    let is_exception = |word: &&Word| {
        ["Error", "Exception"].iter().any(|it| word.text.ends_with(it) && word.text != *it)
    };
    let mut seen = HashSet::new();
    for word in words[at..].iter().filter(is_exception) {
        if !body.words.contains(word.text) && seen.insert(word.text) {
            // A list under "Raises" also has what the functions that it calls raise.
            let is_field =
                words[at].before.ends_with([':', '@']) || words[at].after.starts_with(':');
            let is_order = words[at].is("raise") && words[at].is_first() && !is_field;
            found.bytes("raise_missing", word.bytes.clone(), is_order || body.calls.is_empty());
        }
    }
    if seen.is_empty() && !body.raises {
        found.out.add_doubt("raise_missing");
    }
}
