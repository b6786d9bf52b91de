#[cfg(unix)]
mod against_server;
mod oracle;
mod refusals;
#[cfg(unix)]
mod server;
mod sql_server;

use namebound_entity::Catalog;
use namebound_sql::schema;

use crate::{Folder, catalog_of, entity, links, matches, names, rows, script_catalog, tables};

/// The output of pg_dump, without its blank lines and most of its comments.
pub const POSTGRES: &str = include_str!("dumps/postgres.sql");
pub const MYSQL: &str = include_str!("dumps/mysql.sql");
pub const ORACLE: &str = include_str!("dumps/oracle.sql");
pub const SQL_SERVER: &str = include_str!("dumps/sqlserver.sql");

fn dialect(catalog: &Catalog) -> &str {
    &catalog.properties[schema::DIALECT]
}

#[test]
fn a_table_in_a_function_is_no_table() {
    let catalog = script_catalog(
        r"\restrict k1
SET client_encoding = 'UTF8';
CREATE TABLE public.team (id integer NOT NULL, tags text[]);
CREATE TABLE public.member (id integer, team_id integer);
CREATE FUNCTION public.f() RETURNS void AS $$ BEGIN CREATE TABLE ghost(x int); END $$ LANGUAGE plpgsql;
ALTER TABLE ONLY public.member ADD CONSTRAINT fk FOREIGN KEY (team_id) REFERENCES public.team(id);
\unrestrict k1",
    );
    let expected = ["team", "team.id", "team.tags", "member", "member.id", "member.team_id"];
    assert_eq!(names(&catalog), expected);
    assert_eq!(links(&catalog), ["member.team_id > team.id"]);
    assert_eq!((dialect(&catalog), catalog.warnings.len()), ("postgres", 0));
}

#[test]
fn an_index_is_no_column_and_a_comment_describes_its_own() {
    let catalog = script_catalog(
        "/*!40101 SET NAMES utf8 */;
CREATE TABLE `bin` (`id` int(10) unsigned NOT NULL, `key` enum('a,b','c') COMMENT 'size, it''s rough',
  `qty` decimal(8,2), PRIMARY KEY (`id`), KEY `by_qty` (`qty`)) ENGINE=InnoDB;",
    );
    assert_eq!(names(&catalog), ["bin", "bin.id", "bin.key", "bin.qty"]);
    assert_eq!(entity(&catalog, "bin.key").description, "key (text): a,b, c. size, it's rough");
    assert_eq!(entity(&catalog, "bin.key").values, ["a,b", "c"]);
    assert_eq!((dialect(&catalog), catalog.warnings.len()), ("mysql", 0));
}

#[test]
fn a_postgres_dump_gives_schemas_views_comments_and_rows() {
    let folder = Folder::new();
    let path = folder.file("dump.sql", POSTGRES);
    let catalog = catalog_of(&path);
    let expected =
        ["customers", "orders", "sales.orders", "spending", "sales.lines", "sales.months"];
    assert_eq!(tables(&catalog), expected);
    let expected = [
        "orders.customer_id > customers.id",
        "spending.fullName > customers.fullName",
        "lines.order_id > orders.id",
        "lines.day > orders.day",
    ];
    assert_eq!(links(&catalog), expected);
    assert_eq!(entity(&catalog, "customers").description, "customers (table). People who buy");
    assert_eq!(entity(&catalog, "customers.fullName").values, [r"Ann O'Hara\;", "Bo\tŁódź"]);
    assert_eq!(entity(&catalog, "customers.mood").values, ["calm", "it's fine", "wild"]);
    assert_eq!(entity(&catalog, "customers.tier").values, ["gold", "tin"]);
    assert_eq!(entity(&catalog, "orders.fee").tags, [schema::NUMBER]);
    assert!(entity(&catalog, "spending.spent").description.ends_with(". In euros"));
    assert!(entity(&catalog, "months").has_tag(schema::VIEW));
    assert!(names(&catalog).ends_with(&["months.month".into(), "months.count".into()]));
    assert_eq!(catalog.warnings, [""; 0]);
    assert_eq!(rows(&path, "SELECT * FROM sales.months"), ["2024-02-01 00:00:00|2"]);
    assert_eq!(
        matches(&path, "wild buyers of a teapot"),
        ["customers.mood = wild", "lines.item = Teapot"]
    );
    assert_eq!(rows(&path, "SELECT spent, share FROM spending"), ["15.0|1.5"]);
    assert_eq!(rows(&path, "SELECT date(seen) FROM public.customers WHERE vip"), ["2024-03-01"]);
    let join = "SELECT item, twice, price / 4 FROM sales.orders JOIN lines ON orders.id = order_id";
    assert_eq!(rows(&path, join), ["Teapot|20.0|2.5"]);
    assert_eq!(rows(&path, "SELECT count(*) FROM orders"), ["0"]);
}

