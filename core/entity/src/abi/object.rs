//! A plugin's object as the host holds it.

use std::fmt::Display;
use std::ptr;
use std::sync::Arc;

use super::call::{Arguments, Handle, Response, collect};
use super::raw::{failure_kind, read_sized};
use super::{Entry, FAIL_FAULT, Method, Table, VERSION, guest};
use crate::{EntitySource, Error, ErrorKind, Plugin, Result};

/// A table whose functions keep the interface's promises, and its name for messages.
struct Library {
    table: Table,
    origin: String,
}

pub(super) struct Object {
    handle: Handle,
    library: Arc<Library>,
    /// Released after this one, since it comes after `handle`.
    _parent: Option<Arc<Object>>,
}

impl Object {
    /// Makes the plugin object of the library that `entry` belongs to.
    ///
    /// # Safety
    /// As for [`connect`](super::connect).
    pub unsafe fn create(entry: Entry, origin: &str) -> Result<(Self, Response)> {
        // SAFETY: the caller's promise.
        let table = unsafe { read_table(entry(), origin) }?;
        let create = table.create.ok_or_else(|| fault(origin, "lacks the method `create`"))?;
        // SAFETY: `create` is the table's own, and takes no object.
        let reply = unsafe {
            collect(|reply| Arguments::default().lend(|it| create(ptr::null_mut(), it, reply)))
        };
        Self::first(table, origin, reply)
    }

    /// Serves a plugin of this process as if it were a library's.
    pub fn of_plugin(plugin: Box<dyn Plugin>) -> Result<(Self, Response)> {
        let origin = plugin.name().to_owned();
        // SAFETY: the guest module keeps the interface's rules.
        let reply = unsafe { collect(|reply| guest::create(reply, || plugin)) };
        Self::first(guest::table(None), &origin, reply)
    }

    /// Serves a source of this process as if it were a library's.
    pub fn of_source(source: Box<dyn EntitySource>) -> Result<(Self, Response)> {
        // SAFETY: the guest module keeps the interface's rules.
        let reply = unsafe { collect(|reply| guest::adopt(reply, source)) };
        Self::first(guest::table(None), "of this program", reply)
    }

    pub fn table(&self) -> &Table {
        &self.library.table
    }

    /// Calls a method of this object's [`table`](Self::table) that makes no object.
    pub fn ask(&self, name: &str, method: Method, arguments: Arguments) -> Result<Response> {
        self.accept(self.call(name, method, arguments)?.1)
    }

    /// Calls a method of this object's [`table`](Self::table) that makes another.
    pub fn make(
        self: &Arc<Self>,
        name: &str,
        method: Method,
        arguments: Arguments,
    ) -> Result<(Self, Response)> {
        let (handle, response) = self.call(name, method, arguments)?;
        let library = Arc::clone(&self.library);
        let _parent = Some(Arc::clone(self));
        let made = Self { handle, library, _parent };
        Ok((made, self.accept(response)?))
    }

    /// Reads an answer's text, and blames the plugin if that fails.
    pub fn read<T>(
        &self,
        response: &Response,
        read: impl FnOnce(&[u8]) -> std::result::Result<T, String>,
    ) -> Result<T> {
        read(&response.text)
            .map_err(|error| self.fault(format!("sent a malformed answer ({error})")))
    }

    /// An error that blames the plugin, by name.
    pub fn fault(&self, what: impl Display) -> Error {
        fault(&self.library.origin, what)
    }

    fn first(table: Table, origin: &str, reply: (Handle, Response)) -> Result<(Self, Response)> {
        let library = Arc::new(Library { table, origin: origin.into() });
        let object = Self { handle: reply.0, library, _parent: None };
        // No source was named yet, so without the origin the user could not tell who is speaking.
        let response = match &reply.1.failure {
            Some((kind, text)) if *kind != FAIL_FAULT => {
                let message = format!("the plugin {origin} cannot start: {text}");
                return Err(Error::new(failure_kind(*kind), message));
            }
            _ => object.accept(reply.1)?,
        };
        Ok((object, response))
    }

    fn call(&self, name: &str, method: Method, arguments: Arguments) -> Result<(Handle, Response)> {
        let method = method.ok_or_else(|| {
            let message = format!("the plugin {} has no method `{name}`", self.library.origin);
            Error::new(ErrorKind::Unsupported, message)
        })?;
        // SAFETY: method and object are this library's, and the input outlives the call.
        Ok(unsafe { collect(|reply| arguments.lend(|it| method(self.handle.pointer, it, reply))) })
    }

    fn accept(&self, response: Response) -> Result<Response> {
        match response.failure {
            None => Ok(response),
            Some((FAIL_FAULT, text)) => Err(self.fault(text)),
            Some((kind, text)) => Err(Error::new(failure_kind(kind), text)),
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
        let fix = if version > VERSION { "upgrade Namebound" } else { "rebuild it" };
        let message = format!(
            "the plugin {origin} uses plugin ABI {version} and this program uses ABI {VERSION}; \
             {fix}, or remove the plugin"
        );
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    // SAFETY: the caller's promise, and every method may be null.
    let known = unsafe { read_sized(table, size as usize) };
    known
        .filter(|_| size as usize > size_of::<[u32; 2]>())
        .ok_or_else(|| fault(origin, format!("says that its table has {size} bytes, as none does")))
}

fn fault(origin: &str, what: impl Display) -> Error {
    Error::new(
        ErrorKind::Fault,
        format!("the plugin {origin} {what}; update it, or tell its author"),
    )
}
