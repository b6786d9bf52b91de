//! The keys and values of a TOML file, each of which knows its line.

use std::fmt::Display;

use namebound_entity::{Error, ErrorKind, Result, near_names};
use toml::de::DeValue;

use crate::schema;

/// A file's text, and the path by which errors call it.
#[derive(Debug)]
pub(super) struct File {
    pub path: String,
    pub text: String,
}

/// One key with its value.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub key: &'a str,
    value: &'a DeValue<'a>,
    /// The byte at which it stands.
    offset: usize,
    file: &'a File,
}

/// The entries of a table whose keys are all known.
pub(super) struct Fields<'a> {
    owner: Entry<'a>,
    entries: Vec<Entry<'a>>,
}

impl File {
    /// Lends the whole file as one entry.
    pub fn parse<T>(&self, read: impl FnOnce(Entry) -> Result<T>) -> Result<T> {
        let document = toml::de::DeTable::parse(&self.text).map_err(|error| {
            self.fault(error.span().map_or(0, |span| span.start), error.message())
        })?;
        let value = &DeValue::Table(document.into_inner());
        read(Entry { key: "the file", value, offset: 0, file: self })
    }

    fn fault(&self, offset: usize, cause: impl Display) -> Error {
        let breaks = self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Error::new(ErrorKind::Invalid, format!("{}, line {}: {cause}", self.path, breaks + 1))
    }
}

impl<'a> Entry<'a> {
    pub fn fault(&self, cause: impl Display) -> Error {
        self.file.fault(self.offset, cause)
    }

    /// A fault in a `name` that is none of the `known`.
    pub fn unknown(&self, cause: &str, name: &str, known: &[impl AsRef<str>]) -> Error {
        self.fault(format_args!("{cause} {name:?}{}", schema::suggestion(&near_names(name, known))))
    }

    /// Those of a table, in the order of the file.
    pub fn entries(&self) -> Result<Vec<Self>> {
        let table = self.value.as_table().ok_or_else(|| self.must_be("a table of keys"))?;
        let mut entries = Vec::from_iter(table.iter().map(|(key, value)| Self {
            key: key.get_ref(),
            value: value.get_ref(),
            offset: key.span().start,
            file: self.file,
        }));
        entries.sort_by_key(|entry| entry.offset);
        Ok(entries)
    }

    pub fn fields(&self, known: &[&str]) -> Result<Fields<'a>> {
        let entries = self.entries()?;
        let Some(stray) = entries.iter().find(|entry| !known.contains(&entry.key)) else {
            return Ok(Fields { owner: *self, entries });
        };
        let fix = match schema::suggestion(&near_names(stray.key, known)) {
            none if none.is_empty() => format!("; the keys here are {}", known.join(", ")),
            near => near,
        };
        Err(stray.fault(format_args!("there is no key {:?}{fix}", stray.key)))
    }

    /// The values of a list, or else itself alone.
    pub fn items(&self) -> Vec<Self> {
        let Some(items) = self.value.as_array() else { return vec![*self] };
        let items = items.iter();
        items.map(|it| Self { value: it.get_ref(), offset: it.span().start, ..*self }).collect()
    }

    pub fn text(&self) -> Result<&'a str> {
        match self.value.as_str() {
            None => Err(self.must_be("text in quotes")),
            Some(text) if text.contains(|it: char| it.is_control() && !it.is_whitespace()) => {
                Err(self.must_be("text without control characters"))
            }
            Some(text) => Ok(text.trim()),
        }
    }

    /// One phrase or a list of them, each on one line.
    pub fn phrases(&self) -> Result<Vec<String>> {
        let phrase = |item: Self| match item.text()? {
            text if !text.contains(char::is_alphanumeric) => Err(item.must_be("words")),
            text => Ok(Vec::from_iter(text.split_whitespace()).join(" ")),
        };
        self.items().into_iter().map(phrase).collect()
    }

    fn must_be(&self, expected: &str) -> Error {
        self.fault(format_args!("{:?} must be {expected}", self.key))
    }
}

impl<'a> Fields<'a> {
    pub fn get(&self, key: &str) -> Option<Entry<'a>> {
        self.entries.iter().find(|entry| entry.key == key).copied()
    }

    pub fn require(&self, key: &str) -> Result<Entry<'a>> {
        let owner = &self.owner;
        self.get(key).ok_or_else(|| owner.fault(format_args!("{:?} lacks {key:?}", owner.key)))
    }

    /// The entries of the table under a key, if there is one.
    pub fn entries(&self, key: &str) -> Result<Vec<Entry<'a>>> {
        self.get(key).map_or(Ok(Vec::new()), |entry| entry.entries())
    }

    pub fn phrases(&self, key: &str) -> Result<Vec<String>> {
        self.get(key).map_or(Ok(Vec::new()), |entry| entry.phrases())
    }
}
