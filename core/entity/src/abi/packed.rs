//! A catalog in postcard's encoding, which is several times quicker than JSON to write and read.
//!
//! The encoding does not name its fields, so it is used only if both sides have the same
//! [`PACKING`]. It starts with a zero byte, as JSON never does.

use crate::Catalog;

/// The version of the encoding. Raise it when a catalog, an entity or a link changes its fields.
pub(super) const PACKING: u32 = 1;

const MARK: u8 = 0;

pub(super) fn pack(catalog: &Catalog) -> Vec<u8> {
    let message = (MARK, catalog);
    let write = || {
        // Counting first is quicker than growing a buffer of many megabytes.
        let size =
            postcard::serialize_with_flavor(&message, postcard::ser_flavors::Size::default())?;
        let mut bytes = vec![0; size];
        postcard::to_slice(&message, &mut bytes)?;
        postcard::Result::Ok(bytes)
    };
    write().expect("a catalog is plain data")
}

/// `None` for a message that is not packed.
pub(super) fn unpack(message: &[u8]) -> Option<postcard::Result<Catalog>> {
    Some(postcard::from_bytes(message.strip_prefix(&[MARK])?))
}