#[test]
fn a_mysql_dump_gives_escaped_text_and_final_views() {
    let folder = Folder::new();
    let path = folder.file("dump.sql", MYSQL);
    let catalog = catalog_of(&path);
    assert_eq!(catalog.warnings, [""; 0]);
    assert_eq!(tables(&catalog), ["customers", "orders", "big"]);
    assert_eq!(links(&catalog), ["orders.buyer > customers.id", "big.name > customers.name"]);
    assert_eq!(entity(&catalog, "customers").description, "customers (table). People who buy");
    assert_eq!(entity(&catalog, "customers.name").values, [r"Ann O'Hara\;", r#"Bo "B""#]);
    assert_eq!(entity(&catalog, "customers.size").values, ["small", "it's big"]);
    assert_eq!(entity(&catalog, "customers.tier").values, ["gold", "tin"]);
    assert_eq!(entity(&catalog, "customers.vip").values, ["0", "1"]);
    assert_eq!(rows(&path, "SELECT * FROM big"), [r"Ann O'Hara\;"]);
    assert_eq!(rows(&path, "SELECT sum(price) / 2 FROM orders"), ["7.5"]);
}

#[test]
fn a_sql_server_script_needs_no_semicolons() {
    let folder = Folder::new();
    let script = format!("\u{feff}{}", SQL_SERVER.replace('\n', "\r\n"));
    let path =
        folder.file("dump.sql", Vec::from_iter(script.encode_utf16().flat_map(u16::to_le_bytes)));
    let catalog = catalog_of(&path);
    assert_eq!(dialect(&catalog), "sqlite");
    assert_eq!(tables(&catalog), ["Customers", "Sales.Orders", "Greetings", "Latest"]);
    assert!(names(&catalog).ends_with(&["Latest.Id".into(), "Latest.Year".into()]));
    assert_eq!(catalog.warnings, [""; 0]);
    assert_eq!(rows(&path, "SELECT * FROM Latest"), ["1|2024"]);
    assert_eq!(links(&catalog), ["Orders.Buyer > Customers.Id", "Latest.Id > Customers.Id"]);
    assert_eq!(entity(&catalog, "Orders").description, "orders (table). What was sold");
    let name = entity(&catalog, "Customers.Full Name");
    assert_eq!(name.description, r"full name (text): Ann O'Hara\, Łucja. As on the card");
    assert_eq!(entity(&catalog, "Customers.Tier").values, ["gold", "tin"]);
    let join = "SELECT Seen, Price FROM Orders JOIN Customers c ON c.Id = Buyer";
    assert_eq!(rows(&path, join), ["2024-03-01 10:00:00|10.0"]);
    assert_eq!(rows(&path, "SELECT max(Greeting) FROM Greetings"), ["Dear Łucja"]);
}

#[test]
fn a_bad_or_missing_row_is_reported() {
    let start = "CREATE TABLE t (a text, b text);\nCOPY t (a, b) FROM stdin;\nx\t1\n";
    let catalog = script_catalog(format!("{start}short\ny\t\\N\n\\.\noops;"));
    assert_eq!(entity(&catalog, "t.a").values, ["x", "y"]);
    assert!(catalog.warnings[0].contains("line 7") && catalog.warnings[1].contains("row 2"));
    assert!(script_catalog(start).warnings[0].contains("cut short"));
}

#[test]
fn only_a_whole_list_in_a_check_gives_labels() {
    let catalog = script_catalog(
        "CREATE TABLE t (a TEXT CHECK (a IN ('y', 'x')), b TEXT CHECK (b NOT IN ('x')), c, d,
         CHECK (c IS NULL OR c IN ('z')), CHECK (d IN ('x') OR a = 'y'))",
    );
    let values: Vec<_> = catalog.entities[1..].iter().map(|it| it.values.join(" ")).collect();
    assert_eq!(values, ["y x", "", "z", ""]);
}

#[test]
fn inserted_rows_are_stored_like_copied_ones() {
    let folder = Folder::new();
    let path = folder.file(
        "dump.sql",
        r"CREATE TABLE public.t (a int, twice int GENERATED ALWAYS AS (a * 2) STORED, b bytea,
            seen timestamptz, fulltext tsvector, key geometry(Point));
        INSERT INTO public.t VALUES (2, DEFAULT, '\x00ff', '2024-03-01 10:00:00+01', 'x', NULL);",
    );
    let query = "SELECT twice, b, time(seen), fulltext, key FROM t";
    assert_eq!(rows(&path, query), ["4|[0, 255]|09:00:00|x|"]);
}

#[test]
fn the_rows_of_a_copy_survive_an_editors_line_endings() {
    let dump = "CREATE TABLE t (a int, b text);\nCOPY t (a, b) FROM stdin;\n1\tx \n2\t\\N\n\\.\n";
    for ending in ["\n", "\r\n", "\r", "  \n", " \r\n"] {
        let folder = crate::Folder::new();
        let path = folder.file("dump.sql", dump.replace('\n', ending));
        assert_eq!(crate::rows(&path, "SELECT * FROM t"), ["1|x ", "2|"], "{ending:?}");
        assert_eq!(crate::catalog_of(&path).warnings, [""; 0], "{ending:?}");
    }
}

#[test]
fn a_mysql_script_is_told_by_its_use_of_a_database() {
    let script = "DROP DATABASE IF EXISTS `Shop`; CREATE DATABASE `Shop`; USE `Shop`;
        CREATE TABLE `Invoice` (`Id` INT NOT NULL, `Day` DATETIME NOT NULL, `City` NVARCHAR(40));
        INSERT INTO `Invoice` (`Id`, `Day`, `City`) VALUES (1, '2021/1/1', N'Oslo'), (2, '2023/10/2', N'OSLO');";
    let query = "SELECT date(max(Day)), count(DISTINCT City) FROM Invoice";
    assert_eq!(crate::scripts::rows_of(script, query), ["2023-10-02|1"]);
    let query = "SELECT count(*) FROM Invoice WHERE City GLOB '*[lL][öÖ]'";
    assert_eq!(crate::scripts::rows_of(script, query), ["2"]);
}
