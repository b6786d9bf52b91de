//! Cuts a script into statements without parsing them, so one bad statement costs only itself.

/// One statement, without its semicolon and the comments before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Statement<'a> {
    pub text: &'a str,
    /// The line that it starts on, from 1.
    pub line: usize,
    offset: usize,
}

impl Statement<'_> {
    /// Whether its first words are these, in any case.
    pub fn starts_with(&self, phrase: &str) -> bool {
        starts_with_words(self.text, phrase)
    }
}

/// At the start of a line, these begin a statement even if the last one has no semicolon.
const OPENINGS: &[&str] = &[
    "alter table",
    "create function",
    "create index",
    "create or replace",
    "create table",
    "create trigger",
    "create unique",
    "create view",
    "create virtual",
    "drop table",
    "drop view",
    "insert into",
];

const TRIGGERS: &[&str] = &["create trigger", "create temp trigger", "create temporary trigger"];

pub(super) struct Statements<'a> {
    script: &'a str,
    offset: usize,
    line: usize,
}

impl<'a> Statements<'a> {
    pub fn new(script: &'a str) -> Self {
        Self { script, offset: 0, line: 1 }
    }

    /// Goes back to the first statement that a stray quote in `broken` seems to have swallowed.
    pub fn resume_inside(&mut self, broken: Statement) {
        if let Some(at) = quoted_opening(broken.text) {
            (self.offset, self.line) = (broken.offset, broken.line);
            self.advance(at);
        }
    }

    fn rest(&self) -> &'a str {
        &self.script[self.offset..]
    }

    fn advance(&mut self, length: usize) {
        self.line += self.rest()[..length].bytes().filter(|&byte| byte == b'\n').count();
        self.offset += length;
    }

    /// Passes over space, comments, empty statements and the commands of SQL shells.
    fn skip_to_statement(&mut self) {
        loop {
            let rest = self.rest();
            let length = match token(rest) {
                None => return,
                Some((Token::Blank, length)) => length,
                _ if rest.starts_with(';') => 1,
                _ if rest.starts_with(['.', '\\', '#']) || is_go(rest) => line_length(rest),
                _ => return,
            };
            self.advance(length);
        }
    }
}

impl<'a> Iterator for Statements<'a> {
    type Item = Statement<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        self.skip_to_statement();
        let text = &self.rest()[..statement_length(self.rest())];
        let statement = Statement { text, line: self.line, offset: self.offset };
        self.advance(text.len());
        (!text.is_empty()).then_some(statement)
    }
}

/// The length of the statement that `text` starts with, up to the end of its last token.
fn statement_length(text: &str) -> usize {
    let is_trigger = TRIGGERS.iter().any(|phrase| starts_with_words(text, phrase));
    let is_with = starts_with_words(text, "with");
    let (mut at, mut end, mut previous) = (0, 0, "");
    let mut in_body = false;
    while let Some((kind, length)) = token(&text[at..]) {
        let (rest, word) = (&text[at..], &text[at..at + length]);
        if kind == Token::Solid {
            let starts_line = text[end..at].contains(['\n', '\r']);
            let is_nested = (in_body || is_with) && word.eq_ignore_ascii_case("insert");
            let opens_another = starts_line && (is_go(rest) || is_opening(rest) && !is_nested);
            if opens_another || (word == ";" && !in_body) {
                break;
            }
            in_body |= is_trigger && word.eq_ignore_ascii_case("begin");
            in_body &= !(previous == ";" && word.eq_ignore_ascii_case("end"));
            (end, previous) = (at + length, word);
        }
        at += length;
    }
    end
}

