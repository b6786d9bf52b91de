//! The ordinary vocabulary. Packs refer to a keyword by its text, so its meaning is fixed for ever.

use namebound_entity::Token;

/// The part that a keyword plays in the grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It has a rule of its own.
    Syntax,
    SetOperator,
    Comparison,
    /// It tests its left side against a piece of text.
    Pattern,
    /// It tests whether its left side lies between the start of a period and today.
    ToDate,
    /// It joins two values, at the level of `+`.
    Additive,
    /// It joins two values, at the level of `*`.
    Multiplicative,
    /// It opens a call on one value.
    Aggregate,
    /// It opens a call with a least and a greatest number of arguments.
    Function(usize, usize),
    /// It opens a call that sets a row's value against those of other rows.
    Window,
    /// It opens a call that puts a value in one of several ranges.
    Bucket,
    /// It is a value with no arguments.
    Clock,
    /// It names a day or a longer period near today, and is short for a longer value.
    Period,
    /// It is followed by a whole number, which it counts from now.
    Ago,
    /// Its text is a whole number.
    Whole,
    /// Its text is a quoted string.
    Code,
    /// Any other literal.
    Constant,
    /// It names a computed column of an inner query.
    Output,
    /// Only trees hold it, and no pack knows it. These come last, so they take no token's number.
    Internal,
}

macro_rules! keywords {
    ($($role:expr => { $($name:ident $text:literal $gloss:literal,)* })*) => {
        /// A keyword. Its discriminant is its index in [`Kw::ALL`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kw { $($($name,)*)* }

        impl Kw {
            pub const ALL: &[Self] = &[$($(Self::$name,)*)*];

            pub fn text(self) -> &'static str {
                match self { $($(Self::$name => $text,)*)* }
            }

            pub fn gloss(self) -> &'static str {
                match self { $($(Self::$name => $gloss,)*)* }
            }

            pub fn role(self) -> Role {
                match self { $($(Self::$name)|* => $role,)* }
            }
        }
    };
}

