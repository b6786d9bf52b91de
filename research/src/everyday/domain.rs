//! Reads a domain file: a schema, and the examples written for it.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::rows::Pool;

pub struct Domain {
    pub name: String,
    /// The file, for messages.
    pub origin: String,
    pub tables: Vec<Table>,
    pub examples: Vec<WrittenExample>,
}

pub struct Table {
    pub name: String,
    pub columns: Vec<Column>,
}

pub struct Column {
    pub name: String,
    pub content: Content,
    pub is_optional: bool,
    line: usize,
}

#[derive(PartialEq)]
pub enum Content {
    Key,
    /// The key of the named table.
    Link(String),
    Listed(Vec<String>),
    Pooled(Pool),
    Number {
        low: f64,
        high: f64,
        is_whole: bool,
    },
    Flag,
    Date {
        period: Period,
        has_time: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Period {
    Years(i64, i64),
    /// Either side of today.
    Soon,
    /// The last few years, up to today.
    Recent,
}

pub struct WrittenExample {
    pub question: String,
    pub query: String,
    /// The line of the query.
    pub line: usize,
}

impl Table {
    pub fn key(&self) -> Option<usize> {
        self.columns.iter().position(|column| column.content == Content::Key)
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }
}

impl Content {
    /// The class of its entries in the lexicon.
    pub fn class(&self) -> &'static str {
        match self {
            Self::Key => "key",
            Self::Link(_) => "link",
            Self::Listed(_) | Self::Pooled(_) => "text",
            Self::Number { .. } => "number",
            Self::Flag => "flag",
            Self::Date { .. } => "date",
        }
    }
}

impl Column {
    pub fn is_text(&self) -> bool {
        matches!(self.content, Content::Listed(_) | Content::Pooled(_))
    }

    pub fn is_date(&self) -> bool {
        matches!(self.content, Content::Date { .. })
    }
}

impl Domain {
    /// Every `.txt` file of a folder, by name.
    pub fn read_all(folder: &Path) -> Result<Vec<Self>> {
        let read = |path: &Path| Self::parse(path, &super::read(path)?);
        super::files(folder, "txt")?.iter().map(|path| read(path)).collect()
    }

    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let origin = path.display().to_string();
        let mut domain = Self { name, origin, tables: Vec::new(), examples: Vec::new() };
        let mut lines = super::meaningful_lines(text);
        while let Some((number, line)) = lines.next() {
            let added = match line.strip_prefix("Q:") {
                Some(question) => domain.add_pairs(question, &mut lines),
                None => domain.add_schema_line(line, number),
            };
            added.with_context(|| domain.place(number))?;
        }
        ensure!(!domain.tables.is_empty(), "{}: there is no table", domain.origin);
        for column in domain.columns() {
            let Content::Link(target) = &column.content else { continue };
            let key = domain.table(target).and_then(|table| domain.tables[table].key());
            let place = domain.place(column.line);
            ensure!(key.is_some(), "{place}: there is no table {target:?} with a key");
        }
        Ok(domain)
    }

    pub fn place(&self, line: usize) -> String {
        format!("{}:{line}", self.origin)
    }

    pub fn table(&self, name: &str) -> Option<usize> {
        self.tables.iter().position(|table| table.name == name)
    }

    /// The table that a column refers to.
    pub fn target(&self, column: &Column) -> Option<usize> {
        let Content::Link(name) = &column.content else { return None };
        self.table(name)
    }

    pub fn columns(&self) -> impl Iterator<Item = &Column> {
        self.tables.iter().flat_map(|table| &table.columns)
    }

    /// Reads on to the query that a question shares with any that follow it.
    fn add_pairs<'t>(
        &mut self,
        first: &'t str,
        lines: &mut impl Iterator<Item = (usize, &'t str)>,
    ) -> Result<()> {
        let mut questions = vec![first];
        let next = lines.find(|&(_, text)| {
            questions.extend(text.strip_prefix("Q:"));
            !text.starts_with("Q:")
        });
        let answer = next.and_then(|(line, text)| Some((line, text.strip_prefix("A:")?)));
        let (line, query) = answer.context("this question has no `A:` line after it")?;
        let query = query.trim().trim_end_matches(';');
        self.examples.extend(questions.iter().map(|question| WrittenExample {
            question: question.trim().to_owned(),
            query: query.to_owned(),
            line,
        }));
        Ok(())
    }

    fn add_schema_line(&mut self, line: &str, number: usize) -> Result<()> {
        ensure!(!line.starts_with("A:"), "this query has no `Q:` line before it");
        let (name, rest) = first_word(line);
        if name == "table" {
            ensure!(self.table(rest).is_none(), "there are two tables {rest:?}");
            self.tables.push(Table { name: checked_name(rest)?, columns: Vec::new() });
            return Ok(());
        }
        let table = self.tables.last_mut().context("a column must follow a `table` line")?;
        ensure!(table.column(name).is_none(), "there are two columns {name:?}");
        let (kind, detail) = first_word(rest);
        let is_optional = kind.ends_with('?') || kind == "->" && detail.ends_with('?');
        let content = content(kind.trim_end_matches('?'), detail)?;
        table.columns.push(Column {
            name: checked_name(name)?,
            content,
            is_optional,
            line: number,
        });
        Ok(())
    }
}

fn content(kind: &str, detail: &str) -> Result<Content> {
    Ok(match kind {
        "key" => Content::Key,
        "bool" => Content::Flag,
        "->" => Content::Link(detail.trim_end_matches(['?', ' ']).to_owned()),
        "text" => match Pool::named(detail) {
            Some(pool) => Content::Pooled(pool),
            None if detail.contains('|') => {
                Content::Listed(detail.split('|').map(|value| value.trim().to_owned()).collect())
            }
            None => bail!("text needs a pool or values between `|`, not {detail:?}"),
        },
        "int" | "real" => {
            let (low, high) = range(detail)?;
            Content::Number { low, high, is_whole: kind == "int" }
        }
        "date" | "timestamp" => {
            let period = match detail {
                "" => Period::Recent,
                "soon" => Period::Soon,
                _ => range(detail).map(|(low, high)| Period::Years(low as i64, high as i64))?,
            };
            Content::Date { period, has_time: kind == "timestamp" }
        }
        _ => bail!("there is no type {kind:?}"),
    })
}

fn range(text: &str) -> Result<(f64, f64)> {
    (text.split_once(".."))
        .and_then(|(low, high)| Some((low.parse().ok()?, high.parse().ok()?)))
        .filter(|&(low, high): &(f64, f64)| low <= high && (high - low).is_finite())
        .ok_or_else(|| anyhow!("expected a rising range such as 1..20, not {text:?}"))
}

fn checked_name(name: &str) -> Result<String> {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
    let is_snake = name.starts_with(|c: char| c.is_ascii_lowercase()) && name.chars().all(is_plain);
    ensure!(is_snake, "{name:?} is not a name in lower snake_case");
    Ok(name.to_owned())
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}
