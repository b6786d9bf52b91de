//! Holds a finished command's operands to the request.
//!
//! Each word has a `role`. `rewrite` corrects a faulty copy of one of the request's `names`, keeps
//! a quoted one `literal`, and turns an invented one into a `placeholder`. A call must have its
//! `required` operands, and a line must not `reach` other files than those named.
//! Where the folder is known, `paths` has the first word, by each one's `access`. A line may
//! then `overwrite` only what is offered, and its `selection` of files must stay within `scope`.

mod access;
mod literal;
mod names;
mod overwrite;
mod paths;
mod placeholder;
mod reach;
mod required;
mod rewrite;
mod role;
mod scope;
mod selection;

pub use self::access::{Access, Stake};
pub use self::names::bare;
pub use self::overwrite::check as check_overwrites;
pub use self::paths::{Paths, is_outside};
pub use self::placeholder::stock as stock_placeholder;
pub use self::reach::check_conditions;
pub use self::required::check as check_required;
pub use self::rewrite::{Notes, settle};
pub use self::role::before_files;
pub use self::scope::check as check_scope;
