//! Bytes as text, for every file that a user gives.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::{Error, ErrorKind, Result};

/// The detector reads a few megabytes a second, so it sees this much beyond the leading ASCII.
const SAMPLE_BYTES: usize = 8 << 10;
/// The detector takes its prior from a country's domain. This one's is Windows-1252.
const WESTERN: &[u8] = b"uk";

/// The text of a file, without its byte-order mark: UTF-8, marked UTF-16, or a legacy encoding such
/// as Windows-1252. No character is ever replaced. The error's message follows the file's name.
///
/// ```
/// use namebound_entity::decode_text;
///
/// assert_eq!(decode_text(b"Zo\xeb paid \xa35").unwrap(), "Zoë paid £5");
/// assert!(decode_text(b"\xef\xbb\xbfZo\xeb").is_err());
/// ```
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let sample = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..sample], sample == bytes.len());
    match detector.guess(Some(WESTERN), Utf8Detection::Allow).decode(bytes) {
        (text, _, false) => Ok(text),
        (_, encoding, true) => Err(Error::new(
            ErrorKind::Invalid,
            format!("starts as {} and has bytes that are not; save it as UTF-8", encoding.name()),
        )),
    }
}
