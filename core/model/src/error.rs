//! What can go wrong between bytes and an answer.

/// The result of loading or running a model.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure to load or run a model.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The bytes are no pack, or a pack that was cut or changed.
    #[error("the pack is damaged: {0}")]
    DamagedPack(String),
    /// The pack comes from a later release.
    #[error("the pack has format {found}, and this release reads up to format {supported}")]
    PackFormat {
        /// The pack's format version.
        found: u32,
        /// The latest that this release reads.
        supported: u32,
    },
    /// The base model's files are damaged, or of an architecture that is not supported.
    #[error("the base model cannot be used: {0}")]
    Checkpoint(String),
    /// A [`Bundle`](crate::Bundle) is damaged, of another release or for another pack.
    #[error("the bundle of weights cannot be used: {0}; make it again")]
    Bundle(String),
    /// The output that a [`Bundle`](crate::Bundle) was being written to failed.
    #[error("the bundle of weights cannot be written: {0}")]
    Write(String),
    /// The sizes in an [`Architecture`](crate::Architecture) do not make a network.
    #[error("the architecture cannot be built: {0}")]
    Architecture(String),
    /// The device failed to compute or return a tensor.
    #[error("the device failed: {0}")]
    Device(String),
    /// A catalog, its language or a draft is at fault.
    #[error(transparent)]
    Search(#[from] namebound_search::Error),
}

impl From<namebound_entity::Error> for Error {
    fn from(error: namebound_entity::Error) -> Self {
        Self::Search(error.into())
    }
}

impl From<Error> for namebound_search::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Search(error) => error,
            other => Self::Model(other.to_string()),
        }
    }
}
