//! Holds a finished command's operands to the request.
//!
//! Each word has a `role`. The `editor` corrects a faulty copy of a name that the request does
//! `supply`, keeps a quoted one `literal`, and turns an invented one into a `placeholder`. A call
//! must have its `required` operands, and a line must not `reach` other files than those named.

mod editor;
mod literal;
mod placeholder;
mod reach;
mod required;
mod role;
mod supply;

pub use self::editor::settle;
pub use self::placeholder::stock as stock_placeholder;
pub use self::required::check as check_required;
pub use self::role::before_files;
