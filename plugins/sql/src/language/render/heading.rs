//! Names the columns that a select computes.

use namebound_entity::{EntityId, name_words};

use super::Renderer;
use crate::cells::unit;
use crate::language::{Dialect, Expr, Item, Kw, Role, Select, shorthand};

/// The longest name that is made up, in bytes. PostgreSQL cuts names at 63.
const LONGEST: usize = 48;
/// How many calls deep a name tells of a value.
const DEEPEST: usize = 5;

impl Renderer<'_> {
    /// A value of the result, with a name unless its text reads well as one. The name is none of
    /// the `used` ones, and joins them.
    pub(super) fn headed(
        &mut self,
        select: &Select,
        value: &Expr,
        used: &mut Vec<String>,
    ) -> String {
        let dialect = self.tables.dialect;
        let text = self.label(value);
        let is_converted = self.in_asked_unit(value).is_some();
        let metric = self.metric_of(&self.unplanned(value)).map(Expr::Column);
        match value {
            _ if is_converted || metric.is_some() => {}
            Expr::Apply(Kw::CountRows, _) => return text,
            Expr::Apply(function, operands)
                if function.role() == Role::Aggregate
                    && !function.is_percentile()
                    && let Some(operand) = self.plain_operand(&operands[0]) =>
            {
                // SQLite names a value by its text, so that must not show how the cells are read.
                let plain = format!("{}{operand})", function.text());
                let is_plain = text == plain || dialect != Dialect::Sqlite;
                return if is_plain { text } else { format!("{text} AS {}", dialect.name(&plain)) };
            }
            Expr::Apply(..) | Expr::Subquery(_) => {}
            _ => return text,
        }
        let value = metric.as_ref().unwrap_or(value);
        let name = self.unique(&self.heading(select, value, is_converted), used);
        used.push(name.clone());
        format!("{text} AS {name}")
    }

    /// The operand of an aggregate, if it is a column.
    fn plain_operand(&mut self, operand: &Expr) -> Option<String> {
        match operand {
            Expr::Apply(Kw::Distinct, of) => {
                Some(format!("DISTINCT {}", self.plain_operand(&of[0])?))
            }
            _ => operand.column().map(|_| self.expr(operand)),
        }
    }

    /// A name for a value of the open select, which becomes a stage. It is none of the `used` ones.
    pub(super) fn name_in_stage(
        &mut self,
        select: &Select,
        value: &Expr,
        is_shown: bool,
        used: &[String],
    ) -> String {
        let is_converted = is_shown && self.in_asked_unit(value).is_some();
        let own = match value {
            Expr::Column(column) => Some(self.name(*column)),
            Expr::Output(_) => Some(self.expr(value)),
            _ => None,
        };
        own.filter(|own| !is_converted && !is_among(own, used)).unwrap_or_else(|| {
            self.unique(
                &self.heading(select, value, is_converted),
                &[used, &self.scope(0).outputs].concat(),
            )
        })
    }

    /// A name for each of the `values` of an inner select: a column's own where that is unique. No
    /// other is among `outer`, since those would hide it in the outer select's `ORDER BY`.
    pub(super) fn output_names(
        &self,
        select: &Select,
        values: &[&Expr],
        outer: &[String],
    ) -> Vec<String> {
        let name_of = |column: EntityId| self.tables.dialect.name(&self.tables[column].name);
        let below = select.inner.iter().flat_map(|inner| &inner.first.items);
        let below =
            Vec::from_iter(below.filter_map(|item| Item::value(item)?.column()).map(name_of));
        let is_sole =
            |name: &String| below.iter().filter(|it| it.eq_ignore_ascii_case(name)).count() < 2;
        let mut names = Vec::new();
        for value in values {
            let own = value.column().filter(|_| !matches!(value, Expr::Through(..))).map(name_of);
            let own = own.filter(|own| is_sole(own) && !is_among(own, &names));
            let name = own.unwrap_or_else(|| {
                self.unique(&self.heading(select, value, false), &[&names, outer].concat())
            });
            names.push(name);
        }
        names
    }

    /// A value's text under a name, which it may have already.
    pub(super) fn aliased(&self, text: String, name: &str) -> String {
        let qualifies =
            |start: &str| self.scope(0).sources.iter().any(|it| start == format!("{}.", it.1));
        let is_called =
            text.strip_suffix(name).is_some_and(|start| start.is_empty() || qualifies(start));
        if is_called { text } else { format!("{text} AS {name}") }
    }

    /// `stem`, numbered if the catalog or `used` has it, as the dialect writes it.
    pub(super) fn unique(&self, stem: &str, used: &[String]) -> String {
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let free = std::iter::once(stem.to_owned()).chain(numbered).filter(|it| !self.is_taken(it));
        free.map(|it| self.tables.dialect.name(&it))
            .find(|it| !is_among(it, used))
            .unwrap_or_default()
    }

    /// What to call a value, which may be shown in another unit than its column's.
    fn heading(&self, select: &Select, value: &Expr, is_converted: bool) -> String {
        let mut stem = match value {
            Expr::Column(column) if !is_converted && !self.tables.is_metric(*column) => {
                format!("{}_{}", self.words_of(self.tables.owner(*column)), self.words_of(*column))
            }
            _ => self.stem(select, value, DEEPEST).unwrap_or("value".into()),
        };
        if is_converted && let Some(asked) = self.asked_units(self.request.len()).first() {
            stem = format!("{}_in_{asked}", without_units(&stem));
        }
        if stem.len() > LONGEST || stem.is_empty() { "value".into() } else { stem }
    }

    fn words_of(&self, id: EntityId) -> String {
        name_words(&self.tables[id].name).join("_")
    }

    /// A few words for a value, unless it is too involved for that.
    fn stem(&self, select: &Select, value: &Expr, depth: usize) -> Option<String> {
        let depth = depth.checked_sub(1)?;
        let (function, operands) = match value {
            _ if let Some(metric) = self.metric_of(value) => return Some(self.words_of(metric)),
            Expr::Column(column) | Expr::Outer(column) => return Some(self.words_of(*column)),
            Expr::Through(keys, column) => {
                let role = self.role_name(*keys.last()?, self.tables.owner(*column));
                return Some(format!("{role}_{}", self.words_of(*column)));
            }
            Expr::Output(output) => {
                let inner = select.inner.as_ref()?;
                let own = self.stem(&inner.first, select.inner_value(output)?, depth);
                return own.or(value.column().map(|column| self.words_of(column)));
            }
            Expr::Subquery(query) => {
                return self.stem(&query.first, query.first.items.first()?.value()?, depth);
            }
            Expr::Literal(_) => return None,
            Expr::Apply(function, operands) => {
                shorthand::of(value).unwrap_or((*function, operands))
            }
        };
        let of = |at: usize| self.stem(select, operands.get(at)?, depth);
        let before = |word: &str| Some(of(0).map_or(word.into(), |own| format!("{word}_{own}")));
        let after = |word: &str| Some(of(0).map_or(word.into(), |own| format!("{own}_{word}")));
        let between = |word: &str, otherwise: &str| {
            let both = operands.iter().all(|it| it.column().is_some() || it.is_aggregate());
            let sides = of(0).zip(of(1)).filter(|(one, other)| both && one != other);
            Some(sides.map_or(otherwise.into(), |(one, other)| format!("{one}_{word}_{other}")))
        };
        use Kw::*;
        let word = match function {
            Sum if of(0).is_some_and(|own| own.starts_with("total")) => return before("sum_of"),
            Sum => return before("total"),
            Avg => return before("average"),
            Min => return before("min"),
            Max => return before("max"),
            Median => return before("median"),
            Percentile => {
                return before(&format!("p{}", operands[1].number()?.replace(['.', '-'], "_")));
            }
            Previous => return before("previous"),
            GroupConcat => return after("list"),
            Length => return after("length"),
            // Their edges are in the request's unit, which need not be the column's.
            Bucket => return Some(format!("{}_from", without_units(&of(0)?))),
            Bands => return Some(format!("{}_band", without_units(&of(0)?))),
            Plus => return between("plus", "total"),
            Minus => return between("minus", "difference"),
            Times | Divide if operands[1].is_literal() && operands[0].is_aggregate() => {
                return of(0);
            }
            Times => return between("times", "amount"),
            Divide => return between("per", "ratio"),
            Case if operands.len() == 2 && operands[1].number() == Some("1") => "matches",
            Case if operands.len() == 2 || operands.len() == 3 && operands[2].is_literal() => {
                return of(1).or(Some("category".into()));
            }
            Round | Coalesce | Real | Integer | Abs | NullIf | Distinct | Per
                if operands[0].column().is_none() =>
            {
                return of(0);
            }
            Round => return before("rounded"),
            Distinct => return of(0),
            Coalesce | Real | Integer | Abs | NullIf | Negative | Per => return after("value"),
            Lower | Upper | Trim | Substr | Replace => return after("text"),
            Concat => "combined",
            CountRows | CountIf | Count => "count",
            PercentOf | PercentIf => "percent",
            ShareIf => "share",
            RankLowest => "rank",
            Case => "category",
            Modulo => "remainder",
            Instr => "position",
            YearQuarter | StartOfQuarter => "quarter",
            YearMonth | StartOfMonth => "month",
            YearWeek | StartOfWeek => "week",
            StartOfYear => "year",
            Date => "day",
            YearsSince => "years",
            DaysLater | MonthsLater | YearsLater => "date",
            _ if function.is_span() => function.text().split(' ').next()?,
            _ => function.text(),
        };
        Some(name_words(word).join("_"))
    }
}

/// The name that one of a select's `items` gives to a value's text.
pub(super) fn name_of<'t>(text: &str, items: &'t [String]) -> Option<&'t str> {
    let name = items.iter().find_map(|item| item.strip_prefix(text)?.strip_prefix(" AS "))?;
    // A column's own name would be taken for the column, and one such as "SUM(fee)" helps no reader.
    (text.contains(['(', ' ']) && !name.contains('(')).then_some(name)
}

/// A name without the unit that it ends with, as `price` for `price_in_cents`.
fn without_units(name: &str) -> &str {
    let last = name.rsplit_once('_').filter(|(_, last)| !unit::named(last).is_empty());
    last.map_or(name, |(rest, _)| rest.trim_end_matches("_in"))
}

fn is_among(name: &str, names: &[String]) -> bool {
    names.iter().any(|other| other.eq_ignore_ascii_case(name))
}
