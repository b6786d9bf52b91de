use crate::{links, script_catalog};

const TABLES: &str = "CREATE TABLE customers (id INT PRIMARY KEY, customer_id INT);
    CREATE TABLE addresses (id INT); CREATE TABLE countries (code TEXT PRIMARY KEY);
    CREATE TABLE stock (sku TEXT PRIMARY KEY); CREATE TABLE shop (shop_id INT PRIMARY KEY);
    CREATE TABLE orders (id INT PRIMARY KEY, customerId INT, billing_address_id INT, sku TEXT,
        country_code TEXT, ShopID INT, customer_id TEXT, code TEXT, parent_order_id INT, van_id INT);";

#[test]
fn keys_are_inferred_from_names_and_types_and_listed() {
    let catalog = script_catalog(TABLES);
    let expected = [
        "orders.customerId > customers.id",
        "orders.billing_address_id > addresses.id",
        "orders.sku > stock.sku",
        "orders.country_code > countries.code",
        "orders.ShopID > shop.shop_id",
        "orders.parent_order_id > orders.id",
    ];
    assert_eq!(links(&catalog), expected);
    assert_eq!(catalog.warnings.len(), 1);
    assert!(catalog.warnings[0].ends_with(&expected.join(", ").replace('>', "->")));
}

#[test]
fn one_declared_key_stops_inference() {
    let catalog = script_catalog(format!("{TABLES} CREATE TABLE note (of REFERENCES orders)"));
    assert_eq!(links(&catalog), ["note.of > orders.id"]);
}

#[test]
fn short_names_and_roles_are_keys_where_only_one_table_fits() {
    let script = "CREATE TABLE employees (id INT PRIMARY KEY, manager_id INT, dept_no INT);
        CREATE TABLE departments (id INT PRIMARY KEY, parent_id INT, manager_id INT);
        CREATE TABLE invoices (id INT PRIMARY KEY, invoice_no INT, created_by INT, signed_by TEXT,
            replaced_by INT);
        CREATE TABLE notes (id INT PRIMARY KEY, sender_id INT, invoice_no INT, cust_no INT);";
    let certain = [
        "employees.manager_id > employees.id",
        "employees.dept_no > departments.id",
        "departments.parent_id > departments.id",
        "departments.manager_id > employees.id",
    ];
    let actors = ["invoices.created_by > employees.id", "notes.sender_id > employees.id"];
    assert_eq!(links(&script_catalog(script)), [&certain[..], &actors].concat());
    // A sender may now be either kind of person.
    let catalog = script_catalog(format!("{script} CREATE TABLE customers (id INT PRIMARY KEY)"));
    assert_eq!(links(&catalog), [&certain[..], &["notes.cust_no > customers.id"]].concat());
}
