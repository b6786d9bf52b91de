//! The host's side of one call: the [`Input`] that it lends and the [`Reply`] that it collects.

use std::ffi::{c_char, c_void};
use std::ptr;

use super::message::{self, RequestContext};
use super::raw::slice;
use super::{Input, RawToken, Reply, Span, Text};
use crate::{Request, Token};

/// What an [`Input`] points into.
#[derive(Default)]
pub(super) struct Arguments {
    text: Vec<u8>,
    message: Vec<u8>,
    request: Vec<u8>,
    words: Vec<Span>,
    tokens: Vec<RawToken>,
}

impl Arguments {
    pub fn request(request: &Request) -> Self {
        let words = request.spans().iter().map(|span| Span { start: span.start, end: span.end });
        Self {
            request: request.text().into(),
            words: words.collect(),
            message: RequestContext::of(request).map(|it| message::write(&it)).unwrap_or_default(),
            ..Self::default()
        }
    }

    pub fn message(message: Vec<u8>) -> Self {
        Self { message, ..Self::default() }
    }

    pub fn with_text(self, text: &str) -> Self {
        Self { text: text.into(), ..self }
    }

    pub fn with_tokens(self, tokens: impl IntoIterator<Item = Token>) -> Self {
        Self { tokens: tokens.into_iter().map(RawToken::new).collect(), ..self }
    }

    pub fn lend(mut self, borrower: impl FnOnce(&Input)) {
        let terminated = |bytes: &mut Vec<u8>| {
            bytes.push(0);
            Text { data: bytes.as_ptr().cast(), length: bytes.len() - 1 }
        };
        borrower(&Input {
            size: size_of::<Input>(),
            text: terminated(&mut self.text),
            message: terminated(&mut self.message),
            request: terminated(&mut self.request),
            words: self.words.as_ptr(),
            word_count: self.words.len(),
            tokens: self.tokens.as_ptr(),
            token_count: self.tokens.len(),
        });
    }
}

/// What a method gave, not yet validated.
#[derive(Default)]
pub(super) struct Response {
    pub text: Vec<u8>,
    pub tokens: Vec<RawToken>,
    /// A kind of token and its bits, for each call of `allow`.
    pub bits: Vec<(u32, Vec<u32>)>,
    pub failure: Option<(u32, String)>,
}

/// A plugin's object, and how to destroy it.
pub(super) struct Handle {
    pub pointer: *mut c_void,
    release: Option<unsafe extern "C" fn(*mut c_void)>,
}

// SAFETY: the interface requires that objects work from any thread.
unsafe impl Send for Handle {}
// SAFETY: the interface requires that methods may run on one object from several threads.
unsafe impl Sync for Handle {}

impl Drop for Handle {
    fn drop(&mut self) {
        if let Some(release) = self.release {
            // SAFETY: the plugin gave the two together, and nothing else holds them.
            unsafe { release(self.pointer) }
        }
    }
}

/// A pointer to `reply` is a pointer to the whole, which is how its functions find `response`.
#[repr(C)]
struct Collector {
    reply: Reply,
    response: Response,
}

/// Has `method` fill a reply.
///
/// # Safety
/// `method` uses the reply as the interface says.
pub(super) unsafe fn collect(method: impl FnOnce(*mut Reply)) -> (Handle, Response) {
    let size = size_of::<Reply>();
    let object = ptr::null_mut();
    let reply = Reply { size, object, release: None, write, quote, push, allow, fail };
    let mut collector = Collector { reply, response: Response::default() };
    method((&raw mut collector).cast());
    let Collector { reply, response } = collector;
    (Handle { pointer: reply.object, release: reply.release }, response)
}

/// # Safety
/// `reply` is the one that [`collect`] is lending, and `first` is as for [`slice`].
unsafe fn parts<'a, T>(
    reply: *mut Reply,
    first: *const T,
    count: usize,
) -> (&'a mut Response, &'a [T]) {
    // SAFETY: the caller's promise.
    unsafe { (&mut (*reply.cast::<Collector>()).response, slice(first, count)) }
}

unsafe extern "C" fn write(reply: *mut Reply, data: *const c_char, length: usize) {
    // SAFETY: the plugin passes its reply, and bytes that it can read.
    let (response, bytes) = unsafe { parts(reply, data.cast::<u8>(), length) };
    response.text.extend_from_slice(bytes);
}

unsafe extern "C" fn quote(reply: *mut Reply, data: *const c_char, length: usize) {
    // SAFETY: as in `write`.
    let (response, bytes) = unsafe { parts(reply, data.cast::<u8>(), length) };
    match str::from_utf8(bytes) {
        Ok(text) => response.text.extend(message::write(&text)),
        // Kept as they are, so that reading the answer reports them.
        Err(_) => response.text.extend_from_slice(bytes),
    }
}

unsafe extern "C" fn push(reply: *mut Reply, tokens: *const RawToken, count: usize) {
    // SAFETY: as in `write`.
    let (response, tokens) = unsafe { parts(reply, tokens, count) };
    response.tokens.extend_from_slice(tokens);
}

unsafe extern "C" fn allow(reply: *mut Reply, kind: u32, bits: *const u32, count: usize) {
    // SAFETY: as in `write`.
    let (response, bits) = unsafe { parts(reply, bits, count) };
    response.bits.push((kind, bits.into()));
}

unsafe extern "C" fn fail(reply: *mut Reply, kind: u32, data: *const c_char, length: usize) {
    // SAFETY: as in `write`.
    let (response, bytes) = unsafe { parts(reply, data.cast::<u8>(), length) };
    response.failure.get_or_insert_with(|| (kind, String::from_utf8_lossy(bytes).into()));
}
