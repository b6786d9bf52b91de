//! The plugin's half: the traits, served through a [`Table`]. Public only for the export macro.

use std::any::Any;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::offset_of;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use serde::Serialize;

use super::message::{self, GrammarInfo, LanguageInfo, OpenOptions, PluginInfo, RequestContext};
use super::packed::{self, PACKING};
use super::raw::{failure_number, read_sized, slice};
use super::{FAIL_FAULT, Input, Method, RawToken, Reply, Table, Text, VERSION};
use crate::{
    EntitySource, Error, ErrorKind, Grammar, Language, Mask, Plugin, Reader, Request, TextGrammar,
    Token,
};

/// What an object pointer points to. Knowing the type turns a host's mix-up into an error.
type Object = Box<dyn Any + Send + Sync>;

struct PluginObject {
    plugin: Box<dyn Plugin>,
    language: Option<Arc<dyn Language>>,
}

/// What a method gives.
enum Output {
    Text(Vec<u8>),
    /// An object, with the text that describes it.
    Made(Vec<u8>, Object),
    Tokens(Vec<RawToken>),
    Mask(Mask),
}

/// One of the interface's kinds of failure, and its text.
struct Failure(u32, String);

type Result<T> = std::result::Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(failure_number(error.kind), error.message)
    }
}

/// The table of every Rust plugin. Only `create` differs between them.
pub const fn table(create: Method) -> Table {
    Table {
        version: VERSION,
        size: size_of::<Table>() as u32,
        create,
        open: Some(open),
        lookup: Some(lookup),
        bind: Some(bind),
        check: Some(check),
        encode: Some(encode),
        allowed: Some(allowed),
        render: Some(render),
        hints: Some(hints),
        prompt: Some(prompt),
        mark: Some(mark),
        names: Some(names),
        fit: Some(fit),
        finish: Some(finish),
        chat: Some(chat),
        accept: Some(accept),
        diagnose: Some(diagnose),
        has_changed: Some(has_changed),
        details: Some(details),
    }
}

/// The `create` method of the plugin that `M` makes.
pub const fn creator<M: Maker>() -> Method {
    unsafe extern "C" fn method<M: Maker>(_: *mut c_void, _: *const Input, reply: *mut Reply) {
        // SAFETY: the host lends its reply.
        unsafe { create(reply, M::make) }
    }
    Some(method::<M>)
}

/// Carries a plugin's constructor as a type, so that the export macro needs no `unsafe` block.
pub trait Maker {
    /// The plugin.
    fn make() -> Box<dyn Plugin>;
}

/// Makes the plugin object and describes it.
///
/// # Safety
/// As for [`answer`].
pub(super) unsafe fn create(reply: *mut Reply, make: impl FnOnce() -> Box<dyn Plugin>) {
    let body = || {
        let plugin = make();
        let language = plugin.language();
        let words = language.as_ref().map(|language| LanguageInfo {
            name: language.name().into(),
            keywords: language.keywords().into(),
        });
        let info = PluginInfo { name: plugin.name().into(), language: words, packing: PACKING };
        Ok(Output::Made(message::write(&info), Box::new(PluginObject { plugin, language })))
    };
    // SAFETY: the caller's promise.
    unsafe { answer(reply, body) }
}

/// Answers as `open` would for this source.
///
/// # Safety
/// As for [`answer`].
pub(super) unsafe fn adopt(reply: *mut Reply, source: Box<dyn EntitySource>) {
    // SAFETY: the caller's promise.
    unsafe { answer(reply, || Ok(opened(source, true))) }
}

fn opened(source: Box<dyn EntitySource>, is_packed: bool) -> Output {
    Output::Made(packed::write(source.catalog(), is_packed), Box::new(source))
}

/// Defines a [`Method`] from a body that sees only safe values.
macro_rules! method {
    ($name:ident($this:ident: &$object:ty, $input:ident) $body:block) => {
        unsafe extern "C" fn $name(object: *mut c_void, input: *const Input, reply: *mut Reply) {
            let body = |$this: &$object, $input: BorrowedInput| -> Result<Output> { $body };
            // SAFETY: the host passes an object from one of our replies, and lends the rest.
            unsafe { answer(reply, || body(typed(object)?, BorrowedInput::new(input)?)) }
        }
    };
}

method!(open(this: &PluginObject, input) {
    let opening: OpenOptions = message::read_or_default(input.message()).map_err(unreadable)?;
    let is_packed = opening.packed;
    let source = this.plugin.open(input.text()?, &opening.options().map_err(unreadable)?)?;
    Ok(opened(source, is_packed))
});

