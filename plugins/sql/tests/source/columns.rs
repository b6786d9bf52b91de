//! What the cells of a CSV file become.

use crate::{Folder, catalog_of, entity, rows};

/// The declared type and the cells of a column, given its name and cells between bars.
fn converted(delimiter: char, name: &str, cells: &str) -> (String, String) {
    let lines =
        cells.split('|').zip('a'..).map(|(cell, item)| format!("{item}{delimiter}\"{cell}\"\n"));
    let folder = Folder::new();
    let path =
        folder.file("t.csv", format!("item{delimiter}{name}\n{}", lines.collect::<String>()));
    let declared = entity(&catalog_of(&path), &format!("t.{name}")).properties["type"].clone();
    (declared, rows(&path, &format!("SELECT \"{name}\" FROM t")).join("|"))
}

#[test]
fn cells_become_numbers_and_dates_where_nothing_is_lost() {
    for (name, cells, declared, stored) in [
        ("n", "12,500|950|1,04,000", "INTEGER", "12500|950|104000"),
        ("n", " $1,900.00 | $(9.50)| $-   ", "REAL", "1900.0|-9.5|0.0"),
        ("n", "NGN 25,000.50|NGN 400.00", "REAL", "25000.5|400.0"),
        ("n", "12%|0.5%", "PERCENT", "12|0.5"),
        ("n", "34|N/A|Unknown|8", "INTEGER", "34||Unknown|8"),
        ("price", "2.5|2.50", "REAL", "2.5|2.5"),
        ("day", "20231228|20240115", "DATE", "2023-12-28|2024-01-15"),
        ("day", "12/28/23|1/5/24", "DATE", "2023-12-28|2024-01-05"),
        (
            "day",
            "Friday, March 1st, 2024|5 May 2023|2024-02-03",
            "DATE",
            "2024-03-01|2023-05-05|2024-02-03",
        ),
        ("OrderDate", "45335|45352", "DATE", "2024-02-13|2024-03-01"),
        ("shipped_at", "45336.5|45337", "DATETIME", "2024-02-14 12:00:00|2024-02-15 00:00:00"),
        ("created", "1709300000|0", "DATETIME", "2024-03-01 13:33:20+00:00|"),
        ("at", "2024-01-31 23:30:00 -0500", "DATETIME", "2024-01-31 23:30:00-05:00"),
        ("took", "1h 30m|45m|PT2H", "TEXT", "1:30:00|0:45:00|2:00:00"),
        ("salary", "45335|45352", "INTEGER", "45335|45352"),
        ("Amount Due", "45335|45352", "INTEGER", "45335|45352"),
        ("date_key", "20231228|20240115", "INTEGER", "20231228|20240115"),
    ] {
        assert_eq!(converted(',', name, cells), (declared.into(), stored.into()), "{cells}");
    }
    assert_eq!(converted(';', "weight", "1,25 kg|1.000,5 kg").1, "1.25 kg|1000.5 kg");
}

#[test]
fn a_key_that_holds_only_zero_and_one_is_no_yes_or_no() {
    let folder = Folder::new();
    let catalog = catalog_of(folder.file("t.csv", "n_nationkey,paid\n0,0\n1,1\n1,1\n"));
    assert_eq!(entity(&catalog, "t.n_nationkey").tags, ["number"]);
    assert_eq!(entity(&catalog, "t.paid").tags, ["boolean"]);
}

#[test]
fn cells_that_would_lose_something_stay_as_they_are() {
    for (name, cells) in [
        ("n", "3.10|3.1|2.7"),
        ("version", "3.10|2.7"),
        ("n", "01234|98765"),
        ("n", "+4930123456|+4930654321"),
        ("n", "$100.00|€50.00"),
        ("n", "12 kg|5 kg"),
        ("n", "A1|A2"),
        ("n", "7+|13+|4"),
        ("Phone", "912 345 678|913 000 111"),
        ("ip", "192.168.100.200|192.168.100.201"),
        ("n", "INV 1001|INV 1002"),
        ("n", "1B|2B"),
        ("month", "Jan 2024|Feb 2024"),
        ("day", "01/02/2024|03/04/2024"),
    ] {
        assert_eq!(converted(',', name, cells), ("TEXT".into(), cells.into()));
    }
    assert_eq!(converted(';', "n", "1.234|5"), ("AMBIGUOUS TEXT".into(), "1.234|5".into()));
}
