//! Whether find's bounds on a size or an age are those of the request.

use namebound_english::is_in;
use namebound_entity::Rendered;

use super::amounts::{Amount, DAY, KIB, Measure};
use super::command::Command;
use super::words::Words;
use crate::language::tree::Flag;

/// The words before an amount that make it a lower bound, and those that make it an upper one.
const ABOVE: &str = "above bigger exceeding greater larger least more older over";
const BELOW: &str = "below less most newer recent recently smaller under within younger";
/// Words that may turn a bound around: "not changed in the last week".
const REVERSING: &str = "but except keep keeping never no not t unchanged unmodified untouched \
    unused without";

/// The value of a test such as `-mtime +30`.
struct Bound {
    measure: Measure,
    sign: Option<char>,
    count: f64,
    /// The worth of its unit, in bytes or seconds.
    worth: f64,
}

impl Bound {
    fn read(flag: &Flag) -> Option<Self> {
        let text = flag.value.as_ref()?.text()?;
        let sign = text.chars().next().filter(|it| "+-".contains(*it));
        let unsigned = text.trim_start_matches(['+', '-']);
        let unit = unsigned.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.');
        let (measure, worth) = match (&*flag.spelling, unit) {
            ("-atime" | "-ctime" | "-mtime", "") => (Measure::Time, DAY),
            ("-amin" | "-cmin" | "-mmin", "") => (Measure::Time, 60.0),
            ("-size", "c") => (Measure::Size, 1.0),
            ("-size", "" | "b") => (Measure::Size, 512.0),
            ("-size", "k") => (Measure::Size, KIB),
            ("-size", "M") => (Measure::Size, KIB * KIB),
            ("-size", "G") => (Measure::Size, KIB * KIB * KIB),
            _ => return None,
        };
        Some(Self { measure, sign, count: unsigned.strip_suffix(unit)?.parse().ok()?, worth })
    }

    /// Days are often off by one, since `-mtime +6` means seven or more.
    fn is_near(&self, amount: &Amount) -> bool {
        let wanted = amount.total() / self.worth;
        let slack = if self.measure == Measure::Time { 1.0 } else { 0.0 };
        (self.count - wanted).abs() <= (0.08 * wanted).max(slack)
    }
}

pub fn check(words: &Words, amounts: &[Amount], command: &Command, out: &mut Rendered) {
    let finds = command.calls.iter().filter(|it| it.name == "find");
    for flag in finds.flat_map(|it| it.flags()) {
        let Some(bound) = Bound::read(flag) else { continue };
        let negates = |sign| [&*flag.spelling, "\\("].map(|it| format!("{sign} {it}"));
        let is_negated =
            ["!", "-not"].into_iter().flat_map(negates).any(|it| command.text.contains(&it));
        let own = Vec::from_iter(amounts.iter().filter(|it| it.measure() == Some(bound.measure)));
        let agrees = |amount: &&Amount| {
            let wanted = sign(words, amount).filter(|_| !is_negated);
            bound.is_near(amount) && wanted.is_none_or(|it| Some(it) == bound.sign)
        };
        // A count of zero stands for "empty" or "today".
        if let Some(first) = own.first().filter(|_| bound.count > 0.0 && !own.iter().any(agrees)) {
            out.add_unused("bound_unused", first.words.clone());
        }
    }
}

/// The sign that find needs for an amount, if the words before it leave no doubt.
fn sign(words: &Words, amount: &Amount) -> Option<char> {
    let start = amount.words.start;
    if (0..start).any(|at| is_in(REVERSING, words.english(at))) {
        return None;
    }
    (0..=3).find_map(|steps| match words.before(start, steps) {
        word if is_in(ABOVE, word) => Some('+'),
        word if is_in(BELOW, word) || steps <= 1 && is_in("last past", word) => Some('-'),
        _ => None,
    })
}
