//! Finds where the loaded rows differ from the server's, and keeps queries from reading those.

mod adapt;
pub(super) mod code;
mod mark;
mod validate;
