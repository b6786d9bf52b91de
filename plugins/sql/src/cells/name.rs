//! What a column's name and declared type promise about its cells.

use namebound_english::is_in;
use namebound_entity::name_words;

pub(super) struct Name {
    words: Vec<String>,
    /// In lower case.
    declared: String,
}

impl Name {
    pub fn new(name: &str, declared: &str) -> Self {
        Self { words: name_words(name), declared: declared.to_lowercase() }
    }

    fn has(&self, list: &str) -> bool {
        self.words.iter().any(|word| is_in(list, word))
    }

    fn ends_with(&self, list: &str) -> bool {
        self.words.last().is_some_and(|word| is_in(list, word))
    }

    pub fn is_declared(&self, parts: &[&str]) -> bool {
        parts.iter().any(|part| self.declared.contains(part))
    }

    /// Whether it is sure to be meant for dates, as `Date of birth` and `DATETIME` are.
    pub fn promises_dates(&self) -> bool {
        let starts_so = matches!(&self.words[..], [first, second, ..]
            if first == "date" && (second == "of" || second.ends_with("ed")));
        self.is_declared(&["date", "timestamp"])
            || self.ends_with("date datetime timestamp birthdate dob") && !self.is_over_a_period()
            || starts_so
    }

    /// Whether it ends as `steps_per_day` and `sales_to_date` do.
    fn is_over_a_period(&self) -> bool {
        let is_led = matches!(&self.words[..], [_, .., lead, _]
            if ["last", "next", "per", "this", "to"].contains(&&**lead));
        is_led && self.ends_with("date day month period week") && !self.has("effective valid")
    }

    /// Whether it is of how much or how many, whatever it says of time: `amount_due`, `jobs_created`.
    pub fn is_of_quantities(&self) -> bool {
        let is_plural = |word: &String| {
            word.len() > 3 && word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("us")
        };
        let names_a_moment = self.has("date datetime epoch timestamp unix utc")
            || self.ends_with("at dt on time ts");
        let measures = self.is_of_amounts()
            || self.has("budget bytes count income memory profit rent size")
            || self.words.iter().rev().skip(1).any(is_plural);
        !self.promises_dates() && (self.is_over_a_period() || measures && !names_a_moment)
    }

    /// Whether it would be a usual name for dates, as `shipped_at` and `Month` would.
    pub fn suggests_dates(&self) -> bool {
        const LAST: &str = "at birthday born created day deadline dt due expires expiry joined \
                            modified month on period updated week";
        self.promises_dates() || self.has("date datetime timestamp") || self.ends_with(LAST)
    }

    /// Whether it could be a name for moments, as `last_login`, `mtime` and `published` could.
    pub fn allows_dates(&self) -> bool {
        const WORDS: &str = "dt end epoch exp expiration login seen sent since stamp start time \
                             ts unix until utc when yyyymm yyyymmdd";
        let is_past = |word: &String| word.ends_with("ed") && !word.ends_with("eed");
        let is_timed = |word: &String| ["time", "date"].iter().any(|end| word.ends_with(end));
        let is_size = self.has("amount bytes count duration elapsed id size total");
        // `checked_in`, `clock_out` and `last_visit` name events.
        let is_event = self.words.last().is_some_and(is_past)
            || self.words.len() > 1 && self.ends_with("in off out up")
            || self.has("checkin checkout first last next signup");
        self.suggests_dates()
            || !is_size && (is_event || self.has(WORDS) || self.words.iter().any(is_timed))
    }

    pub fn is_of_births(&self) -> bool {
        self.has("birth birthdate birthday born dob")
    }

    /// Whether its times are in UTC without saying so.
    pub fn is_in_utc(&self) -> bool {
        self.has("utc") || self.is_declared(&["with time zone", "timestamptz", "datetimeoffset"])
    }

    /// Whether its cells tell things apart, and measure nothing.
    pub fn is_of_codes(&self) -> bool {
        self.ends_with(
            "code fax id isbn key mobile no phone postcode ref sk sku tel telephone zip zipcode",
        ) || self.has("phone") && self.ends_with("number")
    }

    /// Whether `1.10` under it is two whole numbers.
    pub fn is_of_versions(&self) -> bool {
        self.has("build chapter clause firmware ip release rev revision section ver version")
    }

    /// Whether its cells measure something, so that `2.5` and `2.50` are the same.
    pub fn is_of_amounts(&self) -> bool {
        self.has(
            "amount balance cost discount distance fee height length price rate rating revenue \
             salary sales score tax temperature total value weight width",
        )
    }

    /// The seconds in one of the last field of `7:45`, if the name tells.
    pub fn last_clock_field(&self) -> Option<u32> {
        let of_hours = "arrival arrives closes departs departure end flight hour hours hrs opens \
                        overtime shift sleep start worked";
        let of_minutes = "lap min mins minutes pace song track";
        (self.has(of_hours).then_some(60)).or(self.has(of_minutes).then_some(1))
    }
}
