//! Holds a finished command's operands to the request.
//!
//! Each word has a `role`. `rewrite` corrects a faulty copy of one of the request's `names`, keeps
//! a quoted one `literal`, and turns an invented one into a `placeholder`. A call must have its
//! `required` operands, and a line must not `reach` other files than those named.

mod literal;
mod names;
mod placeholder;
mod reach;
mod required;
mod rewrite;
mod role;

pub use self::placeholder::stock as stock_placeholder;
pub use self::required::check as check_required;
pub use self::rewrite::settle;
pub use self::role::before_files;
