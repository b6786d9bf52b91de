//! The progress of long work, on standard error.

use std::ops::ControlFlow;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use namebound::{Answer, Ask, Engine};

use crate::interrupt;

/// The last lines of a draft that are shown. What scrolls off a terminal cannot be erased.
const DRAFT_LINES: usize = 10;
const TICK: Duration = Duration::from_millis(100);

/// A bar for `length` units of work. It is hidden where standard error is not a terminal.
pub fn bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}");
    ProgressBar::new(length as u64).with_style(style.expect("the template is sound"))
}

/// Answers a request. Meanwhile a terminal shows the draft, which is erased at the end.
pub fn answer(engine: &Engine, ask: Ask) -> namebound::Result<Answer> {
    let style = ProgressStyle::with_template("{spinner} {msg:.dim}");
    let spinner = ProgressBar::new_spinner().with_style(style.expect("the template is sound"));
    let flow =
        || if interrupt::has_come() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    if spinner.is_hidden() {
        return engine.answer_streaming(ask, |_| flow());
    }
    // Until the first draft, a download may be asking a question or showing its own bar.
    let mut has_started = false;
    let answer = engine.answer_streaming(ask, |draft| {
        if !std::mem::replace(&mut has_started, true) {
            spinner.enable_steady_tick(TICK);
        }
        spinner.set_message(last_lines(draft));
        flow()
    });
    spinner.finish_and_clear();
    answer
}

fn last_lines(draft: &str) -> String {
    let lines = draft.trim_end().split('\n').filter(|line| !line.trim().is_empty());
    let lines = Vec::from_iter(lines.map(|line| super::visible(&line.replace('\t', "    "))));
    // Each stands below the first, which follows the spinner.
    lines[lines.len().saturating_sub(DRAFT_LINES)..].join("\n  ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_is_shown_inert_and_only_its_end() {
        assert_eq!(
            last_lines("\n\tif a:\n\n\t\t'\x1b[2J\r'\n"),
            "    if a:\n          '\\u{1b}[2J\\r'"
        );
        let long = last_lines(&String::from_iter((0..30).map(|at| format!("{at}\n"))));
        assert!(long.starts_with("20\n") && long.ends_with("29"), "{long}");
    }
}
