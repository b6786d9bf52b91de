//! A conversation's query as clauses, and the edits that follow-ups make to them.

use super::{FROM, NO_CONDITION};

/// Stands in a question's SQL for the conditions that follow-ups can edit.
pub const WHERE: &str = "§where";
/// Stand in other clauses for the first measure and the first group, whatever those become.
const MEASURE: &str = "§measure";
const GROUP: &str = "§group";

const OPPOSITES: [(&str, &str); 5] = [
    (" IS NULL", " IS NOT NULL"),
    (" NOT IN (", " IN ("),
    (" = ", " != "),
    (" > ", " <= "),
    (" < ", " >= "),
];

#[derive(Clone, Default)]
pub struct Clauses {
    /// The columns of a list, or else the measures.
    pub items: Vec<String>,
    pub filters: Vec<String>,
    is_measured: bool,
    /// What each group shows, and its key.
    groups: Vec<(String, String)>,
    having: Option<String>,
    order: Option<String>,
    limit: Option<String>,
    /// A whole query around [`WHERE`], in place of all but the filters.
    frame: Option<String>,
}

impl Clauses {
    pub fn filtered(filters: Vec<String>) -> Self {
        Self { filters, ..Self::default() }
    }

    /// The filters within a query, if its outermost select has them.
    pub fn within(self, query: &str) -> Option<Self> {
        let (before, after) = query.split_once(WHERE)?;
        let is_plain =
            before.contains(FROM) && !before.contains("(SELECT") && !after.contains(WHERE);
        is_plain.then(|| Self { frame: Some(query.to_owned()), ..self })
    }

    pub fn measure(&self) -> Option<&str> {
        self.items.first().filter(|_| self.is_measured).map(String::as_str)
    }

    pub fn group(&self) -> Option<&str> {
        self.groups.first().map(|(shown, _)| shown.as_str())
    }

    /// The SQL whose columns a new condition keeps off.
    pub fn filters_and_groups(&self) -> String {
        let framed = self.frame.iter().filter_map(|it| Some(it.split_once(" WHERE ")?.1));
        let groups = self.groups.iter().map(|(shown, _)| shown.as_str());
        Vec::from_iter(self.filters.iter().map(String::as_str).chain(groups).chain(framed))
            .join(" ")
    }

