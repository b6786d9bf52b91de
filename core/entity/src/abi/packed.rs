//! A catalog in postcard's encoding, which is several times quicker than JSON to write and read.
//!
//! The encoding does not name its fields, so it is used only if both sides have the same
//! [`PACKING`]. It starts with a zero byte, as JSON never does.

use super::message;
use crate::Catalog;

/// The version of the encoding. Raise it when a catalog, an entity or a link changes its fields.
pub(super) const PACKING: Option<u32> = if cfg!(feature = "packed") { Some(1) } else { None };

pub(super) fn write(catalog: &Catalog, is_packed: bool) -> Vec<u8> {
    match is_packed {
        #[cfg(feature = "packed")]
        true => pack(catalog).expect("a catalog is plain data"),
        _ => message::write(catalog),
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Catalog, String> {
    match bytes {
        #[cfg(feature = "packed")]
        [0, rest @ ..] => postcard::from_bytes(rest).map_err(|error| error.to_string()),
        _ => message::read(bytes),
    }
}

#[cfg(feature = "packed")]
fn pack(catalog: &Catalog) -> postcard::Result<Vec<u8>> {
    let message = (0_u8, catalog);
    // Counting first is quicker than growing a buffer of many megabytes.
    let size = postcard::serialize_with_flavor(&message, postcard::ser_flavors::Size::default())?;
    // The host ends what it lends with one more byte.
    let mut bytes = vec![0; size + 1];
    postcard::to_slice(&message, &mut bytes)?;
    bytes.truncate(size);
    Ok(bytes)
}
