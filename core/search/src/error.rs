//! What can go wrong between a request and its candidates.

/// The result of indexing or searching.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a request has no candidates.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A retriever or a generator failed, for the reason given.
    #[error("{0}")]
    Model(String),
    /// A score was not a number.
    #[error(
        "the model computed a value that is not a number; the pack or the base model is faulty"
    )]
    NotFinite,
    /// The catalog has no entities to write about.
    #[error("the source has no entities")]
    EmptyCatalog,
    /// The index was made by a model with another kind of retriever.
    #[error("the catalog was indexed by another model; index it again with this one")]
    ForeignIndex,
    /// The search found nothing that the language accepts.
    #[error(
        "no valid code was found ({0}); reword the request, and spell out any value that it needs"
    )]
    NoCandidate(String),
    /// A search with limited [patience](crate::GenerationConfig::patience) ran out of it.
    #[error("no valid code was found ({cause})")]
    GaveUp {
        /// What was wrong with the likeliest draft.
        cause: String,
        /// That draft's text, which may have names that do not exist.
        draft: String,
    },
    /// The language accepted none of a [writer](crate::Writer)'s replies.
    #[error(
        "no valid code was found in {replies} replies ({cause}); reword the request, \
         and check that the source has what it needs"
    )]
    Rejected {
        /// How many it wrote.
        replies: usize,
        /// What was wrong with the last, with `…` for any name that does not exist.
        cause: String,
    },
    /// A writer's server gave no reply.
    #[error("cannot use the server at {address}: {reason}")]
    Server {
        /// Its address, which holds no credentials.
        address: String,
        /// What went wrong, and the fix.
        reason: String,
    },
    /// The caller asked the search to stop.
    #[error("the request was cancelled")]
    Cancelled,
    /// The catalog or the language is at fault, or the language refused the request.
    #[error(transparent)]
    Language(#[from] namebound_entity::Error),
}
