//! A database with the language bound to it, and a notation for tokens.
//!
//! In the notation a keyword is its text, an entity is `@table.column`, and a word is `#word`.

use namebound_entity::{
    EntitySource, Grammar, Language, Options, Plugin, Rendered, Request, Result, Token,
};
use namebound_sql::{Sql, SqlPlugin};
use rusqlite::Connection;
use rusqlite::types::Value;
use tempfile::TempDir;

pub const SHOP: &str = "
    CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT, city TEXT, zip TEXT, sex TEXT,
        vip BOOLEAN, subscribed TEXT, joined DATE, credit REAL);
    CREATE TABLE product(id INTEGER PRIMARY KEY, name TEXT, price REAL, stock INT, kind TEXT);
    CREATE TABLE sale(id INTEGER PRIMARY KEY, customer_id INT REFERENCES customer,
        product_id INT REFERENCES product, quantity INT, sold TIMESTAMP, shipped DATE);
    INSERT INTO customer VALUES
        (1, 'Ann', 'NEW YORK', '02134', 'F', 1, 'Y', '2021-03-05', 1500),
        (2, 'Muñoz', 'St. John''s', '2134', 'M', 0, 'N', '2023-01-01', -7.5),
        (3, 'Cy', 'Łódź', '90210', 'F', 0, 'Y', '2023-12-31', NULL),
        (4, 'Di', 'NEW YORK', NULL, 'F', 1, 'N', date('now', '-3 days'), 0.75);
    INSERT INTO product VALUES (1, 'pen', 2.5, 7, 'office'), (2, '100% wool', 40, 2, 'cloth'),
        (3, '100 pins', 1.25, 0, 'office'), (4, 'a <= 3', 2000000, 3, 'art');
    INSERT INTO sale VALUES (1, 1, 1, 3, '2023-03-05 14:30:00', '2023-03-09'),
        (2, 1, 2, 1, '2023-03-31 09:00:00', NULL), (3, 2, 1, 10, '2024-07-01 23:00:00', '2024-07-02'),
        (4, 3, 3, 2, datetime('now'), date('now', 'start of month', '-1 month')),
        (5, 1, 1, 5, '2022-12-31 12:00:00', '2023-02-20');";

/// An application's tables, with dates and yes/no columns in each stored form.
pub const FIRM: &str = "
    CREATE TABLE site(id INTEGER PRIMARY KEY, city TEXT);
    CREATE TABLE staff(id INTEGER PRIMARY KEY, name TEXT, pay INT, born DATE,
        manager_id INT REFERENCES staff, site_id INT REFERENCES site);
    CREATE TABLE parcel(id INTEGER PRIMARY KEY, origin INT REFERENCES site, target INT REFERENCES site,
        packer_id INT REFERENCES staff, due DATE, sent TIMESTAMP, logged TEXT, grams INT, fee REAL,
        is_paid INT, fragile TEXT, insured TEXT);
    INSERT INTO site VALUES (1, 'Oslo'), (2, 'Rome');
    INSERT INTO staff VALUES (1, 'Ann', 90, date('now', '-50 years', '-9 days'), NULL, 1),
        (2, 'Bo', 95, date('now', '-30 years', '+9 days'), 1, 2), (3, 'Cy', 50, '1990-06-15', 1, 1),
        (4, 'Di', 40, '2001-02-03', 2, 1);
    WITH days(day) AS (VALUES (date('now')), (date('now', '-1 day')), (date('now', '+1 day')),
        (date('now', '+7 days')), (date('now', '+20 days')), (date('now', '-7 days')),
        (date('now', 'start of month', '-1 day')), (date('now', 'start of month', '+1 month')),
        (date('now', 'start of year', '-1 day')), ('2023-12-31'), ('2024-01-01'), ('2024-03-15'),
        ('2024-03-31'), ('2024-04-01'), ('2024-06-30'))
    INSERT INTO parcel(due, sent, logged) SELECT day, day || ' 09:30:00', day || ' 09:30:00' FROM days;
    UPDATE parcel SET origin = 1 + id % 2, target = 1 + id % 3 % 2, packer_id = 1 + id % 4,
        grams = id * 500, fee = id * 450, is_paid = id % 2, fragile = iif(id % 3, 'N', 'Y'),
        insured = iif(id % 4, 'true', 'false')";

/// The paragraphs of an example file after its first, each as its lines.
pub fn examples(file: &str) -> impl Iterator<Item = Vec<&str>> {
    file.split("\n\n").skip(1).map(|paragraph| paragraph.lines().collect())
}

/// The examples for [`FIRM`], with those on dates repeated for each type of column.
pub fn everyday_examples() -> impl Iterator<Item = Vec<String>> {
    examples(include_str!("everyday.txt")).flat_map(|lines| {
        let count = if lines[1].contains("{date}") { 3 } else { 1 };
        let with = move |column| lines.iter().map(|line| line.replace("{date}", column)).collect();
        ["due", "sent", "logged"].into_iter().take(count).map(with)
    })
}

pub struct Bench {
    pub source: Box<dyn EntitySource>,
    pub grammar: Box<dyn Grammar>,
    connection: Connection,
    _folder: TempDir,
}