/// The offset of the first line that lies within quotes and reads like a statement's start.
fn quoted_opening(text: &str) -> Option<usize> {
    let mut at = 0;
    while let Some((_, length)) = token(&text[at..]) {
        let word = &text[at..at + length];
        let mut lines = word.match_indices('\n').map(|(newline, _)| at + newline + 1);
        if word.starts_with(['\'', '"', '`', '['])
            && let Some(line) =
                lines.find(|&line| is_opening(text[line..].trim_start_matches([' ', '\t'])))
        {
            return Some(line);
        }
        at += length;
    }
    None
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token {
    /// Space or a comment.
    Blank,
    /// A word, a quoted text or name, or one other character.
    Solid,
}

/// The kind and length of the first token. Whatever is left open runs to the end.
fn token(text: &str) -> Option<(Token, usize)> {
    let closed_by = |opening: usize, closing: &str| {
        text[opening..].find(closing).map_or(text.len(), |at| opening + at + closing.len())
    };
    Some(match text.chars().next()? {
        // A byte-order mark stays in the middle of scripts that were joined.
        first if first.is_whitespace() || first == '\u{feff}' => (Token::Blank, first.len_utf8()),
        '-' if text.starts_with("--") => (Token::Blank, line_length(text)),
        '/' if text.starts_with("/*") => (Token::Blank, closed_by(2, "*/")),
        // A doubled quote reads as two quoted tokens, which end in the same place.
        '\'' | '"' | '`' => (Token::Solid, closed_by(1, &text[..1])),
        '[' => (Token::Solid, closed_by(1, "]")),
        '$' if let Some(tag) = dollar_tag(text) => (Token::Solid, closed_by(tag.len(), tag)),
        first => (Token::Solid, word_length(text).max(first.len_utf8())),
    })
}

/// The `$$` or `$body$` that opens one of PostgreSQL's function bodies.
fn dollar_tag(text: &str) -> Option<&str> {
    let end = 1 + text[1..].find(|c: char| !c.is_alphanumeric() && c != '_')?;
    text[end..].starts_with('$').then(|| &text[..=end])
}

fn word_length(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '$')).unwrap_or(text.len())
}

fn line_length(text: &str) -> usize {
    text.find(['\n', '\r']).unwrap_or(text.len())
}

fn is_opening(text: &str) -> bool {
    OPENINGS.iter().any(|phrase| starts_with_words(text, phrase))
}

/// Whether the line is SQL Server's separator.
fn is_go(text: &str) -> bool {
    starts_with_words(text, "go") && text[2..line_length(text)].trim().is_empty()
}

fn starts_with_words(mut text: &str, phrase: &str) -> bool {
    phrase.split(' ').all(|expected| {
        let (word, rest) = text.split_at(word_length(text));
        text = rest.trim_start();
        word.eq_ignore_ascii_case(expected)
    })
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;

    const STATEMENTS: &[&str] = &[
        "CREATE TABLE t (\n  a, -- it's; a comment\n  b\n)",
        "INSERT INTO t VALUES ('it''s;', '\nCREATE TABLE no (x);', '--', '/*')",
        "create table \"a;\"\"b\" ([c;'d], `e;f`, é$f$)",
        "CREATE TRIGGER g AFTER INSERT ON t BEGIN\nINSERT INTO u SELECT CASE WHEN 1 THEN 2 END;\nEND",
        "CREATE FUNCTION f() AS $x$ BEGIN\nCREATE TABLE ghost (x); $$ END $x$ LANGUAGE plpgsql",
        "ALTER TABLE t /* ; */ ADD c",
    ];
    const SEPARATORS: &[&str] = &[
        ";",
        " ;;\r\n",
        "\n",
        "\nGO\n",
        "; -- don't\n",
        ";/* ' \n */",
        ";\n\\connect x\n.mode '\n",
    ];

    #[test]
    fn joined_statements_come_back_with_their_lines() {
        let mut random = StdRng::seed_from_u64(1);
        for _ in 0..300 {
            let (mut script, mut expected) = (String::new(), Vec::new());
            for _ in 0..random.random_range(0..6) {
                let text = *STATEMENTS.choose(&mut random).unwrap();
                expected.push((text, 1 + script.matches('\n').count()));
                script += text;
                script += SEPARATORS.choose(&mut random).unwrap();
            }
            let found: Vec<_> = Statements::new(&script).map(|it| (it.text, it.line)).collect();
            assert_eq!(found, expected, "{script}");
        }
    }

    #[test]
    fn any_text_is_cut_in_order_and_resuming_always_advances() {
        let pieces = ["'", "\"", "[", "$", "$$", "/*", "*/", "--", ";", "\n", "é", "go", " ", "\r"];
        let pieces = [&pieces[..], &["\ncreate table ", "create trigger begin ", "end"]].concat();
        let mut random = StdRng::seed_from_u64(2);
        for _ in 0..1000 {
            let script: String = (0..20).map(|_| *pieces.choose(&mut random).unwrap()).collect();
            let (mut statements, mut last) = (Statements::new(&script), None);
            while let Some(statement) = statements.next() {
                assert!(last < Some(statement.offset), "{script:?}");
                assert_eq!(statement.line, 1 + script[..statement.offset].matches('\n').count());
                last = Some(statement.offset);
                statements.resume_inside(statement);
            }
            assert_eq!(statements.rest(), "", "{script:?}");
        }
    }
}
