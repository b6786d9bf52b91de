//! The progress of long work, on standard error.

use indicatif::{ProgressBar, ProgressStyle};

/// A bar for `length` units of work. It is hidden where standard error is not a terminal.
pub fn bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}");
    ProgressBar::new(length as u64).with_style(style.expect("the template is sound"))
}
