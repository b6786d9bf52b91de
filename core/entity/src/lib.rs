//! What a Namebound plugin is made of.
//!
//! An [`EntitySource`] says which names exist, as a [`Catalog`]. A [`Language`] owns one kind of
//! code: it translates between that and [`Token`]s, or has a [`TextGrammar`] watch over it as it is
//! spelled. A [`Plugin`] supplies either or both.
//! This crate knows no model and no particular language, so it builds in seconds.

pub mod abi;
mod catalog;
mod chat;
mod check;
mod encoding;
mod error;
mod file;
mod history;
mod language;
mod limits;
mod lines;
mod listed;
mod options;
mod plain;
mod rendered;
mod report;
mod request;
mod source;
mod text;
mod token;
mod watch;

pub use catalog::{Catalog, Entity, EntityId, Link};
pub use chat::{ChatOptions, ChatPrompt};
pub use check::{Diagnostic, Diagnostics, Literal, near_names};
pub use encoding::decode_text;
pub use error::{Error, ErrorKind, Result};
pub use history::Turn;
pub use language::{Grammar, Keyword, Language};
pub use limits::Limits;
pub use lines::EntityLine;
pub use listed::ListedValues;
pub use options::Options;
pub use plain::Plain;
pub use rendered::Rendered;
pub use report::{Finding, Report};
pub use request::{Example, Likeness, Mention, Request, ValueMatch, name_words, word_spans};
pub use source::{EntitySource, Plugin};
pub use text::{Fit, Hint, Marked, Reader, TextGrammar};
pub use token::{Mask, Token};
pub use watch::{FileWatch, Watched};
