//! Makes text of a mysqldump, which writes binary values byte for byte.

use crate::lexer::{self, Flavor, Kind};

/// The script with each literal of raw bytes in hexadecimal.
///
/// Those are the ones marked `_binary` and, where it says that it is UTF-8, all that are not.
pub(crate) fn with_hex_literals(script: Vec<u8>) -> Vec<u8> {
    let is_utf16 = script.starts_with(b"\xff\xfe") || script.starts_with(b"\xfe\xff");
    if is_utf16 || str::from_utf8(&script).is_ok() {
        return script;
    }
    let is_utf8 = regex::bytes::regex!(r"(?i-u)set names '?(utf8|binary)").is_match(&script);
    let mut output = Vec::with_capacity(script.len());
    let mut rest = &script[..];
    while !rest.is_empty() {
        let Some((kind, length)) = lexer::delimited(rest, Flavor::MySql) else {
            output.extend(rest.split_off_first());
            continue;
        };
        let token;
        (token, rest) = rest.split_at(length);
        let mark = [&b"_binary "[..], b"_binary"].into_iter().find(|mark| output.ends_with(mark));
        match (kind, token) {
            (Kind::EscapedText, [b'\'', inner @ .., _])
                if (is_utf8 || mark.is_some()) && str::from_utf8(inner).is_err() =>
            {
                output.truncate(output.len() - mark.map_or(0, <[u8]>::len));
                output.extend(b"0x");
                output.extend(hex::encode(lexer::unescape(inner, Some(b'\''), false)).bytes());
            }
            _ => output.extend(token),
        }
    }
    output
}
