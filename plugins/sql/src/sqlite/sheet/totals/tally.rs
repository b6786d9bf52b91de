//! Adds rows up, and compares the result with a row that may be their total.

use super::grid::{Figure, Grid};
use super::summary::Statistic;

/// The share of a sum of whole numbers that rounding may explain. Small ones are mostly counts.
const WHOLE_SLACK: f64 = 0.04;

#[derive(Clone, Default)]
pub(super) struct Tally {
    /// How many rows had a number.
    pub rows: usize,
    columns: Vec<Sum>,
}

#[derive(Clone, Copy, Default)]
struct Sum {
    count: usize,
    total: f64,
    least: f64,
    most: f64,
    /// The most decimal places of any cell. A spreadsheet leaves out zeros at the end.
    places: u8,
}

/// How a row's numbers stand to a tally, in counts of columns.
#[derive(Default)]
struct Comparison {
    equal: usize,
    /// Within the range of the rows, as a rate or a mean price is.
    between: usize,
    /// In a column where the rows have nothing.
    alone: usize,
    different: usize,
}

impl Tally {
    pub fn add(&mut self, grid: &Grid, row: usize) {
        self.rows += usize::from(grid.has_figures(row));
        for (at, figure) in grid.figures(row).enumerate() {
            if at == self.columns.len() {
                self.columns.push(Sum::default());
            }
            if let Some(figure) = figure {
                self.columns[at].add(figure);
            }
        }
    }

    /// Whether `row` is its total. A label vouches for numbers that no sum explains.
    pub fn is_summed_by(&self, grid: &Grid, row: usize) -> bool {
        let Comparison { equal, between, alone, different } = self.compare(grid, row, 1.0);
        if grid.labels.contains_key(&row) {
            equal > different
        } else {
            equal > 0 && equal >= between && alone + different == 0
        }
    }

    /// Whether it would be the total of `row` if each number were counted twice, or three times.
    pub fn is_multiple_of(&self, grid: &Grid, row: usize) -> bool {
        [2.0, 3.0].into_iter().any(|times| {
            let comparison = self.compare(grid, row, times);
            self.rows as f64 >= 2.0 * times && comparison.equal > comparison.different
        })
    }

    /// Whether every number in `row` is that statistic of its column.
    pub fn has(&self, statistic: Statistic, grid: &Grid, row: usize) -> bool {
        self.columns.iter().zip(grid.figures(row)).all(|(sum, figure)| {
            figure.is_none_or(|Figure { value, .. }| match statistic {
                Statistic::Count => value == sum.count as f64 || value == self.rows as f64,
                Statistic::Most => value == sum.most,
                Statistic::Least => value == sum.least,
                Statistic::Median => (sum.least..=sum.most).contains(&value),
            })
        })
    }

    fn compare(&self, grid: &Grid, row: usize, times: f64) -> Comparison {
        let label = grid.labels.get(&row);
        let is_mean = label.is_some_and(|label| label.is_mean);
        let mut comparison = Comparison::default();
        for (sum, figure) in self.columns.iter().zip(grid.figures(row)) {
            let Some(figure) = figure else { continue };
            let value = figure.value;
            let share = if is_mean { sum.count as f64 } else { times };
            // A count of distinct things lies between the largest part and the sum.
            let most = if label.is_some() { sum.most.max(sum.total) } else { sum.most };
            if sum.count == 0 {
                comparison.alone += 1;
            } else if sum.equals(figure, share) {
                comparison.equal += usize::from(sum.least != 0.0 || sum.most != 0.0);
            } else if !(sum.least..=most).contains(&value) {
                comparison.different += 1;
            } else if sum.least < sum.most {
                comparison.between += 1;
            }
        }
        comparison
    }
}

impl Sum {
    fn add(&mut self, figure: Figure) {
        let is_first = self.count == 0;
        self.least = if is_first { figure.value } else { self.least.min(figure.value) };
        self.most = if is_first { figure.value } else { self.most.max(figure.value) };
        self.count += 1;
        self.total += figure.value;
        self.places = self.places.max(figure.places);
    }

    /// Whether the figure is the total divided by `share`, had every number been rounded for show.
    fn equals(&self, figure: Figure, share: f64) -> bool {
        let half_unit = |places: u8| 0.5 * 10_f64.powi(-i32::from(places));
        let count = self.count as f64;
        let mut of_rows = if self.count > 1 { count * half_unit(self.places) } else { 0.0 };
        if self.places == 0 {
            of_rows = of_rows.min(WHOLE_SLACK * self.total.abs());
        }
        let of_floats = 1e-12 * count * self.most.abs().max(self.least.abs());
        let slack = (of_rows + of_floats) / share + half_unit(figure.places);
        (self.total / share - figure.value).abs() < slack
    }
}
