//! Rows that are no data: totals, units, and what a report prints on each page.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::{Folder, open, rows};

/// The rows of a file whose lines are parted by ` / `, joined in the same way.
fn kept(lines: &str) -> String {
    let folder = Folder::new();
    rows(&folder.file("t.csv", lines.replace(" / ", "\n")), "SELECT * FROM t").join(" / ")
}

#[test]
fn every_form_of_report_gives_the_same_rows() {
    for body in [
        "East,Tea,100 / East,Jam,50 / West,Tea,70 / West,Jam,30 / ,,250",
        "East,Tea,$100 / East,Jam,$50 / West,Tea,$70 / West,Jam,$30 / TOTAL:,4,$250",
        "Total,,250 / East,Tea,100 / East,Jam,50 / West,Tea,70 / West,Jam,30",
        "East,Tea,100 / East,Jam,50 / West,Tea,70 / West,Jam,30 / ,Total,251 / ,Average,62.5",
        // Excel's subtotals, below and above.
        "East,Tea,100 / East,Jam,50 / East Total,,150 / West,Tea,70 / West,Jam,30 / \
         West Total,,100 / Grand Total,,250",
        "Grand Total,,250 / East Total,,150 / East,Tea,100 / East,Jam,50 / West Total,,100 / \
         West,Tea,70 / West,Jam,30",
        "East,Tea,100 / East,Jam,50 / ,,150 / West,Tea,70 / West,Jam,30 / ,,100 / ,,250",
        "East,Tea,100 / East,Jam,50 / Subtotal,,150 / West,Tea,70 / West,Jam,30 / Subtotal,,100",
        "All,,250 / East,Tea,100 / East,Jam,50 / East,Total,150 / West,Tea,70 / West,Jam,30 / \
         West,Total,100",
        // Pivot tables in tabular and outline form, and a ledger with headings.
        "East,Tea,100 / ,Jam,50 / East Total,,150 / West,Tea,70 / ,Jam,30 / West Total,,100 / \
         Grand Total,,250",
        "East,,150 / ,Tea,100 / ,Jam,50 / West,,100 / ,Tea,70 / ,Jam,30 / Grand Total,,250",
        "East,, / ,Tea,100 / ,Jam,50 / Total for East,,150 / West,, / ,Tea,70 / ,Jam,30 / \
         Total for West,,100",
        // SQL's ROLLUP and CUBE.
        "East,Tea,100 / East,Jam,50 / East,,150 / West,Tea,70 / West,Jam,30 / West,,100 / ,,250",
        ",,250 / East,Tea,100 / East,Jam,50 / West,Tea,70 / West,Jam,30 / West,,100 / East,,150 / \
         ,Tea,170 / ,Jam,80",
        "East,Tea,100 / East,Jam,50 / West,Tea,70 / West,Jam,30 / Total East,,150 / Total West,,100",
        // Counts and extremes, beside the totals or in their place.
        "East,Tea,100 / East,Jam,50 / West,Tea,70 / West,Jam,30 / Count,,4 / Total,,250 / \
         Average,,62.5 / Median,,60 / Max,,100 / Min,,30",
        "East,Tea,100 / East,Jam,50 / West,Tea,70 / West,Jam,30 / ,Total,250 / ,Maximum:,100",
        "East,Tea,100 / East,Jam,50 / East Count,,2 / West,Tea,70 / West,Jam,30 / West Count,2, / \
         Grand Count,,4",
        "East,Tea,100 / East,Jam,50 / East Max,,100 / East Total,,150 / West,Tea,70 / West,Jam,30 / \
         West Max,,70 / West Total,,100 / Grand Max,,100 / Grand Total,,250",
        "East,Tea,100 / East,Jam,50 / West,Tea,70 / West,Jam,30 / Record count: 4,,",
        // Pages.
        "East,Tea,100 / East,Jam,50 / Page 1 of 2 / region,product,sales / West,Tea,70 / \
         West,Jam,30 / Total,,250 / Page 2 of 2",
        "East,Tea,100 / Acme Ltd,, / Printed 1 May,,Page 1 / East,Jam,50 / West,Tea,70 / \
         Acme Ltd,, / Page,2,of,3 / West,Jam,30 / (4 rows affected)",
        ",,EUR / East,Tea,100 / East,Jam,50 / region,product,sales / ,,EUR / West,Tea,70 / West,Jam,30",
    ] {
        let expected = "East|Tea|100 / East|Jam|50 / West|Tea|70 / West|Jam|30";
        assert_eq!(kept(&format!("region,product,sales / {body}")), expected, "{body}");
    }
}

#[test]
fn what_only_looks_like_a_total_or_a_footer_is_data() {
    for lines in [
        "company,revenue / Orbit,100 / Pine,50 / Total,900",
        "company,revenue / Orbit,100 / Pine,50 / Oak,30 / Total,80",
        "company,revenue / Orbit,100 / Total,100 / Pine,50",
        "company,revenue / Orbit,100 / Pine,50 / Oak,150",
        "company,revenue / Orbit,100.00 / Pine,50.00 / Total,151.00",
        "id,company,revenue / 1,Orbit,100 / 2,Pine,50 / 3,Total,90",
        "order,customer,amount / 1,Ann,10 / 2,Bob,20 / 3,,30",
        "name,amount / Ann,10 / ,10 / Bob,20",
        "name,amount / Ann,10 / Bob,20 / ,30 / Cy,5 / ,7 / Di,1 / ,9",
        "item,price / Colgate,10 / Colgate Total,10 / Total Care,4",
        "rating,votes / Good,10 / Average,20 / Poor,30",
        "from,to,amount / Bank,,10 / ,Rent,10 / Bank,,20 / ,Food,20",
        "station,rain / Quay,(closed) / Moor,120 / Park,8",
        "name,score / Ann,10 / Bob,20 / Max,35",
        "name,score / Ann,10 / Bob,35 / Max,35",
        "name,score / Ann,10 / Bob,35 / Max,35 / Min,12",
        "name,team,score / Ann,Red,10 / Bob,Red,35 / Max,Blue,35 / Min,Blue,10",
        "title,holders / Duke,10 / Earl,20 / Count,7",
        "firm,staff / Orbit,3 / Confidential Shredding, / Copyright Agency, / Continued Care, / Oak,5",
        "x,y / 1,2 / 3,4 / 4,6",
        "page,views / Page 1,300 / Page 2, / Page 3,20",
        "name,pupils / Page,1 / Hill,2",
        "station,rain / Quay,unknown / Moor,120 / Park,8",
    ] {
        assert_eq!(kept(lines).split(" / ").count(), lines.matches(" / ").count(), "{lines}");
    }
}

