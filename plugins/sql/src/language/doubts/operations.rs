//! Words that ask for an operation or a time, and operations that no word asks for.

use std::collections::HashSet;
use std::sync::LazyLock;

use namebound_english::is_in;
use namebound_entity::Rendered;

use super::words::Words;
use super::{Review, doubt_words};
use crate::language::Kw::{self, *};
use crate::language::{Role, number};

const UNUSED: &str = "operation_unused";
const UNASKED: &str = "operation_unasked";
const TIME: &str = "time_unused";

struct Operation {
    /// Words that plainly ask for it.
    plain: &'static str,
    /// Words that may ask for it.
    loose: &'static str,
    /// A query that does it has one of these.
    signs: &'static [Kw],
}

const fn operation(plain: &'static str, loose: &'static str, signs: &'static [Kw]) -> Operation {
    Operation { plain, loose, signs }
}

const NEGATIONS: &str = "not t never without except excluding nobody neither no";
const PERIODS: &str = "hour hours day days week weeks month months quarter quarters year years";
const DAYS: &str = "today yesterday tomorrow tonight ago overdue";

const OPERATIONS: [Operation; 19] = [
    operation(
        NEGATIONS,
        "none missing lacking",
        &[Not, NotEqual, Except, IsNull, False, Zero, CodeN, CodeNo, CodeF, Empty, Less, AtMost],
    ),
    operation(
        "than exceeds exceeding exceed",
        "between",
        &[Less, AtMost, Greater, AtLeast, Between, NotEqual, Not, Except, Minus, DaysBetween],
    ),
    operation(
        "",
        "more greater higher larger above over after since",
        &[Greater, AtLeast, Between, Desc],
    ),
    operation("", "less fewer lower smaller below under before", &[Less, AtMost, Between]),
    operation("maximum minimum max min top", "", RANKINGS),
    operation("", "most highest largest biggest greatest maximum latest", &[Desc, Max]),
    operation("average avg", "mean", &[Avg, Divide]),
    operation("median percentile", "quartile quartiles", &[Median, Percentile, Tile]),
    operation("cumulative", "", &[RunningTotal]),
    operation("", "rolling", &[MovingAverage, RunningTotal]),
    operation("sum", "total", &[Sum, Count, CountRows, CountIf, Plus]),
    operation("", "many count", &[Sum, Count, CountRows, CountIf, DaysBetween, YearsSince]),
    operation(
        "percent percentage proportion fraction",
        "share ratio",
        &[PercentOf, Divide, PercentIf, ShareIf],
    ),
    operation("rounded", "decimals decimal", &[Round, Integer]),
    operation("sorted sort alphabetical alphabetically ascending", "", &[OrderBy]),
    operation("descending", "", &[Desc]),
    operation("", "distinct different unique", &[Distinct, GroupBy, Union, Intersect, Except]),
    operation(
        "",
        "containing contains substring starting ending",
        &[Contains, StartsWith, EndsWith],
    ),
    operation("", "monthly daily weekly yearly", &[GroupBy, Times, Divide]),
];
const RANKINGS: &[Kw] = &[OrderBy, Min, Max, Limit, LimitOne];

/// Keywords, and words of which a request for them has one, beside a superlative for rankings.
const REASONS: [(&[Kw], &str); 7] = [
    (&[Avg], "average averaging avg mean averages typical typically usual"),
    (
        &[Not, NotEqual, Except],
        "not t never without except excluding exclude nobody neither no none nothing but other \
         outside non lacking missing yet cannot apart zero",
    ),
    (&[Round], "round rounded decimal decimals nearest whole"),
    (&[PercentOf, PercentIf], "percent percentage % rate share"),
    (&[Or, Union], "or either and , /"),
    (&[Intersect], "both and also"),
    (&[Min, Max, Limit, LimitOne], "maximum minimum max min top bottom first last most least"),
];

/// Whether the word asks for an operation or a time, and so is no name or value.
pub fn is_cue(word: &str) -> bool {
    static CUES: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let operations = OPERATIONS.iter().flat_map(|operation| [operation.plain, operation.loose]);
        let others = [PERIODS, DAYS, "per past next order ordered group grouped recent recently"];
        let lists = operations.chain(REASONS.iter().map(|it| it.1)).chain(others);
        lists.flat_map(|list| list.split(' ')).collect()
    });
    CUES.contains(word) || is_superlative(word)
}

pub fn is_superlative(word: &str) -> bool {
    const NOUNS: &str = "arrest contest digest forest harvest interest invest manifest request \
                         suggest midwest northwest southwest";
    word.len() >= 6 && word.ends_with("est") && !is_in(NOUNS, word) || is_in("best worst", word)
}

pub fn check(review: &Review, found: &mut Rendered) {
    let words = &review.words;
    let facts = &review.facts;
    let is_open =
        |&at: &usize| is_cue(words.at(at)) && !words.is_copied(at) && !review.is_named(at);
    let cues: Vec<_> =
        words.question().filter(is_open).filter(|&at| !is_idiom(review, at)).collect();
    for operation in OPERATIONS.iter().filter(|operation| !facts.has(operation.signs)) {
        let first = |list| cues.iter().copied().find(|&at| is_in(list, words.at(at)));
        if let Some(at) = first(operation.plain) {
            // The word before "than" says what is compared, and that before "t" is its verb.
            let back = match words.at(at) {
                "than" => 1,
                "t" => 2,
                _ => 0,
            };
            doubt_words(found, UNUSED, at.saturating_sub(back)..at + 1, true);
        } else if first(operation.loose).is_some() {
            found.add_doubt(UNUSED);
        }
    }
    for &at in &cues {
        let word = words.at(at);
        if (is_superlative(word) || is_in("most least", word)) && !facts.has(RANKINGS) {
            doubt_words(found, UNUSED, at..at + 1, true);
        }
        check_time(review, at, found);
    }
    check_short_periods(review, found);
    check_groups(review, found);
    check_reasons(review, found);
}

