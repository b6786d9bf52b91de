//! Python's rule for a file's encoding: a byte-order mark, else the coding line, else UTF-8.

use encoding_rs::{Encoding, UTF_8};
use namebound_entity::ErrorKind;

use super::Problem;

/// Python's names for encodings that the web knows by others.
const LABELS: [(&str, &str); 8] = [
    ("cp874", "windows-874"),
    ("cp932", "shift_jis"),
    ("cp936", "gbk"),
    ("cp949", "euc-kr"),
    ("cp950", "big5"),
    ("iso-latin-1", "latin1"),
    ("mac-cyrillic", "x-mac-cyrillic"),
    ("mac-roman", "macintosh"),
];

/// The text, with `\n` for every line ending as in Python.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, Problem> {
    let invalid = |message| Problem::of_file(ErrorKind::Invalid, message);
    let (text, used, is_malformed) = declared_encoding(bytes)?.decode(bytes);
    if is_malformed {
        let name = used.name();
        return Err(invalid(format!(
            "not read: it is not valid {name}; name its encoding in a `# coding:` line"
        )));
    }
    Ok(if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into()
    })
}

/// The encoding of a file that has no byte-order mark.
pub(crate) fn declared_encoding(bytes: &[u8]) -> Result<&'static Encoding, Problem> {
    let Some(name) = coding(bytes) else { return Ok(UTF_8) };
    encoding(&name).ok_or_else(|| {
        let message = format!("not read: the encoding {name:?} is not supported; save it as UTF-8");
        Problem::of_file(ErrorKind::Invalid, message)
    })
}

/// Whether Python is sure to read `character` back, if it is written in the declared encoding of a
/// file that has no byte-order mark. Some of the web's encodings have more than Python's of the same
/// name: its Latin-1 and its ASCII are Windows-1252, and its GB2312 is GBK.
pub(crate) fn is_exact(bytes: &[u8], character: char) -> bool {
    let Some(name) = coding(bytes).map(|it| it.to_ascii_lowercase()) else { return true };
    let Some(encoding) = encoding(&name).filter(|&it| it != UTF_8) else { return true };
    let is_windows = name.starts_with("cp") || name.starts_with("windows");
    let is_shared = matches!(*encoding.encode(&character.to_string()).0, [0xa0..=0xff]);
    character.is_ascii() || is_windows || is_shared && !name.ends_with("ascii")
}

/// The name in a coding comment: on the first line, or on the second if the first has no code.
fn coding(bytes: &[u8]) -> Option<String> {
    let line_break = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
    let lines = bytes.split(|&byte| byte == line_break).take(2).map(<[u8]>::trim_ascii);
    let mut comments = lines.take_while(|line| line.first().is_none_or(|&byte| byte == b'#'));
    comments.find_map(|line| {
        let marker = line.windows(7).position(|word| word == b"coding:" || word == b"coding=")?;
        let name: String = (line[marker + 7..].trim_ascii_start().iter().take(40))
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte))
            .map(|&byte| char::from(byte))
            .collect();
        (!name.is_empty()).then_some(name)
    })
}

fn encoding(name: &str) -> Option<&'static Encoding> {
    let name = name.to_ascii_lowercase().replace('_', "-");
    let endings = ["-sig", "-unix", "-dos", "-mac"];
    let name = endings.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(&name);
    let label = LABELS.iter().find(|(python, _)| *python == name).map_or(name, |(_, web)| web);
    [label, &label.replace('-', "")]
        .iter()
        .find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()))
}
