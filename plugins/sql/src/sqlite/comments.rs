//! Reads the `--` and `/* */` comments within a `CREATE TABLE`.

use crate::lexer::{self, Flavor, Kind, Token};
use crate::source::type_tag;

/// The words that open an item which is no column.
const CONSTRAINTS: &str = "constraint primary foreign unique check";

/// What the comments say of a table and of its columns.
#[derive(Debug, Default)]
pub(super) struct Comments {
    pub table: String,
    /// Those that have a comment, by name.
    pub columns: Vec<(String, String)>,
}

/// A column or a constraint. The first stands for the table itself.
#[derive(Default)]
struct Item<'a> {
    name: Option<String>,
    /// The indent of the line that it starts on.
    indent: usize,
    beside: Vec<&'a str>,
    above: Vec<&'a str>,
}

/// A comment belongs to the column on its line, and on a line of its own to the next one. The
/// table's stands before its first column, on the line of the opening parenthesis.
pub(super) fn read(statement: &str, flavor: Flavor) -> Comments {
    if !["--", "/*", "#"].iter().any(|mark| statement.contains(mark)) {
        return Comments::default();
    }
    let mut items = items(statement, flavor).into_iter();
    let table = items.next().map(|item| item.text()).unwrap_or_default();
    let columns = items.filter_map(|item| Some((item.name.clone()?, item.text())));
    Comments { table, columns: columns.filter(|(_, text)| !text.is_empty()).collect() }
}

fn items(mut rest: &str, flavor: Flavor) -> Vec<Item<'_>> {
    let mut items = vec![Item::default()];
    // The comments since the last token, which a line's end or the next token places.
    let mut waiting = Vec::new();
    let mut depth = 0_usize;
    let mut expects_item = false;
    let mut line = Line::default();
    while let Some((kind, length)) = lexer::first(rest, flavor) {
        let text;
        (text, rest) = rest.split_at(length);
        let last = items.last_mut().expect("the table is an item");
        if text == "\n" {
            let goes_on = line.follows_comment && line.indent > last.indent;
            let is_beside = line.has_comment && (line.has_code || goes_on);
            if is_beside {
                last.beside.append(&mut waiting);
            } else if !line.has_comment {
                waiting.clear();
            }
            line = Line { follows_comment: is_beside && last.name.is_some(), ..Line::default() };
        } else if let Some(comment) = inner_text(text).filter(|_| kind == Kind::Blank) {
            waiting.push(comment);
            line.has_comment = true;
        } else if kind == Kind::Blank {
            line.indent += usize::from(!line.has_code && !line.has_comment);
        } else {
            line.has_code = true;
            if expects_item && text != ")" {
                let token = Token { kind, text: text.into(), spaced: false };
                let name = (!token.is_any(CONSTRAINTS)).then(|| token.value());
                let above = std::mem::take(&mut waiting);
                items.push(Item { name, indent: line.indent, above, beside: Vec::new() });
            } else if line.has_comment || text != "," && text != ")" {
                last.beside.append(&mut waiting);
            }
            depth = match text {
                "(" => depth + 1,
                ")" if depth == 1 => break,
                ")" => depth.saturating_sub(1),
                // What follows is a query.
                _ if depth == 0 && text.eq_ignore_ascii_case("as") => break,
                _ => depth,
            };
            expects_item = depth == 1 && (text == "(" || text == ",");
        }
    }
    items
}

/// What has been seen of the present line.
#[derive(Default)]
struct Line {
    indent: usize,
    has_code: bool,
    has_comment: bool,
    /// Whether the line before ended in a column's comment, which a deeper one may continue.
    follows_comment: bool,
}

/// What a comment holds. MySQL's `/*!` holds code.
fn inner_text(blank: &str) -> Option<&str> {
    let block = || blank.strip_prefix("/*")?.strip_suffix("*/");
    blank.strip_prefix("--").or_else(|| blank.strip_prefix('#')).or_else(block)
}

impl Item<'_> {
    fn text(&self) -> String {
        let above = self.above.iter().filter(|comment| !is_definition(comment));
        let parts = [prose(self.beside.iter()), prose(above)];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(". ")
    }
}

/// Comments as one line, without the marks that rule or frame them.
fn prose<'a>(comments: impl Iterator<Item = &'a &'a str>) -> String {
    let words = comments.flat_map(|comment| comment.lines()).flat_map(|line| {
        let is_frame = |word: &&str| word.chars().all(|it| "-*=#".contains(it));
        let mut words = Vec::from_iter(line.split_whitespace().skip_while(is_frame));
        while words.pop_if(|word| word.len() > 1 && is_frame(word)).is_some() {}
        words
    });
    Vec::from_iter(words).join(" ")
}

/// Whether a comment is a column that was taken out.
fn is_definition(comment: &str) -> bool {
    let declared = comment.split_whitespace().nth(1).unwrap_or_default();
    let is_shouted = !declared.contains(char::is_lowercase);
    type_tag(declared).is_some() && (is_shouted || comment.trim_end().ends_with(','))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_go_to_their_columns() {
        for (body, expected) in [
            ("( -- Orders\n a INT, -- one\n b INT -- two\n)", "Orders|a:one|b:two"),
            (
                "/* Orders */ (\r\n -- one\r\n a INT,\r\n /* two\r\n * more */\r\n b)",
                "Orders|a:one|b:two more",
            ),
            ("(/* one */ a, b /* two */, /* three */ \"c d\" INT)", "|a:one|b:two|c d:three"),
            ("(\n a -- one\n -- two\n , b DECIMAL(8, 2) -- more\n)", "|a:one|b:more. two"),
            ("(\n a, -- S = sent,\n    -- P = paid\n -- two\n b)", "|a:S = sent, P = paid|b:two"),
            ("(\n -- Head\n\n a,\n -- old TEXT,\n -- ----\n b,\n -- key\n PRIMARY KEY (a)\n)", ""),
            ("(a DEFAULT '-- no', [b--c] CHECK (a IN (1, -- one\n 2))\n -- last\n)", "|b--c:one"),
            ("AS SELECT max(a, -- no\n b)", ""),
        ] {
            let Comments { table, columns } =
                read(&format!("CREATE TABLE t {body}"), Flavor::Sqlite);
            let columns = columns.iter().map(|(name, text)| format!("|{name}:{text}"));
            assert_eq!(table + &String::from_iter(columns), expected, "{body}");
        }
    }
}
