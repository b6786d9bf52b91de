//! A plugin's object as the host holds it: all of the host's pointer handling.

use std::ffi::c_void;
use std::fmt::Display;
use std::sync::Arc;

use super::message::{Incoming, Outgoing};
use super::{Bytes, Entry, Method, Reply, Table, VERSION, guest};
use crate::{EntitySource, Error, ErrorKind, Plugin, Result};

/// A table whose functions keep the interface's promises, and its name for messages.
#[derive(Clone)]
struct Library {
    table: Table,
    origin: Arc<str>,
}

pub(super) struct Object {
    library: Library,
    pointer: *mut c_void,
    /// Released after this one.
    parent: Option<Arc<Object>>,
}

// SAFETY: the interface requires that objects work from any thread.
unsafe impl Send for Object {}
// SAFETY: the interface requires that methods may run on one object from several threads.
unsafe impl Sync for Object {}

impl Object {
    /// Makes the plugin object of the library that `entry` belongs to.
    ///
    /// # Safety
    /// As for [`connect`](super::connect).
    pub unsafe fn create<T: Incoming>(entry: Entry, origin: &str) -> Result<(Self, T)> {
        // SAFETY: the caller's promise.
        let table = unsafe { read_table(entry(), origin) }?;
        let (Some(create), Some(_), Some(_)) = (table.create, table.free, table.release) else {
            return Err(fault(origin, "lacks `create`, `free` or `release`"));
        };
        // SAFETY: `create` is the table's own, and takes nothing.
        unsafe { Library { table, origin: origin.into() }.receive(create()) }
    }

    /// Serves a plugin of this process as if it were a library's.
    pub fn of_plugin<T: Incoming>(plugin: Box<dyn Plugin>) -> Result<(Self, T)> {
        let library = Library { table: guest::table(None), origin: plugin.name().into() };
        // SAFETY: the reply and the table are both the guest module's.
        unsafe { library.receive(guest::create(|| plugin)) }
    }

    /// Serves a source of this process as if it were a library's.
    pub fn of_source<T: Incoming>(source: Box<dyn EntitySource>) -> Result<(Self, T)> {
        let library = Library { table: guest::table(None), origin: "of this program".into() };
        // SAFETY: the reply and the table are both the guest module's.
        unsafe { library.receive(guest::adopt(source, true)) }
    }

    pub fn table(&self) -> &Table {
        &self.library.table
    }

    /// Calls a method that gives only a message.
    pub fn ask<T: Incoming>(
        &self,
        method: fn(&Table) -> Option<Method>,
        input: &impl Outgoing,
    ) -> Result<T> {
        Ok(self.call(method, input)?.1)
    }

    /// Calls a method that makes an object.
    pub fn make<T: Incoming>(
        self: &Arc<Self>,
        method: fn(&Table) -> Option<Method>,
        input: &impl Outgoing,
    ) -> Result<(Self, T)> {
        let (mut object, message) = self.call(method, input)?;
        object.parent = Some(Arc::clone(self));
        Ok((object, message))
    }

    /// An error that blames the plugin, by name.
    pub fn fault(&self, what: impl Display) -> Error {
        fault(&self.library.origin, what)
    }

    fn call<T: Incoming>(
        &self,
        method: fn(&Table) -> Option<Method>,
        input: &impl Outgoing,
    ) -> Result<(Self, T)> {
        let method = method(self.table()).ok_or_else(|| self.fault("lacks a method"))?;
        let bytes = input.write();
        let input = Bytes { data: bytes.as_ptr(), length: bytes.len() };
        // SAFETY: method and object are this library's, and `bytes` outlives the call.
        unsafe { self.library.receive(method(self.pointer, input)) }
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        if let Some(release) = self.table().release.filter(|_| !self.pointer.is_null()) {
            // SAFETY: the pointer came from this library, and nothing else holds it.
            unsafe { release(self.pointer) }
        }
    }
}

impl Library {
    /// Reads a reply, frees its message and takes charge of its object.
    ///
    /// # Safety
    /// `reply` came from this library.
    unsafe fn receive<T: Incoming>(&self, reply: Reply) -> Result<(Object, T)> {
        let object = Object { library: self.clone(), pointer: reply.object, parent: None };
        // SAFETY: the message is readable until it is freed, and `parse` borrows nothing from it.
        let message = self.parse(reply.status, unsafe { reply.message.as_slice() });
        if let Some(free) = self.table.free.filter(|_| !reply.message.data.is_null()) {
            // SAFETY: the message is this library's, and is freed only here.
            unsafe { free(reply.message) }
        }
        Ok((object, message?))
    }

    fn parse<T: Incoming>(&self, status: u32, bytes: &[u8]) -> Result<T> {
        let blame = |what: String| fault(&self.origin, what);
        let malformed = |error| blame(format!("sent a malformed message ({error})"));
        let error = || Error::read(bytes).map_err(malformed);
        match status {
            Reply::OK => T::read(bytes).map_err(malformed),
            Reply::ERROR => Err(error()?),
            Reply::FAULT => Err(blame(error()?.message)),
            _ => Err(blame(format!("sent the unknown status {status}"))),
        }
    }
}

/// # Safety
/// `table` is null, or points to a version and a size, and to as many bytes as that size says.
unsafe fn read_table(table: *const Table, origin: &str) -> Result<Table> {
    if table.is_null() {
        return Err(fault(origin, "gave no function table"));
    }
    // SAFETY: every version of the table starts with these two numbers.
    let [version, size] = unsafe { table.cast::<[u32; 2]>().read_unaligned() };
    if version != VERSION {
        let message = format!(
            "the plugin {origin} uses plugin ABI {version} and this program uses ABI {VERSION}; \
             rebuild it for this release, or remove it"
        );
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    let needed = size_of::<Table>();
    if (size as usize) < needed {
        return Err(fault(origin, format!("has a table of {size} bytes, not {needed}")));
    }
    // SAFETY: the table is at least this long, and any bits are a valid `Table`.
    Ok(unsafe { table.read_unaligned() })
}

fn fault(origin: &str, what: impl Display) -> Error {
    Error::new(
        ErrorKind::Other,
        format!("the plugin {origin} {what}; update it, or tell its author"),
    )
}
