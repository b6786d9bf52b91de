//! Errors as JavaScript gets them.

use js_sys::Reflect;
use namebound::{Error, entity, model, search};
use wasm_bindgen::JsValue;

pub type Result<T> = std::result::Result<T, Failure>;

pub struct Failure {
    kind: &'static str,
    message: String,
}

impl Failure {
    pub fn new(kind: &'static str, message: impl ToString) -> Self {
        Self { kind, message: message.to_string() }
    }
}

impl From<entity::Error> for Failure {
    fn from(error: entity::Error) -> Self {
        Self::new(error.kind.name(), error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Plugin(error) => error.into(),
            // Its own text names a setting, which a page does not have.
            Error::Limit { subject, unit, found, limit, .. } => Self::new(
                "limit",
                format!("the {subject} has {found} {unit}, past the limit of {limit}; shorten it"),
            ),
            Error::Model(search::Error::Cancelled) => Self::new("other", error),
            Error::Model(_) => Self::new("model", error),
            _ => Self::new("invalid", error),
        }
    }
}

impl From<model::Error> for Failure {
    fn from(error: model::Error) -> Self {
        Error::from(error).into()
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self::new("invalid", format!("an entity, an option or a turn has the wrong form: {error}"))
    }
}

impl From<Failure> for JsValue {
    fn from(Failure { kind, message }: Failure) -> Self {
        let error = js_sys::Error::new(&message);
        _ = Reflect::set(&error, &"kind".into(), &kind.into());
        error.into()
    }
}