#[test]
fn a_total_may_be_rounded_and_hold_rates() {
    for (lines, count) in [
        ("a,share / x,33.3% / y,33.3% / z,33.3% / Total,100.0%", 3),
        ("a;b / x;600,50 € / y;700 € / Summe;1.300,50 €", 2),
        ("a,b / x,\"$1,200.00\" / y,($200.00) / ,\"$1,000.00\"", 2),
        ("a,qty,price,sum / x,2,1.5,3 / y,1,6,6 / Total,3,3,9", 2),
        ("name,score / Ann,10 / Bob,35 / Max,35 / Total,80", 3),
        ("name,hours / Ann,1:30 / Bob,2:45 / Total,4:15", 2),
        ("line,amount / Tea,10 / Jam,20 / Net total sales,30", 2),
        ("a,n / x,1 / y,2 / Carried forward,3 / Brought forward,3 / z,5 / Total,8", 3),
        ("site,sales,staff / ,£000,FTE / Quay,1,2", 1),
        ("year,sales / 2022,10 / 2023,20 / ,30", 2),
        ("day,sales / 2024-01-01,10 / 2024-01-02,20 / Total,30", 2),
        ("line,amount / Tea,10 / Jam,20 / Subtotal,30 / Tax,3 / Total,33", 3),
        ("company,revenue / Orbit,100 / Total,900 / Pine,50 / Total,1050", 3),
        ("Sales,,Page 1 of 2 / a,b,c / x,y,1 / Sales,,Page 2 of 2 / a,b,c / x,z,2", 2),
        ("station,rain,heat / name,mm,degC / Quay,95,12.5", 1),
    ] {
        assert_eq!(kept(lines).split(" / ").count(), count, "{lines}");
    }
}

#[test]
fn a_row_that_could_be_either_is_refused_with_its_line() {
    for (lines, line) in [
        ("a,n / x,10 / y,20 / ,30 / z,5", 4),
        ("a,n / x,10 / ,10", 3),
        ("a,n / x,10 / y,20 / Grand Total,99", 4),
        ("a,n / East,15 / Tea,10 / Jam,5 / West,9 / Tea,7 / Jam,2 / Total,24", 8),
        ("a,b,n / E,x,10 / E,y,20 / E Total,,30 / W,x,5 / W,y,6 / W Total,,40", 7),
    ] {
        let error =
            open(Folder::new().file("t.csv", lines.replace(" / ", "\n"))).err().expect(lines);
        assert!(error.message.contains(&format!("row on line {line} ")), "{lines}: {error}");
    }
}

/// Writes one level of a report, and gives its sum in cents.
fn group(random: &mut StdRng, path: &[String], style: usize, report: &mut Report) -> u64 {
    let line = |cells: &[String], cents: u64| {
        let blanks = ",".repeat(3 - cells.len().max(1));
        format!("{}{blanks},{}.{:02}", cells.join(","), cents / 100, cents % 100)
    };
    if path.len() == 3 {
        let cents = random.random_range(100..90_000);
        report.lines.push(line(path, cents));
        report.data.push(format!("{}|{cents}", path.join("|")));
        return cents;
    }
    let start = report.lines.len();
    let least = if report.data.is_empty() { 2 } else { 1 };
    let members = (0..random.random_range(least..4).max(2 - path.len().min(1))).map(|number| {
        let name = format!("{}{number}", ["Region", "Town", "Item"][path.len()]);
        group(random, &[path, &[name]].concat(), style, report)
    });
    let cents = members.sum();
    let mut label = path.to_vec();
    match (style / 2, label.pop()) {
        (0, own) => label.push(format!("{} Total", own.as_deref().unwrap_or("Grand"))),
        (1, own) => label.extend(own.into_iter().chain(["Total".into()])),
        (_, own) => label.extend(own),
    }
    let position = if style.is_multiple_of(2) { report.lines.len() } else { start };
    report.lines.insert(position, line(&label, cents));
    cents
}

#[derive(Default)]
struct Report {
    lines: Vec<String>,
    data: Vec<String>,
}

#[test]
fn random_nested_reports_keep_exactly_their_data() {
    for seed in 0..120 {
        let mut report = Report::default();
        group(&mut StdRng::seed_from_u64(seed), &[], seed as usize % 6, &mut report);
        let text = format!("region,town,item,sales\n{}", report.lines.join("\n"));
        let folder = Folder::new();
        let path = folder.file("t.csv", &text);
        assert!(open(&path).is_ok(), "{text}");
        let sql = "SELECT region, town, item, CAST(round(sales * 100) AS INT) FROM t";
        assert_eq!(rows(&path, sql), report.data, "{text}");
    }
}
