//! Time against entities, on logarithmic axes.

use xtask::chart::{Axis, Chart, Series};

use super::report::time;

/// Each series has its name, and entities with seconds.
pub fn svg(series: [(&str, Vec<(usize, f64)>); 2], caption: &str) -> String {
    let series = series.map(|(name, points)| {
        let point = |(count, seconds)| ([count as f64, seconds].map(f64::log10), time(seconds));
        Series { name: name.into(), points: points.into_iter().map(point).collect() }
    });
    let powers = || series.iter().flat_map(|it| &it.points).map(|point| point.0[1]);
    // A label stands above each point.
    let range = [
        powers().fold(f64::MAX, f64::min).floor(),
        (powers().fold(f64::MIN, f64::max) + 0.2).ceil(),
    ];
    let times = (range[0] as i32..=range[1] as i32).map(|power| match 10_f64.powi(power) {
        seconds if power < 0 => (power.into(), format!("{:.0} ms", seconds * 1e3)),
        seconds => (power.into(), format!("{seconds} s")),
    });
    let counts = [(2.0, "100"), (3.0, "1,000"), (4.0, "10,000"), (5.0, "100,000")];
    let axes = [
        Axis { range: [1.25, 5.1], marks: counts.map(|(at, label)| (at, label.into())).into() },
        Axis { range, marks: times.collect() },
    ];
    let title = "Time to answer one question, warm, beam 5";
    let across = "Tables and columns in the database";
    Chart { title, across, caption, axes, series: series.into() }.svg()
}
