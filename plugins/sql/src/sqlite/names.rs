//! Finds the queries that read a name which is not UTF-8, as `SELECT *` can.
//!
//! SQLite stores any bytes as a name, and `rusqlite` panics when it is handed such a one.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr;

use namebound_entity::{Error, ErrorKind, decode_text};
use rusqlite::{Connection, Result, ffi};

/// Why `sql` cannot run, if it is for such a name.
pub(super) fn refusal(connection: &Connection, sql: &str) -> Result<Option<Error>> {
    let mut schema = connection.prepare("SELECT sql FROM sqlite_schema WHERE sql NOT NULL")?;
    let is_utf8 = |row: &rusqlite::Row| Ok(str::from_utf8(row.get_ref(0)?.as_bytes()?).is_ok());
    if schema.query_map([], is_utf8)?.all(|is_utf8| is_utf8.unwrap_or(true)) {
        return Ok(None);
    }
    let mut found: Option<Vec<u8>> = None;
    // SAFETY: the handle is open, and the authorizer is removed while `found` still lives.
    unsafe {
        ffi::sqlite3_set_authorizer(connection.handle(), Some(find), (&raw mut found).cast());
        drop(connection.prepare(sql));
        ffi::sqlite3_set_authorizer(connection.handle(), None, ptr::null_mut());
    }
    Ok(found.map(|name| {
        let name = decode_text(&name).unwrap_or_else(|_| name.escape_ascii().to_string().into());
        let message = format!(
            "the query reads {name:?}, whose name is not stored as UTF-8; \
             rename it, or ask for other columns"
        );
        Error::new(ErrorKind::Refused, message)
    }))
}

unsafe extern "C" fn find(
    found: *mut c_void,
    action: c_int,
    table: *const c_char,
    column: *const c_char,
    _database: *const c_char,
    view: *const c_char,
) -> c_int {
    for name in [table, column, view].into_iter().filter(|name| !name.is_null()) {
        // SAFETY: SQLite passes C strings that last for this call.
        let name = unsafe { CStr::from_ptr(name) };
        if name.to_str().is_err() {
            // SAFETY: this is the pointer from `refusal`, which does not use it meanwhile.
            unsafe { *found.cast::<Option<Vec<u8>>>() = Some(name.to_bytes().into()) };
            return ffi::SQLITE_DENY;
        }
    }
    // A pragma can take effect as it is prepared.
    if action == ffi::SQLITE_PRAGMA { ffi::SQLITE_IGNORE } else { ffi::SQLITE_OK }
}
