//! The English that Namebound knows: words, stems, stop words, numbers and BM25.
//!
//! ```
//! use namebound_english::{is_stop_word, stem, words};
//!
//! let content = words("List the shippedOrders").filter(|word| !is_stop_word(&word.text));
//! let stems: Vec<String> = content.map(|word| stem(&word.text)).collect();
//! assert_eq!(stems, ["shipp", "order"]);
//! ```
//!
//! # What must not change
//!
//! Packs are trained on the exact results of [`words`], [`stem`], [`is_stop_word`],
//! [`abbreviates`], [`misspells`] and [`bm25`]. Even a correction to one of them changes what a
//! trained network is shown, so it needs a new pack format. Tests pin their results.

mod bm25;
mod numbers;
mod spelling;
mod stem;
mod stop_words;
mod words;

pub use bm25::{Bm25, Document, bm25};
pub use numbers::{cardinal, number, ordinal, power_of_ten};
pub use spelling::{abbreviates, is_subsequence, misspells, name_similarity};
pub use stem::{loose_stem, stem};
pub use stop_words::{is_function_word, is_stop_word};
pub use words::{Word, is_in, letters, words};
