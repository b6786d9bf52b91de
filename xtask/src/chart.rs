//! Line charts, as SVG.

const SIZE: [f64; 2] = [760.0, 440.0];
/// The edges of the plotted area: left and right, then bottom and top.
const ACROSS: [f64; 2] = [80.0, 720.0];
const UP: [f64; 2] = [360.0, 50.0];
/// The height of a line of the key.
const KEY_LINE: f64 = 20.0;
/// The common kinds of colour blindness keep these apart.
const COLOURS: [&str; 6] = ["#b8500a", "#1463b8", "#00805e", "#a8477d", "#8a7400", "#222222"];
const MIDDLE: &str = r#"text-anchor="middle""#;

/// Lines over a grid, with a key below.
pub struct Chart<'a> {
    /// Stands above the chart.
    pub title: &'a str,
    /// What the horizontal axis counts.
    pub across: &'a str,
    /// A note in small print, at the bottom.
    pub caption: &'a str,
    /// The horizontal axis, and then the vertical one.
    pub axes: [Axis; 2],
    /// The lines, in the order of the key.
    pub series: Vec<Series>,
}

/// A linear scale.
pub struct Axis {
    /// The values at its two ends.
    pub range: [f64; 2],
    /// The values that get a grid line, with their labels.
    pub marks: Vec<(f64, String)>,
}

/// One line.
pub struct Series {
    /// What the key calls it.
    pub name: String,
    /// Each with a label, which may be empty.
    pub points: Vec<([f64; 2], String)>,
}

impl Axis {
    fn place(&self, value: f64, [from, to]: [f64; 2]) -> f64 {
        (from + (to - from) * (value - self.range[0]) / (self.range[1] - self.range[0])).round()
    }
}

impl Chart<'_> {
    /// The text of an SVG file.
    pub fn svg(&self) -> String {
        let [left, right] = ACROSS;
        let [bottom, top] = UP;
        let [across, up] = &self.axes;
        let width = SIZE[0];
        let height = SIZE[1] + KEY_LINE * self.series.len().div_ceil(2) as f64;
        let mut parts = vec![
            format!(
                r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" fill="#222">"##
            ),
            format!(r#"<rect width="{width}" height="{height}" fill="white"/>"#),
            text([left, 28.0], r#"font-size="16""#, self.title),
            text([left.midpoint(right), bottom + 42.0], MIDDLE, self.across),
            text([left, height - 12.0], r##"font-size="11" fill="#666""##, self.caption),
        ];
        for (value, label) in &up.marks {
            let y = up.place(*value, UP);
            parts.push(format!(r##"<path d="M{left} {y}H{right}" stroke="#ddd"/>"##));
            parts.push(text([left - 8.0, y + 4.0], r#"text-anchor="end""#, label));
        }
        for (value, label) in &across.marks {
            let x = across.place(*value, ACROSS);
            parts.push(format!(r##"<path d="M{x} {top}V{bottom}" stroke="#ddd"/>"##));
            parts.push(text([x, bottom + 20.0], MIDDLE, label));
        }
        parts.extend(self.series.iter().enumerate().map(|(at, series)| self.line(at, series)));
        parts.join("\n") + "\n</svg>\n"
    }

    fn line(&self, at: usize, Series { name, points }: &Series) -> String {
        let place = |[x, y]: [f64; 2]| [self.axes[0].place(x, ACROSS), self.axes[1].place(y, UP)];
        let corners = points.iter().map(|point| place(point.0)).map(|[x, y]| format!("{x},{y}"));
        let colour = COLOURS[at % COLOURS.len()];
        let corners = Vec::from_iter(corners).join(" ");
        let key = [ACROSS[0] + 400.0 * (at % 2) as f64, UP[0] + 72.0 + KEY_LINE * (at / 2) as f64];
        let mut parts = vec![
            format!(r#"<g fill="{colour}">"#),
            format!(
                r#"<polyline points="{corners}" fill="none" stroke="{colour}" stroke-width="2"/>"#
            ),
            text(key, "", &format!("● {name}")),
        ];
        for (point, label) in points {
            let [x, y] = place(*point);
            parts.push(format!(r#"<circle cx="{x}" cy="{y}" r="3.5"/>"#));
            let style = r#"text-anchor="middle" font-size="11""#;
            parts.extend((!label.is_empty()).then(|| text([x - 8.0, y - 10.0], style, label)));
        }
        parts.join("\n") + "\n</g>"
    }
}

fn text([x, y]: [f64; 2], style: &str, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    format!(r#"<text x="{x}" y="{y}" {style}>{words}</text>"#)
}
