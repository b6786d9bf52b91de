//! The messages that have no type elsewhere. The sender borrows and the receiver owns.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::packed;
use crate::{Catalog, EntityId, Keyword, Options, Reader, Request, Token};

/// What can be sent.
pub(super) trait Outgoing {
    fn write(&self) -> Vec<u8>;
}

/// What can be received. An error says what is wrong with the message.
pub(super) trait Incoming: Sized {
    fn read(message: &[u8]) -> Result<Self, String>;
}

impl<T: Serialize> Outgoing for T {
    fn write(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("messages are plain data")
    }
}

impl<T: DeserializeOwned> Incoming for T {
    fn read(message: &[u8]) -> Result<Self, String> {
        let json = str::from_utf8(message).map_err(|_| "its text is not UTF-8")?;
        serde_json::from_str(json).map_err(|error| error.to_string())
    }
}

/// A catalog, as JSON or [`packed`].
pub(super) struct Parcel<C = Catalog> {
    pub catalog: C,
    pub is_packed: bool,
}

impl Outgoing for Parcel<&Catalog> {
    fn write(&self) -> Vec<u8> {
        if self.is_packed { packed::pack(self.catalog) } else { self.catalog.write() }
    }
}

impl Incoming for Parcel {
    fn read(message: &[u8]) -> Result<Self, String> {
        Ok(match packed::unpack(message) {
            Some(read) => {
                Self { catalog: read.map_err(|error| error.to_string())?, is_packed: true }
            }
            None => Self { catalog: Catalog::read(message)?, is_packed: false },
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct About {
    pub name: String,
    #[serde(default)]
    pub language: Option<Vocabulary>,
    /// The version of the packed encoding, if the plugin has it.
    #[serde(default)]
    pub packing: Option<u32>,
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
    /// Whether to give the catalog packed.
    #[serde(default)]
    pub packed: bool,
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
