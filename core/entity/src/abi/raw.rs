//! Between the C structs' numbers and pointers, and this crate's types.

use std::mem::MaybeUninit;

use super::table::*;
use crate::{ErrorKind, Token};

const FAILURES: [(ErrorKind, u32); 6] = [
    (ErrorKind::NotFound, FAIL_NOT_FOUND),
    (ErrorKind::Locked, FAIL_LOCKED),
    (ErrorKind::Invalid, FAIL_INVALID),
    (ErrorKind::Unsupported, FAIL_UNSUPPORTED),
    (ErrorKind::Limit, FAIL_LIMIT),
    (ErrorKind::Refused, FAIL_REFUSED),
];

pub(super) fn failure_number(kind: ErrorKind) -> u32 {
    FAILURES.iter().find(|(known, _)| *known == kind).map_or(FAIL_OTHER, |&(_, number)| number)
}

/// A number from a later release is [`ErrorKind::Other`].
pub(super) fn failure_kind(number: u32) -> ErrorKind {
    FAILURES.iter().find(|(_, known)| *known == number).map_or(ErrorKind::Other, |&(kind, _)| kind)
}

impl RawToken {
    pub(super) fn new(token: Token) -> Self {
        let (kind, index) = match token {
            Token::End => (TOKEN_END, 0),
            Token::Keyword(index) => (TOKEN_KEYWORD, index),
            Token::Entity(index) => (TOKEN_ENTITY, index),
            Token::Word(index) => (TOKEN_WORD, index),
        };
        // An index that does not fit must stay out of range, and not wrap into it.
        Self { kind, index: index.try_into().unwrap_or(u32::MAX) }
    }

    pub(super) fn read(self) -> Result<Token, String> {
        let index = self.index as usize;
        match self.kind {
            TOKEN_END => Ok(Token::End),
            TOKEN_KEYWORD => Ok(Token::Keyword(index)),
            TOKEN_ENTITY => Ok(Token::Entity(index)),
            TOKEN_WORD => Ok(Token::Word(index)),
            kind => Err(format!("a token of the unknown kind {kind}")),
        }
    }
}

/// # Safety
/// `first` is null, or points to `count` values that stay unchanged for `'a`.
pub(super) unsafe fn slice<'a, T>(first: *const T, count: usize) -> &'a [T] {
    if first.is_null() {
        return &[];
    }
    // SAFETY: the caller's promise.
    unsafe { std::slice::from_raw_parts(first, count) }
}

/// Copies a struct that the other side says has `size` bytes, or `None` if no struct has so many.
///
/// An earlier release's struct is shorter, and the fields that it lacks are zero. A later one's is
/// longer, and the fields that it adds are not read.
///
/// # Safety
/// `theirs` points to `size` bytes. `T` is made of pointer-sized words, each of which may be zero.
pub(super) unsafe fn read_sized<T>(theirs: *const T, size: usize) -> Option<T> {
    if size == 0 || !size.is_multiple_of(size_of::<usize>()) {
        return None;
    }
    let mut ours = MaybeUninit::<T>::zeroed();
    // SAFETY: both sides have the bytes that are copied, and they end where a word does.
    unsafe {
        ours.as_mut_ptr().cast::<u8>().copy_from(theirs.cast(), size.min(size_of::<T>()));
        Some(ours.assume_init())
    }
}
