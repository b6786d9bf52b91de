//! Folders with a file for each month.

use namebound_entity::{Options, Plugin};
use namebound_sql::{SqlPlugin, schema};

use crate::{Folder, catalog_of, names, open, rows, tables};

/// A folder `exports`, whose files hold the amounts 1, 2 and so on.
fn exports(stems: &[&str]) -> Folder {
    let folder = Folder::new();
    for (stem, amount) in stems.iter().zip(1..) {
        folder.file(&format!("exports/{stem}.csv"), format!("item,amount\nTea,{amount}\n"));
    }
    folder
}

#[test]
fn files_that_differ_in_a_date_or_a_number_are_one_table() {
    for (stems, table, column, first) in [
        (["sales_jan", "sales_feb"], "sales", "month", "January"),
        (["Orders March 2024", "Orders April 2024"], "Orders", "month", "2024-03"),
        (["2024-01", "2024-02"], "exports", "month", "2024-01"),
        (["sales202311", "sales202312"], "sales", "month", "2023-11"),
        (["2023_tax", "2024_tax"], "tax", "year", "2023"),
        (["log-2024-01-31", "log-2024-02-01"], "log", "date", "2024-01-31"),
        (["sales_2024_Q1", "sales_2024_Q2"], "sales", "quarter", "2024_Q1"),
        (["store_1", "store_2"], "store", "file", "1"),
    ] {
        let folder = exports(&stems);
        let path = folder.path("exports");
        assert_eq!(tables(&catalog_of(&path)), [table]);
        assert_eq!(rows(&path, &format!("SELECT sum(amount) FROM {table}")), ["3"]);
        let kept = rows(&path, &format!("SELECT \"{column}\" FROM {table} WHERE amount = 1"));
        assert!(kept[0].starts_with(first), "{kept:?}");
    }
}

#[test]
fn files_that_only_share_a_header_stay_apart() {
    for stems in [
        ["customers", "suppliers"],
        ["plan_v1", "plan_v2"],
        ["address1", "address2"],
        ["sales (1)", "sales (2)"],
        ["costs_2024", "sales_2024"],
        ["sales_2024", "sales_2024_01"],
    ] {
        assert_eq!(tables(&catalog_of(exports(&stems).path("exports"))), stems);
    }
    let folder = exports(&["sales", "sales_jan", "sales_feb"]);
    assert_eq!(tables(&catalog_of(folder.path("exports"))), ["sales", "sales_by_month"]);
}

#[test]
fn each_file_has_its_own_layout_and_dates_need_no_added_column() {
    let folder = Folder::new();
    folder.file("s_2024_01.csv", "day,amount\n2024-01-03,10\n2024-01-09,20\nTotal,30\n");
    folder.file("s_2024_02.csv", "February\n\nAmount;Day;note\n5;2024-02-03;late\n");
    folder.file("s_2024_03.csv", "");
    assert_eq!(names(&catalog_of(folder.path(""))), ["s", "s.Amount", "s.Day", "s.note"]);
    let expected = ["10|2024-01-03|", "20|2024-01-09|", "5|2024-02-03|late"];
    assert_eq!(rows(&folder.path(""), "SELECT * FROM s"), expected);
}

#[test]
fn a_series_is_never_read_in_part() {
    for (content, cause) in [
        ("item,amount\nTea,\"3\nJam,4\n", "quote on line 2 of sales_mar.csv"),
        ("item,value\nTea,3\n", "line 1 of sales_mar.csv"),
        ("PK\x03\x04", "workbook"),
    ] {
        let folder = exports(&["sales_jan", "sales_feb"]);
        folder.file("exports/sales_mar.csv", content);
        let error = open(folder.path("exports")).err().unwrap();
        assert!(error.message.contains(cause), "{error}");
    }
}

#[test]
fn patterns_take_the_name_of_the_series_or_of_a_file() {
    let folder = exports(&["sales_jan", "sales_feb", "shops"]);
    for (option, pattern, expected) in [
        (schema::INCLUDE, "sales", vec!["sales"]),
        (schema::INCLUDE, "sales_jan", vec!["sales_jan"]),
        (schema::EXCLUDE, "sales", vec!["shops"]),
        (schema::EXCLUDE, "sales_jan", vec!["sales", "shops"]),
    ] {
        let options = Options::default().with(option, pattern);
        let source = SqlPlugin.open(folder.path("exports").to_str().unwrap(), &options).unwrap();
        assert_eq!(tables(source.catalog()), expected);
        assert_eq!(source.catalog().warnings, [""; 0]);
    }
}
