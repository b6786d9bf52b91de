//! Decoder-only generators, which spell their code and may take a whole name in one step.
//!
//! A language says which entities may stand at each place. Each such list is cut down to a menu,
//! and the retriever makes rows for a menu only when the draft first reaches it. So a request
//! pays for the flags of the utilities that it uses, and not for the whole manual.

mod batch;
mod bonus;
mod draft;
mod listing;
mod loss;
mod menu;
mod network;
mod question;
mod retriever;
mod search;
mod shelf;
mod terms;

pub use loss::Lesson;
pub use network::{TextBase, TextNetwork};
pub use shelf::Shelf;
