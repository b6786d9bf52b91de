//! The patterns of `LIKE`.

/// One step of a pattern.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Piece {
    Letter(char),
    AnyLetter,
    AnyText,
}

pub(crate) fn pieces(pattern: &str, escape: Option<char>) -> Vec<Piece> {
    let mut letters = pattern.chars();
    Vec::from_iter(std::iter::from_fn(|| {
        Some(match letters.next()? {
            letter if Some(letter) == escape => Piece::Letter(letters.next().unwrap_or(letter)),
            '%' => Piece::AnyText,
            '_' => Piece::AnyLetter,
            letter => Piece::Letter(letter),
        })
    }))
}