method!(lookup(source: &Box<dyn EntitySource>, input) {
    json(&source.lookup(&input.request()?)?)
});

method!(has_changed(source: &Box<dyn EntitySource>, _input) {
    json(&source.has_changed()?)
});

method!(details(source: &Box<dyn EntitySource>, input) {
    json(&source.details(&input.listed())?)
});

method!(bind(this: &PluginObject, input) {
    let catalog = packed::read(input.message()).map_err(unreadable)?;
    let missing = || Error::new(ErrorKind::Unsupported, "this plugin has no language");
    catalog.validate()?;
    let grammar = this.language.as_ref().ok_or_else(missing)?.bind(&catalog)?;
    let history = grammar.text().is_some_and(TextGrammar::shows_history);
    let info = GrammarInfo { text: grammar.text().is_some(), history };
    Ok(Output::Made(message::write(&info), Box::new(grammar)))
});

method!(check(grammar: &Box<dyn Grammar>, input) {
    grammar.check(input.text()?)?;
    Ok(Output::Text(Vec::new()))
});

method!(diagnose(grammar: &Box<dyn Grammar>, input) {
    let message::CodeContext { file } = message::read_or_default(input.message()).map_err(unreadable)?;
    json(&grammar.diagnose(input.text()?, file.as_deref())?)
});

method!(encode(grammar: &Box<dyn Grammar>, input) {
    list(grammar.encode(&input.request()?, input.text()?)?)
});

method!(allowed(grammar: &Box<dyn Grammar>, input) {
    Ok(Output::Mask(grammar.allowed(&input.request()?, &input.tokens()?)?))
});

method!(render(grammar: &Box<dyn Grammar>, input) {
    json(&grammar.render(&input.request()?, &input.tokens()?)?)
});

method!(hints(grammar: &Box<dyn Grammar>, input) {
    json(&rules(&**grammar)?.hints(&input.request()?)?)
});

method!(prompt(grammar: &Box<dyn Grammar>, input) {
    let reader = if input.text()? == "pack" { Reader::Pack } else { Reader::Stock };
    Ok(Output::Text(rules(&**grammar)?.prompt(&input.request()?, &input.listed(), reader)?.into()))
});

method!(chat(grammar: &Box<dyn Grammar>, input) {
    let options = message::read_or_default(input.text()?.as_bytes()).map_err(unreadable)?;
    json(&rules(&**grammar)?.chat(&input.request()?, &input.listed(), options)?)
});

method!(mark(grammar: &Box<dyn Grammar>, input) {
    json(&rules(&**grammar)?.mark(&input.request()?, input.text()?)?)
});

method!(names(grammar: &Box<dyn Grammar>, input) {
    list(rules(&**grammar)?.names(&input.request()?, input.text()?)?.into_iter().map(Token::Entity))
});

method!(fit(grammar: &Box<dyn Grammar>, input) {
    json(&rules(&**grammar)?.fit(&input.request()?, input.text()?)?)
});

method!(finish(grammar: &Box<dyn Grammar>, input) {
    json(&rules(&**grammar)?.finish(&input.request()?, input.text()?)?)
});

method!(accept(grammar: &Box<dyn Grammar>, input) {
    json(&rules(&**grammar)?.accept(&input.request()?, input.text()?)?)
});

fn rules(grammar: &dyn Grammar) -> crate::Result<&dyn TextGrammar> {
    let missing = || Error::new(ErrorKind::Unsupported, "this language is not written as text");
    grammar.text().ok_or_else(missing)
}

fn json(value: &impl Serialize) -> Result<Output> {
    Ok(Output::Text(message::write(value)))
}

fn list(tokens: impl IntoIterator<Item = Token>) -> Result<Output> {
    Ok(Output::Tokens(tokens.into_iter().map(RawToken::new).collect()))
}

fn unreadable(cause: String) -> Failure {
    Failure(FAIL_FAULT, format!("cannot read the host's input ({cause})"))
}

/// A copy of the host's [`Input`], whose pointers can be read for `'a`.
struct BorrowedInput<'a>(Input, PhantomData<&'a Input>);

