//! From a request's text to what a model reads, within the limits.

use namebound_entity::{Catalog, EntitySource, Request};
use namebound_search::Form;

use crate::error::TEXT_CHARACTERS;
use crate::{Error, Limits, Result};

/// Checks the limits, and only then looks up the stored values that the text mentions.
pub(crate) fn read(
    source: &dyn EntitySource,
    text: &str,
    place: Option<&str>,
    limits: &Limits,
    form: Form,
) -> Result<Request> {
    if form == Form::Text {
        within("request", text.chars().count(), TEXT_CHARACTERS, limits.text_request_characters)?;
    } else {
        within("request", text.chars().count(), "characters", limits.request_characters)?;
    }
    let request = Request::new(text);
    if request.is_empty() {
        return Err(Error::EmptyRequest);
    }
    if form == Form::Tokens {
        within("request", request.len(), "words", limits.request_words)?;
    }
    check_size(source.catalog(), limits, form)?;
    let values = source.lookup(&request)?;
    Ok(request.with_values(values).with_place(place.map(str::to_owned)))
}

/// A model that writes text takes any source that could be opened.
pub(crate) fn check_size(catalog: &Catalog, limits: &Limits, form: Form) -> Result<()> {
    match catalog.entities.len() {
        0 => Err(Error::EmptySource),
        _ if form == Form::Text => Ok(()),
        count => within("source", count, "entities", limits.entities),
    }
}

fn within(subject: &'static str, found: usize, unit: &'static str, limit: usize) -> Result<()> {
    if found > limit { Err(Error::Limit { subject, unit, found, limit }) } else { Ok(()) }
}
