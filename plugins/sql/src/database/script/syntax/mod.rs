//! Cuts a script into statements and tokens, as its own system would.

pub(super) mod binary;
pub(super) mod cursor;
pub(super) mod flavor;
pub(super) mod split;
pub(super) mod token;
