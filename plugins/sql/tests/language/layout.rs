//! A long query is laid out on several lines, and stays the same query.

use namebound_sql::lay_out;

use crate::analytics;
use crate::bench::Bench;

#[test]
fn clauses_stages_and_windows_get_lines_of_their_own() {
    let lines = "\
WITH ranked AS (
  SELECT name,
    SUM(amount) AS total_amount,
    RANK() OVER (PARTITION BY region ORDER BY SUM(amount) DESC) AS place
  FROM rep
  LEFT JOIN deal ON deal.rep_id = rep.id
  WHERE closed BETWEEN '2024-01-01' AND '2024-12-31'
    AND name <> 'from here, and (so on'
  GROUP BY rep.id
)
SELECT name, total_amount
FROM ranked
WHERE place <= 3";
    let query = Vec::from_iter(lines.lines().map(str::trim)).join(" ");
    assert_eq!(lay_out(&query.replace("( SELECT", "(SELECT").replace(" )", ")")), lines);
}

#[test]
fn a_short_query_or_one_that_dialects_read_differently_is_left_alone() {
    let names = "name, ".repeat(20);
    for query in [
        "SELECT name FROM rep WHERE pay > 1".to_owned(),
        format!(r"SELECT {names} 'it\'s, from here' FROM rep"),
        format!("SELECT {names} pay -- , from here"),
    ] {
        assert_eq!(lay_out(&query), query);
    }
}

#[test]
fn the_rows_stay_the_same() {
    let bench = Bench::new(&analytics::script());
    for example in analytics::all() {
        let code = bench.render(example[0], example[1]).code;
        let lines = lay_out(&code);
        assert_eq!(lines.contains('\n'), code.len() > 80, "{lines}");
        assert_eq!(bench.rows(&lines), bench.rows(&code), "{lines}");
    }
}