keywords! {
    Role::Syntax => {
        Select "SELECT" "select",
        Distinct "DISTINCT" "distinct",
        Star "*" "everything",
        AllOf "ALL OF" "all details",
        Comma "," ",",
        From "FROM" "from",
        FromQuery "FROM (" "among",
        LeftJoin "LEFT JOIN" "including",
        Via "VIA" "via",
        Through "THROUGH" "whose",
        On "ON" "join on",
        Where "WHERE" "where",
        GroupBy "GROUP BY" "group each",
        Having "HAVING" "having",
        OrderBy "ORDER BY" "order sort",
        Desc "DESC" "descending",
        Limit "LIMIT" "limit",
        LimitOne "LIMIT 1" "top one",
        Offset "OFFSET" "skip",
        Open "(" "(",
        Close ")" ")",
        And "AND" "and",
        Or "OR" "or",
        Not "NOT" "not",
        Either "EITHER (" "either",
        In "IN (" "in",
        Exists "EXISTS (" "exists",
        Outer "OUTER" "their own",
        Between "BETWEEN" "between",
        IsNull "IS NULL" "missing",
        IsNotNull "IS NOT NULL" "known",
        Case "CASE WHEN" "if",
        When "WHEN" "when",
        Then "THEN" "then",
        Else "ELSE" "otherwise",
        End "END" "end",
        Negative "NEGATIVE" "negative",
        Concat "||" "combined with",
        CountRows "COUNT(*)" "how many",
        CountIf "COUNT IF(" "count if",
        PercentIf "PERCENT IF(" "what percent",
        ShareIf "SHARE IF(" "share fraction",
        TextOpen "<text>" "quote",
        TextClose "</text>" "\"",
    }
    Role::SetOperator => {
        Union "UNION" "union",
        UnionAll "UNION ALL" "together",
        Intersect "INTERSECT" "both",
        Except "EXCEPT" "except",
    }
    Role::Comparison => {
        Equal "=" "equals",
        NotEqual "!=" "other than",
        Less "<" "less",
        AtMost "<=" "at most",
        Greater ">" "greater",
        AtLeast ">=" "at least",
    }
    Role::Pattern => {
        Contains "CONTAINS" "contains",
        StartsWith "STARTS WITH" "starts",
        EndsWith "ENDS WITH" "ends",
    }
    Role::Additive => {
        Plus "+" "plus",
        Minus "-" "minus difference",
    }
    Role::Multiplicative => {
        Times "TIMES" "times",
        Divide "/" "divided ratio",
        PercentOf "PERCENT OF" "percentage",
        Modulo "%" "remainder",
    }
    Role::Aggregate => {
        Count "COUNT(" "count",
        Sum "SUM(" "total sum",
        Avg "AVG(" "average",
        Min "MIN(" "minimum",
        Max "MAX(" "maximum",
        GroupConcat "GROUP_CONCAT(" "list",
    }
    Role::Function(1, 1) => {
        Abs "ABS(" "absolute",
        Length "LENGTH(" "length",
        Lower "LOWER(" "lower case",
        Upper "UPPER(" "upper case",
        Trim "TRIM(" "trim",
        Real "REAL(" "numeric",
        Integer "INTEGER(" "whole number",
        Year "YEAR(" "year",
        Quarter "QUARTER(" "quarter",
        Month "MONTH(" "month",
        YearMonth "YEAR_MONTH(" "monthly",
        Week "WEEK(" "week",
        YearWeek "YEAR_WEEK(" "weekly",
        Day "DAY(" "day",
        Weekday "WEEKDAY(" "weekday",
        Hour "HOUR(" "hour",
        Date "DATE(" "date",
        StartOfWeek "START OF WEEK(" "Monday",
        StartOfMonth "START OF MONTH(" "this month",
        StartOfYear "START OF YEAR(" "this year",
        Age "AGE(" "age",
        YearsSince "YEARS SINCE(" "years since",
    }
    Role::Function(1, 2) => {
        Round "ROUND(" "rounded",
    }
    Role::Function(2, 2) => {
        Instr "INSTR(" "position",
        NullIf "NULLIF(" "unless",
        DaysBetween "DAYS BETWEEN(" "days between",
        DaysLater "DAYS LATER(" "days later",
        MonthsLater "MONTHS LATER(" "months later",
        YearsLater "YEARS LATER(" "years later",
    }
    Role::Function(2, 3) => {
        Substr "SUBSTR(" "characters",
    }
    Role::Function(2, 4) => {
        Coalesce "COALESCE(" "default",
    }
    Role::Function(3, 3) => {
        Replace "REPLACE(" "replace",
    }
    Role::Clock => {
        Today "TODAY" "today",
        Now "NOW" "now",
    }
    Role::Period => {
        Yesterday "YESTERDAY" "yesterday",
        Tomorrow "TOMORROW" "tomorrow",
        ThisWeek "THIS WEEK" "this week",
        LastWeek "LAST WEEK" "last week",
        NextWeek "NEXT WEEK" "next week",
        ThisMonth "THIS MONTH" "this month",
        LastMonth "LAST MONTH" "last month",
        NextMonth "NEXT MONTH" "next month",
        ThisYear "THIS YEAR" "this year",
        LastYear "LAST YEAR" "last year",
        NextYear "NEXT YEAR" "next year",
    }
    Role::Ago => {
        HoursAgo "HOURS AGO" "hours ago",
        DaysAgo "DAYS AGO" "days ago",
        WeeksAgo "WEEKS AGO" "weeks ago",
        MonthsAgo "MONTHS AGO" "months ago",
        YearsAgo "YEARS AGO" "years ago",
        HoursAhead "HOURS AHEAD" "next hours",
        DaysAhead "DAYS AHEAD" "next days",
        WeeksAhead "WEEKS AHEAD" "next weeks",
        MonthsAhead "MONTHS AHEAD" "next months",
        YearsAhead "YEARS AHEAD" "next years",
    }
    Role::Whole => {
        Zero "0" "zero",
        One "1" "one",
        Two "2" "two",
        Three "3" "three",
        Four "4" "four",
        Five "5" "five",
        Six "6" "six",
        Seven "7" "seven",
        Eight "8" "eight",
        Nine "9" "nine",
        Ten "10" "ten",
        Eleven "11" "eleven",
        Twelve "12" "twelve",
        TwentyFour "24" "24",
        Thirty "30" "thirty",
        Sixty "60" "sixty",
        Hundred "100" "hundred",
        DaysInYear "365" "365",
        Thousand "1000" "thousand",
    }
    Role::Code => {
        CodeF "'F'" "female",
        CodeM "'M'" "male",
        CodeT "'T'" "T",
        CodeY "'Y'" "Y",
        CodeN "'N'" "N",
        CodeYes "'yes'" "yes",
        CodeNo "'no'" "no",
        Empty "''" "empty",
        Space "' '" "space",
        CodeComma "','" "comma",
        CommaSpace "', '" "separated",
        Dollar "'$'" "dollar",
    }
    Role::Constant => {
        True "TRUE" "true",
        False "FALSE" "false",
        Null "NULL" "null",
        Placeholder "<val>" "some value",
    }
    Role::Output => {
        FirstOutput "<output 1>" "result",
        SecondOutput "<output 2>" "second result",
        ThirdOutput "<output 3>" "third result",
    }
    // A checkpoint refers to keywords by their places, so new ones go after those of a release.
    Role::Syntax => {
        Each "PER" "in each",
        Per "PER(" "per",
        Category "<category>" "category",
        Missing "<missing>" "unknown",
    }
    Role::ToDate => {
        WeekToDate "WEEK TO DATE" "week to date",
        MonthToDate "MONTH TO DATE" "month to date",
        QuarterToDate "QUARTER TO DATE" "quarter to date",
        YearToDate "YEAR TO DATE" "year to date",
    }
    Role::Aggregate => {
        Median "MEDIAN(" "median",
        Percentile "PERCENTILE(" "percentile",
    }
    Role::Window => {
        Rank "RANK(" "rank",
        RankLowest "RANK LOWEST(" "rank lowest",
        Tile "TILE(" "quartile",
        RunningTotal "RUNNING TOTAL(" "cumulative",
        MovingAverage "MOVING AVERAGE(" "moving average",
        Previous "PREVIOUS(" "previous",
        Change "CHANGE(" "change",
        PercentChange "PERCENT CHANGE(" "percent growth",
        PercentOfTotal "PERCENT OF TOTAL(" "percent of total",
        ShareOfTotal "SHARE OF TOTAL(" "fraction of total",
    }
    Role::Bucket => {
        Bucket "BUCKET(" "bucket",
        Bands "BANDS(" "ranges",
    }
    Role::Function(1, 1) => {
        YearQuarter "YEAR_QUARTER(" "quarterly",
        Minute "MINUTE(" "minute",
        StartOfQuarter "START OF QUARTER(" "start of quarter",
    }
    Role::Function(2, 2) => {
        SecondsBetween "SECONDS BETWEEN(" "seconds between",
        MinutesBetween "MINUTES BETWEEN(" "minutes between",
        HoursBetween "HOURS BETWEEN(" "hours between",
        MonthsBetween "MONTHS BETWEEN(" "months between",
        YearsBetween "YEARS BETWEEN(" "years between",
    }
    Role::Period => {
        ThisQuarter "THIS QUARTER" "this quarter",
        LastQuarter "LAST QUARTER" "last quarter",
        NextQuarter "NEXT QUARTER" "next quarter",
    }
    Role::Ago => {
        SecondsAgo "SECONDS AGO" "seconds ago",
        MinutesAgo "MINUTES AGO" "minutes ago",
        QuartersAgo "QUARTERS AGO" "quarters ago",
        SecondsAhead "SECONDS AHEAD" "next seconds",
        MinutesAhead "MINUTES AHEAD" "next minutes",
        QuartersAhead "QUARTERS AHEAD" "next quarters",
    }
    Role::Whole => {
        TwentyFive "25" "25",
        SeventyFive "75" "75",
    }
    Role::Internal => {
        GrandTotal "GRAND TOTAL(" "the sum over all rows",
        Distance "DISTANCE(" "how many places a row lies from a percentile",
    }
}

