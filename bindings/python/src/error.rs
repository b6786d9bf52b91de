//! Errors as Python gets them.

use std::cell::RefCell;

use namebound::entity::{self, ErrorKind};
use pyo3::prelude::*;

pyo3::import_exception!(namebound._types, Error);

thread_local! {
    /// What a Python source raised, while the SDK carries an error in its place.
    static RAISED: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

/// An error that the SDK can carry, and that [`exception`] turns back on this thread.
pub fn stand_in(raised: PyErr) -> entity::Error {
    let error = entity::Error::new(ErrorKind::Other, format!("the source raised {raised}"));
    RAISED.set(Some(raised));
    error
}

pub fn exception(error: impl Into<namebound::Error>) -> PyErr {
    use namebound::Error as Sdk;

    let error = error.into();
    let kind = match &error {
        Sdk::Plugin(error) => error.kind.name(),
        Sdk::Limit { .. } | Sdk::NoRoom(_) => "limit",
        Sdk::Download { .. } => "download",
        Sdk::Model(_) | Sdk::BaseModel { .. } | Sdk::Pack { .. } | Sdk::Device { .. } => "model",
        _ => "invalid",
    };
    RAISED.take().unwrap_or_else(|| failure(kind, error))
}

pub fn failure(kind: &'static str, message: impl ToString) -> PyErr {
    Error::new_err((message.to_string(), kind))
}

pub fn invalid(message: impl ToString) -> PyErr {
    failure("invalid", message)
}