    /// The guards that hold.
    pub fn states(&self) -> Vec<&'static str> {
        let is_descending = self.order.as_ref().is_some_and(|it| it.ends_with(" DESC"));
        let states = [
            ("is-list", !self.is_measured && self.frame.is_none()),
            ("is-total", self.is_measured && self.groups.is_empty()),
            ("is-grouped", !self.groups.is_empty()),
            ("is-by-one", self.groups.len() == 1),
            ("is-by-time", self.groups.len() == 1 && self.groups[0].0.contains('(')),
            ("is-one-measure", self.is_measured && self.items.len() == 1),
            ("is-count", self.items == ["COUNT(*)"]),
            ("is-sum", self.measure().is_some_and(|it| it == "COUNT(*)" || it.starts_with("SUM("))),
            ("is-sorted", self.order.is_some()),
            ("is-descending", is_descending),
            ("is-limited", self.limit.is_some()),
            ("is-one-row", self.limit.as_deref() == Some("1")),
            ("is-one-filter", self.filters.len() == 1),
        ];
        states.into_iter().filter_map(|(name, holds)| holds.then_some(name)).collect()
    }

    /// The clauses after some edits with `;` between them, unless one does not apply.
    pub fn edited(mut self, edits: &str, focus: &str) -> Option<Self> {
        for edit in edits.split("; ") {
            let (verb, sql) = edit.split_once(' ').unwrap_or((edit, ""));
            self.edit(verb, sql, focus)?;
        }
        // A window over a measure that has changed, or over other groups, would mislead.
        let has_window = self.items.iter().any(|item| item.contains(MEASURE));
        (!self.items.is_empty() || self.frame.is_some()).then_some(())?;
        (!has_window || self.groups.len() == 1).then_some(self)
    }

    /// `focus` is the filter or the item that the turn speaks of.
    pub fn edit(&mut self, verb: &str, sql: &str, focus: &str) -> Option<()> {
        let own = || sql.to_owned();
        let group = || sql.split_once(" BY ").map_or((own(), own()), |(a, b)| (a.into(), b.into()));
        let is_whole = self.limit.is_none() && self.having.is_none();
        let is_set = self.frame.is_some()
            || self.items.iter().any(|item| item.starts_with("DISTINCT "))
            || self.limit.as_ref().is_some_and(|limit| limit.starts_with("per("));
        match verb {
            "where" if !self.filters.contains(&own()) => self.filters.push(own()),
            "instead" => *self.filters.iter_mut().find(|it| *it == focus)? = own(),
            "unfilter" => self.filters.retain(|filter| filter != focus),
            "unfilter-all" if self.frame.is_none() => self.filters.clear(),
            _ if is_set => return None,
            "list" | "measure" => {
                let is_measured = verb == "measure";
                if is_measured != self.is_measured {
                    is_whole.then_some(())?;
                    *self = Self { is_measured, ..Self::filtered(self.filters.clone()) };
                }
                self.having.is_none().then_some(())?;
                self.items = match is_measured {
                    true => vec![own()],
                    false => sql.split(", ").map(str::to_owned).collect(),
                };
            }
            "show" => {
                let is_in_the_way = |it: &String| it.ends_with(".*") || sql.contains(it.as_str());
                (!self.items.iter().any(is_in_the_way)).then_some(())?;
                self.items.push(own());
            }
            "hide" => self.items.retain(|item| item != focus),
            "group" if self.is_measured && self.having.is_none() => self.groups = vec![group()],
            "subgroup" if self.groups.len() == 1 && is_whole && self.groups[0] != group() => {
                self.groups.push(group());
            }
            "ungroup" if is_whole => {
                self.groups.clear();
                self.order = None;
            }
            "having" if self.having.is_none() => self.having = Some(own()),
            "order" => self.order = Some(own()),
            "reverse" => {
                let order = self.order.take()?;
                self.order =
                    Some(order.strip_suffix(" DESC").map_or(format!("{order} DESC"), Into::into));
            }
            "limit" => self.limit = Some(own()),
            "unlimit" => self.limit = None,
            _ => return None,
        }
        Some(())
    }

    pub fn sql(&self) -> String {
        let filters = match self.filters.is_empty() {
            true => NO_CONDITION.to_owned(),
            false => self.filters.join(" AND "),
        };
        if let Some(frame) = &self.frame {
            return frame.replace(WHERE, &filters);
        }
        let (shown, keys): (Vec<_>, Vec<_>) = self.groups.iter().cloned().unzip();
        let items = [shown, self.items.clone()].concat().join(", ");
        let keys = Some(keys.join(", ")).filter(|keys| !keys.is_empty());
        let mut sql = format!("SELECT {items} FROM {FROM} WHERE {filters}");
        for (keyword, clause) in [
            ("GROUP BY", &keys),
            ("HAVING", &self.having),
            ("ORDER BY", &self.order),
            ("LIMIT", &self.limit),
        ] {
            sql.extend(clause.iter().map(|clause| format!(" {keyword} {clause}")));
        }
        sql.replace(MEASURE, self.measure().unwrap_or_default())
            .replace(GROUP, self.group().unwrap_or_default())
    }
}

/// The condition that the other rows meet, for one that is a single test.
pub fn opposite(condition: &str, is_flag: bool) -> Option<String> {
    let flags = [(" = 1", " = 0")];
    let pairs = if is_flag { &flags[..] } else { &OPPOSITES[..] };
    let mut swaps = pairs.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
    let (from, to) = swaps.find(|(from, _)| condition.contains(from))?;
    (!condition.contains(" AND ")).then(|| condition.replacen(from, to, 1))
}

/// The slots that a filter or a measure fills, each with its words and its SQL: `old` is the value
/// of a test and `old-test` what comes before that, and `old-function` is an aggregate's name.
pub fn pieces(sql: &str) -> Vec<(&'static str, String, &str)> {
    let mut pieces = Vec::new();
    let guards = [
        ("is-by-year", sql.starts_with("strftime('%Y',")),
        ("is-by-month", sql.starts_with("strftime('%Y-%m',")),
        ("is-recent", sql.contains(" >= date('now', '-")),
        ("is-null-test", sql.ends_with(" NULL")),
    ];
    pieces.extend(guards.into_iter().filter(|it| it.1).map(|it| (it.0, String::new(), "")));
    if let Some((function, _)) = sql.split_once("(§").filter(|_| !sql.contains(' ')) {
        pieces.push(("old-function", String::new(), function));
    }
    for operator in [" = ", " > ", " >= ", " < ", " <= "] {
        let Some((subject, value)) = sql.split_once(operator) else { continue };
        if !value.contains(['§', '(']) && !value.contains("''") {
            let words = value.trim_matches('\'').replace('_', " ");
            pieces.push(("old", words, value));
            pieces.push((
                "old-test",
                String::new(),
                sql[..subject.len() + operator.len()].trim_end(),
            ));
            pieces.extend((operator == " = ").then(|| ("is-equal", String::new(), "")));
        }
    }
    pieces
}
