//! The JSON messages that have no type elsewhere. The sender borrows and the receiver owns.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::{EntityId, Keyword, Options, Reader, Request, Token};

#[derive(Serialize, Deserialize)]
pub(super) struct About {
    pub name: String,
    #[serde(default)]
    pub language: Option<Vocabulary>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Vocabulary {
    pub name: String,
    pub keywords: Vec<Keyword>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Open<'a> {
    pub location: Cow<'a, str>,
    pub options: Cow<'a, Options>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Target<'a> {
    pub request: Cow<'a, Request>,
    pub code: Cow<'a, str>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Sequence<'a> {
    pub request: Cow<'a, Request>,
    pub tokens: Cow<'a, [Token]>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Bound {
    #[serde(default)]
    pub text: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Listing<'a> {
    pub request: Cow<'a, Request>,
    pub listed: Cow<'a, [EntityId]>,
    pub reader: Reader,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Draft<'a> {
    pub request: Cow<'a, Request>,
    pub draft: Cow<'a, str>,
}
