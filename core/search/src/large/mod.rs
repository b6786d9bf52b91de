//! Answering from shortlists of a catalog that is too large to weigh whole.

mod attempts;
mod excerpt;

pub(crate) use self::attempts::{Attempts, Next};
pub(crate) use self::excerpt::{Excerpt, excerpt};
use crate::{EmbeddingCache, Shortlister};

/// What stands in for the retriever's index of such a catalog.
pub(crate) struct LargeIndex {
    pub shortlister: Shortlister,
    /// For indexing each shortlist.
    pub cache: EmbeddingCache,
}
