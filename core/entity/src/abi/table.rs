//! The C structs. They only ever grow at the end.

use std::ffi::c_void;

/// The version of the interface. Versions below 1 may change from one release to the next.
pub const VERSION: u32 = 0;

/// The name under which a library exports its [`Entry`].
pub const ENTRY_SYMBOL: &str = "namebound_plugin";

/// A plugin's one exported function. The table that it returns lives for ever.
pub type Entry = unsafe extern "C" fn() -> *const Table;

/// An operation on an object, with a JSON message that is lent for the call.
pub type Method = unsafe extern "C" fn(object: *const c_void, input: Bytes) -> Reply;

/// A run of bytes, not terminated.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Bytes {
    /// The first byte, or null for none.
    pub data: *const u8,
    /// The number of bytes.
    pub length: usize,
}

impl Bytes {
    /// # Safety
    /// `data` is null, or points to `length` bytes that stay unchanged for `'a`.
    pub(super) unsafe fn as_slice<'a>(self) -> &'a [u8] {
        if self.data.is_null() {
            return &[];
        }
        // SAFETY: the caller's promise.
        unsafe { std::slice::from_raw_parts(self.data, self.length) }
    }
}

/// The outcome of an operation.
#[repr(C)]
#[derive(Debug)]
pub struct Reply {
    /// [`OK`](Self::OK), [`ERROR`](Self::ERROR) or [`FAULT`](Self::FAULT).
    pub status: u32,
    /// JSON, which the plugin owns until the host passes it to [`Table::free`].
    pub message: Bytes,
    /// The object that the operation made, or null.
    pub object: *mut c_void,
}

impl Reply {
    /// The message is the operation's result.
    pub const OK: u32 = 0;
    /// The message is an [`Error`](crate::Error) about the input, worded for the user.
    pub const ERROR: u32 = 1;
    /// The message is an [`Error`](crate::Error) about the plugin itself, such as a panic.
    pub const FAULT: u32 = 2;
}

/// A plugin's functions. Messages are this crate's types as `serde` writes them.
///
/// A plugin with no language leaves `bind` and the methods after it null.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Table {
    /// [`VERSION`]. The host reads this and `size` before anything else.
    pub version: u32,
    /// The size of this struct in the plugin, in bytes.
    pub size: u32,
    /// Frees a reply's message, unless that is null.
    pub free: Option<unsafe extern "C" fn(message: Bytes)>,
    /// Destroys a reply's object.
    pub release: Option<unsafe extern "C" fn(object: *mut c_void)>,
    /// Makes the plugin object, and gives `{"name", "language": null or {"name", "keywords"}}`.
    pub create: Option<unsafe extern "C" fn() -> Reply>,
    /// On the plugin: `{"location", "options"}` makes a source, and gives its catalog.
    pub open: Option<Method>,
    /// On a source: a request gives a list of value matches. Null means that there are never any.
    pub lookup: Option<Method>,
    /// On the plugin: a catalog makes a grammar, and gives `{"text": true}` if the methods after
    /// `check` work on it, or else `null`.
    pub bind: Option<Method>,
    /// On a grammar: `{"request", "code"}` gives a list of tokens.
    pub encode: Option<Method>,
    /// On a grammar: `{"request", "tokens"}` gives a mask.
    pub allowed: Option<Method>,
    /// On a grammar: `{"request", "tokens"}` gives rendered code.
    pub render: Option<Method>,
    /// On a grammar: code, as a string, gives `null`.
    pub check: Option<Method>,
    /// On a grammar: a request gives a list of hints. Null means that there are never any.
    pub hints: Option<Method>,
    /// On a grammar: `{"request", "listed", "reader"}` gives a string.
    pub prompt: Option<Method>,
    /// On a grammar: `{"request", "code"}` gives `{"draft", "mentions"}`.
    pub mark: Option<Method>,
    /// On a grammar: `{"request", "draft"}` gives a list of entities.
    pub names: Option<Method>,
    /// On a grammar: `{"request", "draft"}` gives `"open"`, `"dead"` or `{"ends": bytes}`.
    pub fit: Option<Method>,
    /// On a grammar: `{"request", "draft"}` gives rendered code.
    pub finish: Option<Method>,
}
