//! Breaks a long query into lines. Only spaces change, so it stays the same query.

use crate::lexer::{self, Flavor, Token};

/// The characters in a line that needs no break.
const WIDTH: usize = 80;
const INDENT: usize = 2;
/// A query of more tokens is left as it is, which bounds the time and the recursion.
const MAX_TOKENS: usize = 2000;

/// A kind of place to break a line at.
#[derive(Clone, Copy, PartialEq)]
enum Break {
    Clause,
    Comma,
    Condition,
    Arm,
    Sum,
    Product,
}

/// A query of one line on several, if it is too long to read on one.
///
/// ```
/// let query = "SELECT name, city FROM customers WHERE credit > 1000 AND city <> 'Oslo' ORDER BY name";
/// let lines = "SELECT name, city\nFROM customers\nWHERE credit > 1000 AND city <> 'Oslo'\nORDER BY name";
/// assert_eq!(namebound_sql::lay_out(query), lines);
/// ```
pub fn lay_out(query: &str) -> String {
    let tokens = Vec::from_iter(lexer::tokens(query, Flavor::Sqlite));
    // Dialects differ on whether a quote after a backslash ends a text.
    let is_sure =
        !query.contains("\\'") && !query.contains("\\\"") && lexer::joined(&tokens) == query;
    if !is_sure || tokens.len() > MAX_TOKENS {
        return query.to_owned();
    }
    let mut lines = Vec::new();
    add_lines(&tokens, 0, &mut lines);
    lines.join("\n")
}

/// Breaks at the loosest places that the tokens have, and goes on with each piece.
fn add_lines(tokens: &[Token], indent: usize, lines: &mut Vec<String>) {
    use Break::*;
    let line = " ".repeat(indent) + &lexer::joined(tokens);
    if line.chars().count() <= WIDTH {
        return lines.push(line);
    }
    for kind in [Clause, Comma, Condition, Arm, Sum, Product] {
        let starts = starts(tokens, kind);
        let Some(&first) = starts.first() else { continue };
        add_lines(&tokens[..first], indent, lines);
        let ends = starts[1..].iter().copied().chain([tokens.len()]);
        for (&start, end) in starts.iter().zip(ends) {
            let hangs = kind != Clause && !tokens[start].is("end");
            add_lines(&tokens[start..end], indent + if hangs { INDENT } else { 0 }, lines);
        }
        return;
    }
    let Some((open, close)) = longest_brackets(tokens) else { return lines.push(line) };
    add_lines(&tokens[..=open], indent, lines);
    add_lines(&tokens[open + 1..close], indent + INDENT, lines);
    add_lines(&tokens[close..], indent, lines);
}

/// The tokens outside brackets, other than the first, that a `kind` of break starts a line with.
fn starts(tokens: &[Token], kind: Break) -> Vec<usize> {
    let mut found = Vec::new();
    let mut brackets = 0_usize;
    let mut cases = 0_usize;
    let mut is_in_between = false;
    for (at, pair) in tokens.windows(2).enumerate() {
        let [before, token] = pair else { continue };
        brackets =
            (brackets + usize::from(before.is("("))).saturating_sub(usize::from(before.is(")")));
        if brackets > 0 {
            continue;
        }
        cases =
            (cases + usize::from(before.is("case"))).saturating_sub(usize::from(before.is("end")));
        is_in_between = before.is("between") || is_in_between && !before.is("and");
        let is_before = |words| tokens.get(at + 2).is_some_and(|next| next.is_any(words));
        let fits = match kind {
            Break::Arm => cases == 1 && token.is_any("when else end"),
            _ if cases > 0 => false,
            Break::Clause => {
                token.is_any("select from where having limit union intersect except range rows")
                    || token.is_any("group order") && is_before("by")
                    || token.is_any("left right full inner cross") && is_before("join outer")
                    || token.is("join") && !before.is_any("left right full inner cross outer")
            }
            Break::Comma => before.is(","),
            Break::Condition => token.is_any("or on") || token.is("and") && !is_in_between,
            Break::Sum => token.is_any("+ -") && tokens.get(at + 2).is_some_and(|next| next.spaced),
            Break::Product => token.is_any("* /"),
        };
        found.extend((fits && token.spaced).then_some(at + 1));
    }
    found
}

/// The widest brackets that are no call's, and that are outermost or hold a window or a query.
fn longest_brackets(tokens: &[Token]) -> Option<(usize, usize)> {
    let mut opened = Vec::new();
    let mut pairs = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        if token.is("(") {
            opened.push(at);
        } else if token.is(")")
            && let Some(open) = opened.pop()
            && (open == 0 || tokens[open].spaced)
            && (opened.is_empty() || tokens[open - 1].is("over") || tokens[open + 1].is("select"))
            && at > open + 1
        {
            pairs.push((open, at));
        }
    }
    pairs.into_iter().max_by_key(|(open, close)| close - open)
}