impl<'a> BorrowedInput<'a> {
    /// Fields that lie beyond the host's `size` are empty.
    ///
    /// # Safety
    /// `input` starts with its size and has as many bytes, and the host lends it for `'a`.
    unsafe fn new(input: *const Input) -> Result<Self> {
        // SAFETY: the caller's promise.
        let size = unsafe { input.cast::<usize>().read() };
        // SAFETY: the same, and a null pointer or a length of zero stands for nothing.
        let known = unsafe { read_sized(input, size) };
        let known = known.ok_or_else(|| unreadable(format!("no input has {size} bytes")))?;
        Ok(Self(known, PhantomData))
    }

    fn bytes(&self, field: fn(&Input) -> Text) -> &'a [u8] {
        let Text { data, length } = field(&self.0);
        // SAFETY: the input is lent for `'a`.
        unsafe { slice(data.cast(), length) }
    }

    fn text(&self) -> Result<&'a str> {
        message::text(self.bytes(|input| input.text)).map_err(unreadable)
    }

    fn message(&self) -> &'a [u8] {
        self.bytes(|input| input.message)
    }

    fn request(&self) -> Result<Request> {
        let text = message::text(self.bytes(|input| input.request)).map_err(unreadable)?;
        // SAFETY: the input is lent for `'a`.
        let words = unsafe { slice(self.0.words, self.0.word_count) };
        let request = Request::cut(text, words.iter().map(|word| word.start..word.end).collect())
            .ok_or_else(|| unreadable("a word is out of place".into()))?;
        let context: RequestContext =
            message::read_or_default(self.message()).map_err(unreadable)?;
        Ok(context.attach_to(request))
    }

    fn raw_tokens(&self) -> &'a [RawToken] {
        // SAFETY: the input is lent for `'a`.
        unsafe { slice(self.0.tokens, self.0.token_count) }
    }

    /// The entities for a prompt, or whose details are wanted.
    fn listed(&self) -> Vec<usize> {
        self.raw_tokens().iter().map(|token| token.index as usize).collect()
    }

    fn tokens(&self) -> Result<Vec<Token>> {
        self.raw_tokens().iter().map(|token| token.read().map_err(unreadable)).collect()
    }
}

/// # Safety
/// `object` is null, or came from [`answer`] and is not released during `'a`.
unsafe fn typed<'a, T: 'static>(object: *mut c_void) -> Result<&'a T> {
    // SAFETY: the caller's promise.
    let object = unsafe { object.cast::<Object>().as_ref() };
    (object.and_then(|any| any.downcast_ref()))
        .ok_or_else(|| Failure(FAIL_FAULT, "was called on the wrong object".into()))
}

/// The size of a [`Reply`] in the first release. A field that is added later needs its own check.
const SHORTEST_REPLY: usize = offset_of!(Reply, fail) + size_of::<usize>();

/// Hands the host what `body` gives, or its error or panic.
///
/// # Safety
/// The host is lending `reply`.
unsafe fn answer(reply: *mut Reply, body: impl FnOnce() -> Result<Output>) {
    // A shorter reply cannot even carry a failure. Left empty, it makes `create` fail.
    // SAFETY: every version of the reply starts with its size.
    if unsafe { reply.cast::<usize>().read() } < SHORTEST_REPLY {
        return;
    }
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Failure(FAIL_FAULT, format!("panicked ({text})")))
    });
    // SAFETY: the caller's promise, and the host copies what it is given.
    unsafe {
        match outcome {
            Ok(Output::Text(text)) => ((*reply).write)(reply, text.as_ptr().cast(), text.len()),
            Ok(Output::Made(text, object)) => {
                (*reply).object = Box::into_raw(Box::new(object)).cast();
                (*reply).release = Some(release);
                ((*reply).write)(reply, text.as_ptr().cast(), text.len());
            }
            Ok(Output::Tokens(tokens)) => ((*reply).push)(reply, tokens.as_ptr(), tokens.len()),
            Ok(Output::Mask(mask)) => {
                for (first, bits) in mask.bits() {
                    ((*reply).allow)(reply, RawToken::new(first).kind, bits.as_ptr(), bits.len());
                }
            }
            Err(Failure(kind, text)) => {
                ((*reply).fail)(reply, kind, text.as_ptr().cast(), text.len());
            }
        }
    }
}

unsafe extern "C" fn release(object: *mut c_void) {
    // SAFETY: the host returns each object once, and `answer` made it from a box.
    let object = unsafe { Box::from_raw(object.cast::<Object>()) };
    // A destructor has no one to report to, and the panic hook has already spoken.
    let _ = catch_unwind(AssertUnwindSafe(|| drop(object)));
}
