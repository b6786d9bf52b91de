//! Ctrl-C as a wish to stop the work in hand, and not the program.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};

static HAS_COME: AtomicBool = AtomicBool::new(false);

/// Forgets any earlier Ctrl-C, and catches the next. One after that ends the program, so work that
/// never asks [`has_come`] can still be left.
pub fn catch_next() {
    extern "C" fn handle(signal: c_int) {
        HAS_COME.store(true, Ordering::Relaxed);
        // SAFETY: `signal` may be called in a handler.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    HAS_COME.store(false, Ordering::Relaxed);
    // SAFETY: the handler does only what one may do.
    unsafe { libc::signal(libc::SIGINT, handle as extern "C" fn(c_int) as libc::sighandler_t) };
}

pub fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}
