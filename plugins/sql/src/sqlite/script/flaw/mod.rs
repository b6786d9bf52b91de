//! Finds where the loaded rows differ from the server's, and keeps queries from reading those.
//!
//! A table is flawed if a statement that changes it was left out, code would change it, the server
//! would refuse one of its rows, or its dump is cut short. A column is if a value cannot be
//! computed or held, and a view if it has no translation or is materialized and stale. So is all
//! that was computed from any of them.

mod adapt;
pub(super) mod code;
mod mark;
mod validate;
