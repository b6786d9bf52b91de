//! The plugin's half: the traits, served through a [`Table`]. Public only for the export macro.

use std::any::Any;
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;
use std::sync::Arc;

use super::message::{
    About, Bound, Draft, Incoming, Listing, Open, Outgoing, Parcel, Sequence, Target, Vocabulary,
};
use super::packed::PACKING;
use super::{Bytes, Reply, Table, VERSION};
use crate::{
    EntitySource, Error, ErrorKind, Grammar, Language, Plugin, Request, Result, TextGrammar,
};

/// What an object pointer points to. Knowing the type turns a host's mix-up into an error.
type Object = Box<dyn Any + Send + Sync>;

struct PluginObject {
    plugin: Box<dyn Plugin>,
    language: Option<Arc<dyn Language>>,
}

/// The table of every Rust plugin. Only `create` differs between them.
pub const fn table(create: Option<unsafe extern "C" fn() -> Reply>) -> Table {
    Table {
        version: VERSION,
        size: size_of::<Table>() as u32,
        free: Some(free),
        release: Some(release),
        create,
        open: Some(open),
        lookup: Some(lookup),
        bind: Some(bind),
        encode: Some(encode),
        allowed: Some(allowed),
        render: Some(render),
        check: Some(check),
        hints: Some(hints),
        prompt: Some(prompt),
        mark: Some(mark),
        names: Some(names),
        fit: Some(fit),
        finish: Some(finish),
    }
}

/// Makes the plugin object and describes it.
pub fn create(make: impl FnOnce() -> Box<dyn Plugin>) -> Reply {
    contain(|| {
        let plugin = make();
        let language = plugin.language();
        let vocabulary = language.as_ref().map(|language| Vocabulary {
            name: language.name().into(),
            keywords: language.keywords().into(),
        });
        let about =
            About { name: plugin.name().into(), language: vocabulary, packing: Some(PACKING) };
        Ok(holding(ok(&about), PluginObject { plugin, language }))
    })
}

/// The reply that `open` would give for this source.
pub(super) fn adopt(source: Box<dyn EntitySource>, is_packed: bool) -> Reply {
    contain(|| Ok(holding(ok(&Parcel { catalog: source.catalog(), is_packed }), source)))
}

/// Defines a [`Method`](super::Method) from a body that sees only safe, typed values.
macro_rules! method {
    ($name:ident($this:ident: &$object:ty, $input:ident: $message:ty) $body:block) => {
        unsafe extern "C" fn $name(object: *const c_void, input: Bytes) -> Reply {
            // SAFETY: the host passes an object from one of our replies, and lends its input.
            unsafe { serve(object, input, |$this: &$object, $input: $message| $body) }
        }
    };
}

method!(open(this: &PluginObject, input: Open) {
    Ok(adopt(this.plugin.open(&input.location, &input.options)?, input.packed))
});

method!(lookup(source: &Box<dyn EntitySource>, request: Request) {
    Ok(ok(&source.lookup(&request)?))
});

method!(bind(this: &PluginObject, input: Parcel) {
    let catalog = input.catalog;
    let missing = || Error::new(ErrorKind::Unsupported, "this plugin has no language");
    catalog.validate()?;
    let grammar = this.language.as_ref().ok_or_else(missing)?.bind(&catalog)?;
    Ok(holding(ok(&Bound { text: grammar.text().is_some() }), grammar))
});

method!(encode(grammar: &Box<dyn Grammar>, input: Target) {
    Ok(ok(&grammar.encode(&input.request, &input.code)?))
});

method!(allowed(grammar: &Box<dyn Grammar>, input: Sequence) {
    Ok(ok(&grammar.allowed(&input.request, &input.tokens)?))
});

method!(render(grammar: &Box<dyn Grammar>, input: Sequence) {
    Ok(ok(&grammar.render(&input.request, &input.tokens)?))
});

method!(check(grammar: &Box<dyn Grammar>, code: String) {
    grammar.check(&code).map(|()| ok(&()))
});

method!(hints(grammar: &Box<dyn Grammar>, request: Request) {
    Ok(ok(&text(&**grammar)?.hints(&request)?))
});

method!(prompt(grammar: &Box<dyn Grammar>, input: Listing) {
    Ok(ok(&text(&**grammar)?.prompt(&input.request, &input.listed, input.reader)?))
});

method!(mark(grammar: &Box<dyn Grammar>, input: Target) {
    Ok(ok(&text(&**grammar)?.mark(&input.request, &input.code)?))
});

method!(names(grammar: &Box<dyn Grammar>, input: Draft) {
    Ok(ok(&text(&**grammar)?.names(&input.request, &input.draft)?))
});

method!(fit(grammar: &Box<dyn Grammar>, input: Draft) {
    Ok(ok(&text(&**grammar)?.fit(&input.request, &input.draft)?))
});

method!(finish(grammar: &Box<dyn Grammar>, input: Draft) {
    Ok(ok(&text(&**grammar)?.finish(&input.request, &input.draft)?))
});

fn text(grammar: &dyn Grammar) -> Result<&dyn TextGrammar> {
    let missing = || Error::new(ErrorKind::Unsupported, "this language is not written as text");
    grammar.text().ok_or_else(missing)
}

unsafe extern "C" fn free(message: Bytes) {
    let bytes = ptr::slice_from_raw_parts_mut(message.data.cast_mut(), message.length);
    // SAFETY: the host returns each message once, and `reply` made it from a boxed slice.
    drop(unsafe { Box::from_raw(bytes) });
}

unsafe extern "C" fn release(object: *mut c_void) {
    // SAFETY: the host returns each object once, and `holding` made it from a box.
    let object = unsafe { Box::from_raw(object.cast::<Object>()) };
    // A destructor has no one to report to, and the panic hook has already spoken.
    let _ = catch_unwind(AssertUnwindSafe(|| drop(object)));
}

/// # Safety
/// `object` is null or came from [`holding`] and is not yet released, and `input` is readable.
unsafe fn serve<T: 'static, I: Incoming>(
    object: *const c_void,
    input: Bytes,
    body: impl FnOnce(&T, I) -> Result<Reply>,
) -> Reply {
    // SAFETY: the caller's promise.
    let (object, input) = unsafe { (object.cast::<Object>().as_ref(), input.as_slice()) };
    contain(|| match (object.and_then(|any| any.downcast_ref()), I::read(input)) {
        (Some(object), Ok(input)) => body(object, input),
        (None, _) => Ok(fault("was called on the wrong object".into())),
        (_, Err(error)) => Ok(fault(format!("cannot read the host's message ({error})"))),
    })
}

/// Turns errors and panics into replies.
fn contain(body: impl FnOnce() -> Result<Reply>) -> Reply {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(reply)) => reply,
        Ok(Err(error)) => reply(Reply::ERROR, &error),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            fault(format!("panicked ({text})"))
        }
    }
}

fn ok(value: &impl Outgoing) -> Reply {
    reply(Reply::OK, value)
}

fn fault(message: String) -> Reply {
    reply(Reply::FAULT, &Error::new(ErrorKind::Other, message))
}

fn reply(status: u32, value: &impl Outgoing) -> Reply {
    let bytes = value.write().into_boxed_slice();
    let message = Bytes { length: bytes.len(), data: Box::into_raw(bytes).cast::<u8>() };
    Reply { status, message, object: ptr::null_mut() }
}

fn holding(reply: Reply, object: impl Any + Send + Sync) -> Reply {
    let object: Object = Box::new(object);
    Reply { object: Box::into_raw(Box::new(object)).cast(), ..reply }
}
