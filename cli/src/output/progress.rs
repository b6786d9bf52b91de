//! The progress of long work, on standard error.

use std::ops::ControlFlow;

use indicatif::{ProgressBar, ProgressStyle};

/// A bar for `length` units of work. It is hidden where standard error is not a terminal.
pub fn bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}");
    ProgressBar::new(length as u64).with_style(style.expect("the template is sound"))
}

/// Shows the last line of the draft on a terminal while `write` is at work.
pub fn drafting<T>(write: impl FnOnce(&mut (dyn FnMut(&str) -> ControlFlow<()> + Send)) -> T) -> T {
    let style = ProgressStyle::with_template("{spinner} {wide_msg}");
    let spinner =
        ProgressBar::new_spinner().with_style(style.expect("the template is well formed"));
    let written = write(&mut |draft| {
        spinner.set_message(super::visible(draft.trim_end().lines().last().unwrap_or_default()));
        ControlFlow::Continue(())
    });
    spinner.finish_and_clear();
    written
}
