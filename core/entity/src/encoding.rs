//! Bytes as text, for every file that a user gives.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use crate::{Error, ErrorKind, Result};

/// The text of a file, without its byte-order mark: UTF-8, marked UTF-16, or Windows-1252 as Excel
/// saves it. No character is ever replaced. The error's message follows the file's name.
///
/// ```
/// use namebound_entity::decode_text;
///
/// assert_eq!(decode_text(b"Zo\xeb paid \xa35").unwrap(), "Zoë paid £5");
/// assert_eq!(decode_text(b"\xa3\xa3, 5 \xb5m").unwrap(), "££, 5 µm");
/// assert!(decode_text(b"Zo\xc3\xab and Jos\xe9").is_err());
/// ```
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    // The first character beyond ASCII decides. A statistical guess takes `££` for Cyrillic.
    let is_utf8 = Encoding::utf8_valid_up_to(bytes) > Encoding::ascii_valid_up_to(bytes);
    match if is_utf8 { UTF_8 } else { WINDOWS_1252 }.decode(bytes) {
        (text, _, false) => Ok(text),
        (_, encoding, true) => Err(Error::new(
            ErrorKind::Invalid,
            format!("starts as {} and has bytes that are not; save it as UTF-8", encoding.name()),
        )),
    }
}