impl Bench {
    pub fn new(script: &str) -> Self {
        Self::open(script, TempDir::new().unwrap(), &Options::default())
    }

    /// With the text of a knowledge file.
    pub fn knowing(script: &str, knowledge: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("knowledge.toml");
        std::fs::write(&path, knowledge).unwrap();
        Self::open(script, folder, &Options::default().with("knowledge", path.to_str().unwrap()))
    }

    fn open(script: &str, folder: TempDir, options: &Options) -> Self {
        let path = folder.path().join("test.db");
        let connection = Connection::open(&path).unwrap();
        connection.execute_batch(&format!("BEGIN; {script}; COMMIT")).unwrap();
        let source = SqlPlugin.open(path.to_str().unwrap(), options).unwrap();
        let grammar = SqlPlugin.language().unwrap().bind(source.catalog()).unwrap();
        Self { source, grammar, connection, _folder: folder }
    }

    /// Makes it write another dialect. Rows still come from SQLite.
    pub fn speaking(mut self, dialect: &str) -> Self {
        let mut catalog = self.source.catalog().clone();
        catalog.properties.insert("dialect".into(), dialect.into());
        self.grammar = Sql.bind(&catalog).unwrap();
        self
    }

    pub fn request(&self, text: &str) -> Request {
        let request = Request::new(text);
        let values = self.source.lookup(&request).unwrap();
        request.with_values(values)
    }

    pub fn spell(&self, request: &Request, token: Token) -> String {
        match token {
            Token::Keyword(index) => Sql.keywords()[index].text.clone(),
            Token::Entity(id) => format!("@{}", self.source.catalog().qualified_name(id)),
            Token::Word(at) => format!("#{}", request.slice(at..at + 1).unwrap()),
            _ => "<end>".to_owned(),
        }
    }

    pub fn spell_all(&self, request: &Request, tokens: &[Token]) -> String {
        tokens.iter().map(|&token| self.spell(request, token)).collect::<Vec<_>>().join(" ")
    }

    /// Reads the notation by taking the longest spelling that the mask allows at each step.
    pub fn force(&self, request: &Request, notation: &str) -> Option<Vec<Token>> {
        let mut tokens = Vec::new();
        let mut rest = notation.trim();
        while !rest.is_empty() {
            let mask = self.grammar.allowed(request, &tokens).unwrap();
            let fitting = mask.tokens().filter_map(|token| {
                let after = rest.strip_prefix(&self.spell(request, token))?;
                (after.is_empty() || after.starts_with(' ')).then_some((after.trim_start(), token))
            });
            let (after, token) = fitting.min_by_key(|(after, _)| after.len())?;
            tokens.push(token);
            rest = after;
        }
        Some(tokens)
    }

    pub fn try_render(&self, text: &str, notation: &str) -> Result<Rendered> {
        let request = self.request(text);
        let tokens = self.force(&request, notation).unwrap_or_else(|| panic!("masked: {notation}"));
        assert!(self.grammar.allowed(&request, &tokens)?.allows(Token::End), "{notation}");
        self.grammar.render(&request, &tokens)
    }

    /// Renders tokens that must pass the mask, into code that must pass the check.
    pub fn render(&self, text: &str, notation: &str) -> Rendered {
        let rendered = self.try_render(text, notation).unwrap();
        self.grammar.check(&rendered.code).unwrap_or_else(|e| panic!("{}: {e}", rendered.code));
        rendered
    }

    pub fn encode(&self, text: &str, code: &str) -> Result<String> {
        let request = self.request(text);
        Ok(self.spell_all(&request, &self.grammar.encode(&request, code)?))
    }

    /// Asserts that `code` encodes as `notation`, and that this gives the same rows, and some.
    pub fn round_trip(&self, text: &str, code: &str, notation: &str) -> Rendered {
        assert_eq!(self.encode(text, code).as_deref(), Ok(notation), "{code}");
        let rendered = self.render(text, notation);
        let mut wanted = self.rows(code);
        let mut found = self.rows(&rendered.code);
        if !code.contains("ORDER BY") {
            wanted.sort();
            found.sort();
        }
        assert!(!wanted.is_empty(), "{code} proves nothing without rows");
        assert_eq!(found, wanted, "{}", rendered.code);
        rendered
    }

    /// Each row as its cells between bars.
    pub fn rows(&self, code: &str) -> Vec<String> {
        let mut statement = self.connection.prepare(code).unwrap();
        let width = statement.column_count();
        let cell = |value| match value {
            Value::Integer(number) => number.to_string(),
            Value::Real(number) => ((number * 1e6).round() / 1e6).to_string(),
            // SQLite shows the parts of a date with a leading zero.
            Value::Text(text) if text.len() == 2 => text.strip_prefix('0').unwrap_or(&text).into(),
            Value::Text(text) => text,
            other => format!("{other:?}"),
        };
        let cells = |row: &rusqlite::Row| -> rusqlite::Result<Vec<_>> {
            (0..width).map(|at| row.get(at).map(cell)).collect()
        };
        statement.query_map([], cells).unwrap().map(|row| row.unwrap().join("|")).collect()
    }
}
