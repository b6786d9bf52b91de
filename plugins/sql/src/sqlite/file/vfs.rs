//! The system's file system for SQLite, but with the temporary files of the guard.
//!
//! SQLite gives a connection one file system for all its files, so this one passes each to another.

use std::ffi::{CStr, c_int};
use std::sync::OnceLock;

use rusqlite::ffi;

use crate::sqlite::guard::MEMORY_VFS;

/// The name to open a connection with.
pub(super) fn with_locks() -> &'static CStr {
    static NAME: OnceLock<&CStr> = OnceLock::new();
    NAME.get_or_init(|| register(c"namebound", if cfg!(windows) { c"win32" } else { c"unix" }))
}

pub(super) fn without_locks() -> &'static CStr {
    static NAME: OnceLock<&CStr> = OnceLock::new();
    let disk = if cfg!(windows) { c"win32-none" } else { c"unix-none" };
    NAME.get_or_init(|| register(c"namebound-none", disk))
}

#[repr(C)]
struct Vfs {
    own: ffi::sqlite3_vfs,
    disk: *mut ffi::sqlite3_vfs,
    memory: *mut ffi::sqlite3_vfs,
}

/// It does not become the default, so no other connection sees it. If a part is missing, opening a
/// connection fails with "no such vfs".
fn register(name: &'static CStr, disk: &CStr) -> &'static CStr {
    // SAFETY: SQLite's own file systems are static, and that of the disk keeps all its state in the
    // fields that are copied. The copy is never freed.
    unsafe {
        let [disk, memory] = [disk, MEMORY_VFS].map(|name| ffi::sqlite3_vfs_find(name.as_ptr()));
        if !disk.is_null() && !memory.is_null() {
            let mut own = ffi::sqlite3_vfs { zName: name.as_ptr(), xOpen: Some(open), ..*disk };
            own.szOsFile = own.szOsFile.max((*memory).szOsFile);
            ffi::sqlite3_vfs_register(Box::into_raw(Box::new(Vfs { own, disk, memory })).cast(), 0);
        }
    }
    name
}

unsafe extern "C" fn open(
    vfs: *mut ffi::sqlite3_vfs,
    name: ffi::sqlite3_filename,
    file: *mut ffi::sqlite3_file,
    flags: c_int,
    granted: *mut c_int,
) -> c_int {
    // SAFETY: `vfs` is one that `register` made, so `file` has room for either kind of file.
    unsafe {
        let vfs = vfs.cast::<Vfs>();
        // Only temporary files have no name.
        let holder = if name.is_null() { (*vfs).memory } else { (*vfs).disk };
        (*holder)
            .xOpen
            .map_or(ffi::SQLITE_CANTOPEN, |open| open(holder, name, file, flags, granted))
    }
}