/// Whether a cue means something else here: "at least", "no more than", "5 percent", "order no".
fn is_idiom(review: &Review, at: usize) -> bool {
    let words = &review.words;
    let before = words.before(at);
    let after = words.at(at + 1);
    match words.at(at) {
        "least" | "most" => before == "at",
        "t" => !is_in("' ’", before),
        "no" | "not" if words.at(at + 2) == "than" || before == "or" => true,
        "no" => !after.starts_with(char::is_alphabetic) || is_in("of and for decimals", after),
        // The more days ago, the less the date.
        "more" | "over" | "less" | "under" if review.facts.reads_clock || before == "or" => true,
        "over" | "under" | "above" | "below" => {
            after.starts_with(char::is_alphabetic)
                && !is_in("the average", after)
                && number::read(review.request, at + 1, None).is_none()
        }
        "percent" | "min" => at > 0 && number::read(review.request, at - 1, None).is_some(),
        _ => false,
    }
}

fn check_time(review: &Review, at: usize, found: &mut Rendered) {
    let words = &review.words;
    let facts = &review.facts;
    let word = words.at(at);
    let Some(start) = (if is_in(DAYS, word) { Some(at) } else { period_start(words, at) }) else {
        return;
    };
    let unit = word.trim_end_matches('s').to_uppercase();
    let has_unit = |unit: &str| facts.keywords.iter().any(|it| it.text().contains(unit));
    // "The previous month" may be that before each row's.
    if facts.keywords.iter().any(|keyword| keyword.follows_time()) && !facts.reads_clock {
        return;
    }
    if !facts.reads_clock {
        // A stored flag or status may say it.
        doubt_words(
            found,
            TIME,
            start..at + 1,
            word != "overdue" || facts.tests().next().is_none(),
        );
    } else if is_in("MONTH YEAR", &unit) && !has_unit(&unit)
        || unit == "WEEK" && !has_unit("WEEK") && !has_unit("DAYS")
        || is_in("YESTERDAY TOMORROW", &unit) && !has_unit(&unit) && !has_unit("DAYS")
    {
        found.add_doubt(TIME);
    }
}

/// Hours and smaller units that the query does not count.
fn check_short_periods(review: &Review, found: &mut Rendered) {
    let words = &review.words;
    let facts = &review.facts;
    // The tokens may say days where the query counts hours.
    let counts = |unit| facts.calls.iter().any(|call| call.0.text().starts_with(unit));
    for at in words.question().filter(|&at| facts.reads_clock && !review.is_named(at)) {
        if is_in("minute minutes", words.at(at)) && !counts("MINUTE")
            || words.at(at) == "seconds" && !counts("SECONDS")
            || is_in("hour hours", words.at(at))
                && !counts("HOURS")
                && period_start(words, at).is_some()
        {
            doubt_words(found, TIME, at..at + 1, true);
        }
    }
}

/// Where a phrase such as "this week" or "last 30 days" starts, if it ends at `at`.
fn period_start(words: &Words, at: usize) -> Option<usize> {
    let leads = |&start: &usize| is_in("this last past next previous coming", words.at(start));
    is_in(PERIODS, words.at(at)).then(|| (at.saturating_sub(2)..at).rfind(leads))?
}

fn check_groups(review: &Review, found: &mut Rendered) {
    let words = &review.words;
    let facts = &review.facts;
    let is_one_row = facts.selects[0].aggregates() && !facts.has(&[GroupBy, Divide]);
    let asks = |&at: &usize| is_in("per each", words.at(at)) && words.is_free(at);
    if let Some(at) = words.question().find(asks).filter(|_| is_one_row) {
        // "The average price per order" is one number.
        let is_plain = words.at(at) == "each" || !facts.has(&[Avg, Min, Max]);
        doubt_words(found, UNUSED, at..words.question().end.min(at + 2), is_plain);
    }
}

fn check_reasons(review: &Review, found: &mut Rendered) {
    let words = &review.words;
    let facts = &review.facts;
    let ranks = words.positions().any(|at| is_superlative(words.at(at)));
    for (keywords, reasons) in REASONS {
        if facts.has(keywords) && !words.says(reasons) && !(ranks && keywords.contains(&Max)) {
            found.add_doubt(UNASKED);
        }
    }
    if facts.reads_clock && !speaks_of_time(words) {
        found.add_doubt(UNASKED);
    }
    let is_said = |word| match word {
        "this" => words.says("this current"),
        "last" => words.says("last previous prior"),
        word => words.says(word),
    };
    for period in facts.keywords.iter().filter(|keyword| keyword.role() == Role::Period) {
        if !period.gloss().split(' ').all(is_said) {
            found.add_doubt(UNASKED);
        }
    }
}

pub fn speaks_of_time(words: &Words) -> bool {
    const OTHERS: &str = "when now past future upcoming expired due late still yet currently old \
                          older younger age aged ages";
    [PERIODS, DAYS, OTHERS].iter().any(|list| words.says(list))
}
