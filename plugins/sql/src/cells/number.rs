//! Reads one cell as a number, as spreadsheets and accounts display them.

use std::borrow::Cow;

use namebound_english::is_in;

use super::unit;

const SPACES: [char; 3] = [' ', '\u{a0}', '\u{202f}'];
const SEPARATORS: [char; 7] = [',', '.', ' ', '\u{a0}', '\u{202f}', '\'', '’'];
const CURRENCY_SIGNS: &str = "$€£¥₹₩₽₺₦₱₪฿₫₴₡₲₵₸￥";
/// ISO 4217's codes but for those that are English words, and the usual abbreviations.
const CURRENCIES: &str = "\
    AED AFN ARS AUD AZN BDT BGN BHD BRL BTC BWP BYN CAD CHF CLP CNY COP CRC CZK DKK DOP DZD EGP ETB \
    EUR GBP GHS GTQ HKD HNL HRK HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KHR KRW KWD KZT LBP LKR \
    MAD MMK MUR MWK MXN MYR MZN NGN NOK NPR NZD OMR PEN PHP PKR PLN PYG QAR RMB RON RSD RUB RWF SAR \
    SEK SGD THB TND TRY TWD TZS UAH UGX USD UYU UZS VES VND XAF XOF ZAR ZMW \
    Fr. Ft KSh Ksh Kč RM Rp Rs Rs. kr kr. lei zł";
/// After digits, these multiply them, or else name a seat or a flat.
const MAGNITUDES: [&str; 9] = ["k", "K", "M", "B", "bn", "mn", "thousand", "million", "billion"];
/// What a score such as `8/10` is out of, which is its unit.
const SCALES: [&str; 3] = ["/5", "/10", "/100"];
/// From this many digits, a plus sign starts a telephone number.
const SHORTEST_TELEPHONE: usize = 8;

/// The decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Point,
    Comma,
}

pub(super) const MARKS: [Mark; 2] = [Mark::Point, Mark::Comma];

/// A number, and what stood around it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Amount<'a> {
    pub value: f64,
    /// The same, exactly, if it shows no fraction.
    pub whole: Option<i64>,
    pub currency: &'a str,
    pub unit: &'a str,
    pub separator: Option<char>,
    /// The digits after the decimal mark.
    pub fraction: &'a str,
    /// The mark that makes it negative, unless that is a plain minus in front.
    pub odd_minus: Option<char>,
    /// Whether it would lose something as a number: a leading zero, a plus, or its last digits.
    pub is_code: bool,
    /// Whether it is the accountant's zero, `$ -`.
    pub is_dash: bool,
}

pub(super) fn read(cell: &str, mark: Mark) -> Option<Amount<'_>> {
    if let Some((score, scale)) = SCALES.iter().find_map(|it| Some((cell.strip_suffix(it)?, it))) {
        let score = score.trim_end();
        let amount = magnitude(score, mark).filter(|it| !score.is_empty() && it.value <= 100.0)?;
        return Some(Amount { unit: scale, ..amount });
    }
    let Some((before, digits, after)) = cut(cell) else { return dash(cell) };
    let is_sign = |c: char| SPACES.contains(&c) || "()+-−".contains(c);
    let prefix = before.trim_matches(is_sign);
    let suffix = after.trim_matches(is_sign);
    // `EUR-12` and `3-day` are names.
    let is_hyphenated = before.trim_end_matches('-').ends_with(char::is_alphabetic)
        && before.ends_with('-')
        || after.starts_with('-') && suffix.starts_with(char::is_alphabetic);
    let (currency, unit) = match (prefix, suffix) {
        _ if is_hyphenated => return None,
        ("", "") => ("", ""),
        ("", _) if is_currency(suffix) => (suffix, ""),
        ("", _) if is_unit(suffix, after.starts_with(SPACES)) => ("", suffix),
        (_, _) if is_currency(prefix) && (suffix.is_empty() || suffix.starts_with('/')) => {
            (prefix, suffix)
        }
        _ => return None,
    };
    let odd_minus = match (before.contains('('), after.contains(')')) {
        (true, true) => Some('('),
        (false, false) if before.contains('−') => Some('−'),
        (false, false) => after.contains('-').then_some('-'),
        _ => return None,
    };
    let mut amount = Amount { currency, unit, odd_minus, ..magnitude(digits, mark)? };
    amount.is_code |=
        before.trim() == "+" && digits.len() >= SHORTEST_TELEPHONE && !digits.contains(['.', ',']);
    // `65+` is not `65`.
    amount.is_code |= after.contains('+') && amount.fraction.is_empty();
    if odd_minus.is_some() || before.contains('-') {
        amount.value = -amount.value;
        amount.whole = amount.whole.map(|whole| -whole);
    }
    Some(amount)
}