impl Kw {
    /// The keywords that play a role, in order.
    pub fn with_role(role: Role) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |keyword| keyword.role() == role)
    }

    /// The string that a [`Role::Code`] keyword stands for.
    pub fn code(self) -> &'static str {
        self.text().trim_matches('\'')
    }

    /// Whether its value is a day, with no time of day.
    pub fn gives_a_date(self) -> bool {
        use Kw::*;
        matches!(self, Date | Today | StartOfWeek | StartOfMonth | StartOfQuarter | StartOfYear)
            || self.role() == Role::Ago && !self.gives_a_time()
            || matches!(self, DaysLater | MonthsLater | YearsLater)
    }

    /// The sign and the unit of a [`Role::Ago`] keyword: `-` and `days` for `DAYS AGO`.
    pub fn shift(self) -> Option<(char, String)> {
        let (unit, direction) = self.text().split_once(' ').filter(|_| self.role() == Role::Ago)?;
        Some((if direction == "AGO" { '-' } else { '+' }, unit.to_lowercase()))
    }

    /// Whether it gives a date with a time of day.
    pub fn gives_a_time(self) -> bool {
        use Kw::*;
        matches!(self, Now | HoursAgo | MinutesAgo | SecondsAgo)
            || matches!(self, HoursAhead | MinutesAhead | SecondsAhead)
    }

    /// Whether it measures the time from its second operand to its first.
    pub fn is_span(self) -> bool {
        use Kw::*;
        self.seconds_in_unit().is_some()
            || matches!(self, DaysBetween | MonthsBetween | YearsBetween)
    }

    /// The seconds in the unit of a span that is counted on the clock.
    pub fn seconds_in_unit(self) -> Option<u32> {
        match self {
            Self::SecondsBetween => Some(1),
            Self::MinutesBetween => Some(60),
            Self::HoursBetween => Some(3600),
            _ => None,
        }
    }

    /// Whether it is an aggregate that picks from its rows in their order.
    pub fn is_percentile(self) -> bool {
        matches!(self, Self::Median | Self::Percentile)
    }

    /// Whether it is a window whose second operand puts the rows in order of time.
    pub fn follows_time(self) -> bool {
        use Kw::*;
        matches!(self, RunningTotal | MovingAverage | Previous | Change | PercentChange)
    }

    /// Whether it is a window that has a number before the keys of its partition.
    pub fn takes_a_count(self) -> bool {
        matches!(self, Self::Tile | Self::MovingAverage | Self::Distance)
    }

    /// Whether its first operand is a date.
    pub fn takes_a_date(self) -> bool {
        use Kw::*;
        self.is_date_part()
            || self.is_span()
            || matches!(self, YearQuarter | YearMonth | YearWeek | Date)
            || matches!(self, StartOfWeek | StartOfMonth | StartOfQuarter | StartOfYear)
            || matches!(self, Age | YearsSince | DaysLater | MonthsLater | YearsLater)
    }

    /// Whether it takes a date apart into a number.
    pub fn is_date_part(self) -> bool {
        use Kw::*;
        matches!(self, Year | Quarter | Month | Week | Day | Weekday | Hour | Minute)
    }
}

impl From<Kw> for Token {
    fn from(keyword: Kw) -> Self {
        Self::Keyword(keyword as usize)
    }
}
