//! Derives a select's FROM clause, as `docs/reference/sql-queries.md` describes.
//!
//! `shortest` joins the tables that a select uses, and `paths` weighs other ways to join them by
//! the request's `mentions`. The result is a `clause`. Where its joins would repeat the rows that
//! an aggregate takes, which is their `grain`, `fanout` rewrites the select with `semi`-joins or
//! a `split` into one select for each grain. A `lookup` has the grain of the rows that refer to it,
//! and a `list` has each of its rows once too.

mod clause;
mod fanout;
mod grain;
mod list;
mod lookup;
mod mentions;
mod paths;
mod semi;
mod shortest;
mod split;

pub use self::clause::{Field, FromClause, Routes, Source, routes_in};
pub use self::fanout::{spelled_out, without_fanout};
pub use self::grain::{minds_repeats, with_own_counts};
pub use self::list::List;
pub use self::lookup::{Lookup, lookups};
pub use self::mentions::Mentions;
pub use self::paths::{Path, paths};
pub use self::shortest::{Join, plan};
