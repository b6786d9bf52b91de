//! Writes the request's own text so that neither the shell nor a utility takes it for a pattern.

use crate::language::request::ParsedRequest;
use crate::language::tree::{Atom, Word};

/// The word for `text`, if that is a quotation whose characters all stand for themselves.
pub fn quoted(request: &ParsedRequest, text: &str) -> Option<Word> {
    let quotation = request.quotations.iter().find(|it| it.text == text && it.is_fixed())?;
    let is_home = text.starts_with("~/") || text == "~" && !quotation.is_one_file;
    Some(with_active(text, is_home, ""))
}

/// The word for any name of the request's.
pub fn name(request: &ParsedRequest, text: &str) -> Word {
    quoted(request, text).unwrap_or_else(|| with_active(text, text.starts_with("~/"), "*"))
}

fn with_active(text: &str, is_home: bool, wildcards: &str) -> Word {
    let atom = |(at, character)| match is_home && at < 2 || wildcards.contains(character) {
        true => Atom::Active(character),
        false => Atom::Text(character),
    };
    Word(text.chars().enumerate().map(atom).collect())
}

/// Escapes the `special` characters of each fixed quotation in a pattern.
pub fn escape(request: &ParsedRequest, pattern: &mut Word, special: &str) {
    for quotation in request.quotations.iter().filter(|it| it.is_fixed() && !it.text.is_empty()) {
        let length = quotation.text.chars().count();
        let is_copy =
            |run: &[Atom]| run.iter().map(Atom::character).eq(quotation.text.chars().map(Some));
        let Some(start) = pattern.0.windows(length).position(is_copy) else { continue };
        // Alone, a sign such as `*` in a longer pattern is more likely the model's own.
        let is_sign = !quotation.text.contains(char::is_alphanumeric) && pattern.0.len() > length;
        let is_script = start == 0 && special.contains('/');
        if !is_sign
            && !is_script
            && pattern.0[..start].last().and_then(Atom::character) != Some('\\')
        {
            let escape = |it| special.contains(it).then_some('\\').into_iter().chain([it]);
            let escaped: String = quotation.text.chars().flat_map(escape).collect();
            pattern.0.splice(start..start + length, Word::literal(&escaped).0);
        }
    }
}