/// Whether a cell is a quantity such as `1.2M`, `>100` or `5'11"`, which is not read as a number.
pub(super) fn is_rough(cell: &str) -> bool {
    let Some((before, digits, after)) = cut(cell) else { return false };
    if before.is_empty() && digits.contains('\'') && after == "\"" {
        return true;
    }
    let rest = before.trim_matches(|c: char| "<>≤≥~≈=- ".contains(c));
    let has_magnitude = MAGNITUDES.contains(&after.trim())
        && (after != "B" || digits.contains('.'))
        || after == "m" && is_currency(rest);
    MARKS.iter().any(|&mark| magnitude(digits, mark).is_some())
        && (rest.is_empty() || is_currency(rest))
        && (has_magnitude || ["", "+"].contains(&after.trim()))
}

/// What stands before the number, the number, and what follows it.
fn cut(cell: &str) -> Option<(&str, &str, &str)> {
    let first = cell.find(|c: char| c.is_ascii_digit())?;
    let end = cell.rfind(|c: char| c.is_ascii_digit())? + 1;
    let bare_mark = cell[..first].strip_suffix('.').filter(|it| !it.ends_with(char::is_alphabetic));
    let start = bare_mark.map_or(first, str::len);
    Some((&cell[..start], &cell[start..end], &cell[end..]))
}

fn dash(cell: &str) -> Option<Amount<'_>> {
    let currency = cell.trim_matches(|c: char| SPACES.contains(&c) || "-–?".contains(c));
    let is_dash = cell.contains(['-', '–']) && is_currency(currency);
    is_dash.then_some(Amount { whole: Some(0), currency, is_dash, ..Amount::default() })
}

fn is_currency(text: &str) -> bool {
    let sign = text.trim_matches(|c: char| c.is_ascii_uppercase());
    let is_sign = sign.chars().count() == 1 && CURRENCY_SIGNS.contains(sign) && text.len() <= 5;
    is_sign || CURRENCIES.contains(text) && is_in(CURRENCIES, text)
}

/// Any short word in lower case counts after a space, as in `12 pcs`.
fn is_unit(text: &str, is_apart: bool) -> bool {
    let is_word = text.len() <= 12
        && text.starts_with(char::is_lowercase)
        && text.chars().all(|c| c.is_alphabetic() || "/²³".contains(c));
    let is_known = text.starts_with('°') || text.len() <= 12 && !unit::named(text).is_empty();
    !MAGNITUDES.contains(&text)
        && !["am", "pm"].contains(&text)
        && (is_known || is_apart && is_word)
}

fn magnitude(text: &str, mark: Mark) -> Option<Amount<'_>> {
    let (text, exponent) = text.split_at(text.find(['e', 'E']).unwrap_or(text.len()));
    let point = if mark == Mark::Point { '.' } else { ',' };
    let (whole, fraction) = text.split_once(point).unwrap_or((text, ""));
    // Without a fraction or a sign, `12E4` is more likely a code.
    let is_exponent_sound =
        exponent.is_empty() || !fraction.is_empty() || exponent.contains(['+', '-']);
    let separator = whole.chars().find(|c| SEPARATORS.contains(c));
    let digits =
        ungrouped(whole, separator).filter(|_| is_exponent_sound && is_digits(fraction))?;
    let value: f64 = ["0", &digits, ".", fraction, exponent].concat().parse().ok()?;
    // Data frames write whole numbers as `12.0` once one is missing.
    let is_whole = matches!(fraction, "" | "0") && exponent.is_empty();
    let whole = digits.parse().ok().filter(|_| is_whole);
    let is_padded = digits.len() > 1 && digits.starts_with('0');
    let is_code = fraction.is_empty() && exponent.is_empty() && (is_padded || whole.is_none());
    value.is_finite().then_some(Amount {
        value,
        whole,
        separator,
        fraction,
        is_code,
        ..Amount::default()
    })
}

/// The digits, if the separator parts them in thousands, or in India's lakhs.
fn ungrouped(text: &str, separator: Option<char>) -> Option<Cow<'_, str>> {
    let Some(separator) = separator else { return is_digits(text).then_some(text.into()) };
    let groups: Vec<&str> = text.split(separator).collect();
    let [first, middle @ .., last] = groups.as_slice() else { return None };
    let fits = |group: &&str| group.len() == 3 || group.len() == 2 && separator == ',';
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && middle.iter().all(fits)
        && last.len() == 3;
    Some(Cow::from(groups.concat())).filter(|digits| is_grouped && is_digits(digits))
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}
