//! The habits of whoever built one variant of a domain.

use super::random::Random;

pub const VARIANTS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    Snake,
    Camel,
    Pascal,
    Upper,
}

/// A way to make names that say little or nothing.
#[derive(Clone, Copy)]
pub enum Cipher {
    /// `cst_nm`
    Clipped,
    /// `kunnr`
    Lettered,
    /// `f0301`
    Numbered,
}

/// The declared type of a yes/no column, then no and yes as literals.
pub type Truths = (&'static str, [&'static str; 2]);

pub struct Style {
    pub case: Case,
    /// Whether plural table names become singular, and the reverse.
    pub flips_number: bool,
    /// How many in 100 of the words with a usual abbreviation get it.
    pub shortening: u32,
    /// How many in 100 of the other long words lose their vowels.
    pub squeezing: u32,
    /// How many in 100 of the words with a synonym give way to it.
    pub rewording: u32,
    pub cipher: Option<Cipher>,
    pub table_prefix: &'static str,
    /// How many letters of its table's name a column starts with.
    pub column_prefix: usize,
    pub truths: Truths,
    pub declares_dates: bool,
    pub is_shuffled: bool,
    /// Whether tables have bookkeeping columns that nobody asks about.
    pub is_wide: bool,
    /// The use in the lexicon that comments are drawn from.
    pub comments: Option<&'static str>,
    /// Whether categories are stored as codes, which comments explain.
    pub has_codes: bool,
    pub has_knowledge: bool,
    /// Whether some of the domain's tables and columns are left out.
    pub is_lacking: bool,
}

impl Style {
    /// Variant 0 keeps the domain's names. Each other has a mark of its own, and some by chance.
    pub fn new(number: usize, random: &mut Random) -> Self {
        use Case::*;
        use Cipher::*;
        let is_prefixed = number == 4 && random.percent(50);
        Self {
            case: match number {
                0 | 1 => Snake,
                2 => Pascal,
                3 => Camel,
                6 => random.one(&[Snake, Upper]),
                _ => random.one(&[Snake, Snake, Snake, Camel, Pascal, Upper]),
            },
            flips_number: number > 0 && random.percent(50),
            shortening: if matches!(number, 1 | 4) { 80 } else { 0 },
            squeezing: if number == 4 { 25 } else { 0 },
            rewording: [0, 0, 0, 0, 0, 75, 0, 45][number],
            cipher: (number == 6).then(|| random.one(&[Clipped, Lettered, Numbered])),
            table_prefix: match is_prefixed {
                true => random.one(&["tbl", "stg", "dw", "app", "erp", "src"]),
                false => "",
            },
            column_prefix: if is_prefixed { random.one(&[0, 1, 2, 3, 3]) } else { 0 },
            truths: match (number, random.index(2)) {
                (2 | 4 | 6, 0) => ("CHAR(1)", ["'N'", "'Y'"]),
                (2 | 4, _) => ("TEXT", ["'false'", "'true'"]),
                (_, 0) => ("INTEGER", ["0", "1"]),
                _ => ("BOOLEAN", ["0", "1"]),
            },
            declares_dates: random.percent(65),
            is_shuffled: number > 0 && random.percent(60),
            is_wide: number == 3 && random.percent(60),
            comments: match number {
                6 => Some("plain"),
                7 => Some("chatty"),
                _ => None,
            },
            has_codes: number >= 6 && random.percent(65),
            has_knowledge: random.percent([0, 0, 0, 0, 0, 25, 30, 70][number]),
            is_lacking: random.percent([0, 20, 100, 50, 20, 25, 35, 35][number]),
        }
    }
}
