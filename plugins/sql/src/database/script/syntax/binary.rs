//! Makes text of a mysqldump, which writes binary values byte for byte.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

use super::token;

/// The script with each literal of raw bytes in hexadecimal.
///
/// Those are the ones marked `_binary` and, where it says that it is UTF-8, all that are not.
pub(in crate::database) fn with_hex_literals(script: Vec<u8>) -> Vec<u8> {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let passed_over = r"--[^\n]*|\#[^\n]*|/\*[^!].*?\*/|`[^`]*`";
        let literal = r"(?<mark>_binary ?)?'(?<inner>(?:[^'\\]|\\.|'')*)'";
        [r"(?i-u)set names '?(utf8|binary)".into(), format!("(?s-u){passed_over}|{literal}")]
            .map(|pattern: String| Regex::new(&pattern).expect("the pattern is a valid constant"))
    });
    let is_utf16 = script.starts_with(b"\xff\xfe") || script.starts_with(b"\xfe\xff");
    if is_utf16 || str::from_utf8(&script).is_ok() {
        return script;
    }
    let [declaration, piece] = &*PATTERNS;
    let is_utf8 = declaration.is_match(&script);
    let rewritten = piece.replace_all(&script, |found: &Captures| match found.name("inner") {
        Some(inner)
            if (is_utf8 || found.name("mark").is_some())
                && str::from_utf8(inner.as_bytes()).is_err() =>
        {
            let bytes = token::unescape(inner.as_bytes(), Some(b'\''), false);
            format!("0x{}", hex::encode(bytes)).into_bytes()
        }
        _ => found[0].to_vec(),
    });
    rewritten.into_owned()
}
