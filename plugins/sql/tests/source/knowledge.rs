//! Comments, the knowledge file and its draft, as a catalog has them.

use namebound_entity::ErrorKind;
use namebound_sql::draft_knowledge;

use super::*;

const WAREHOUSE: &str = "
    CREATE TABLE cst ( -- Customers
        cno INTEGER PRIMARY KEY,
        -- Name of the customer
        nm TEXT,
        del INT /* 1 = removed, 0 = live */
    );
    CREATE TABLE ord (
        ono INTEGER,
        who INT,
        sts TEXT, -- Order status: s = shipped,
                  -- P = pending
        amt INT,  -- Amount in cents
        chn TEXT
    );
    CREATE TABLE \"a.b\" (\"x.y\" INT, ono INT, \"it's \"\"q\"\"\" TEXT);
    INSERT INTO cst VALUES (1, 'Ann', 0), (2, 'Bo', 1);
    INSERT INTO ord VALUES (1, 1, 'S', 500, 'W'), (2, 2, 'P', 700, 'T');";

fn open_knowing(folder: &Folder, source: &Path, file: &str) -> Result<Box<dyn EntitySource>> {
    open_with_file(folder, source, file, Options::default())
}

fn open_with_file(
    folder: &Folder,
    source: &Path,
    file: &str,
    options: Options,
) -> Result<Box<dyn EntitySource>> {
    let path = folder.file("k.toml", file);
    SqlPlugin
        .open(source.to_str().unwrap(), &options.with(schema::KNOWLEDGE, path.to_str().unwrap()))
}

#[test]
fn comments_are_read_alike_from_files_and_from_scripts_of_each_system() {
    let folder = Folder::new();
    let altered = format!("{WAREHOUSE} ALTER TABLE ord ALTER COLUMN chn SET NOT NULL;");
    for path in [
        folder.sqlite("a.db", WAREHOUSE),
        folder.file("crlf.sql", WAREHOUSE.replace('\n', "\r\n")),
        folder.file(
            "postgres.sql",
            format!("SET client_encoding = 'UTF8'; SET search_path = public; {altered}"),
        ),
    ] {
        let catalog = catalog_of(&path);
        assert_eq!(entity(&catalog, "cst").description, "cst (table). Customers");
        assert_eq!(entity(&catalog, "cst.nm").aliases, ["name customer"]);
        let status = entity(&catalog, "ord.sts");
        assert_eq!(
            status.description,
            "sts (text): pending, shipped. Order status: s = shipped, P = pending"
        );
        assert_eq!(status.properties[schema::CODES], r#"{"P":["pending"],"S":["shipped"]}"#);
        assert_eq!(entity(&catalog, "ord.amt").properties[schema::UNIT], "cents");
        assert_eq!(
            matches(&path, "Shipped orders of removed people"),
            ["ord.sts = S", "cst.del = 1"]
        );
    }
}

#[test]
fn a_comment_clause_goes_before_a_comment() {
    let catalog = script_catalog(
        "CREATE TABLE `t` (`a` int COMMENT 'said', # seen\n `b` int # seen\n) ENGINE=InnoDB;",
    );
    let comments = ["t.a", "t.b"].map(|name| &entity(&catalog, name).properties[schema::COMMENT]);
    assert_eq!(comments, ["said", "seen"]);
}

#[test]
fn the_file_adds_to_any_source_and_is_never_picked_up_unasked() {
    let file = "\u{feff}[tables.ORD]\r\nsynonyms = 'sale'\r\nprimary_key = 'ono'\r\n\
        columns.who.references = 'main.cst.cno'\r\n\
        columns.chn = { description = 'Channel', codes = { w = ['web', 'online'] } }\r\n\
        [metrics.\"net revenue\"]\r\ntable = 'ord'\r\nsql = 'SUM(amt)'\r\nsynonyms = ['sales']";
    let folder = Folder::new();
    folder.file("csv/cst.csv", "cno,nm\n1,Ann\n2,Bo\n");
    folder.file("csv/ord.csv", "ono,who,amt,chn\n1,1,500,W\n2,2,700,T\n");
    folder.file("csv/knowledge.toml", file);
    for path in
        [folder.sqlite("a.db", WAREHOUSE), folder.file("a.sql", WAREHOUSE), folder.path("csv")]
    {
        let source = open_knowing(&folder, &path, file).unwrap();
        let catalog = source.catalog();
        assert_eq!(entity(catalog, "ord").aliases, ["sale"]);
        assert!(entity(catalog, "ord.ono").has_tag(schema::PRIMARY_KEY));
        assert!(links(catalog).contains(&"ord.who > cst.cno".to_owned()));
        assert_eq!(entity(catalog, "ord.net revenue").kind, schema::METRIC);
        assert_eq!(source.lookup(&Request::new("online sales")).unwrap()[0].value, "W");
        assert!(entity(&catalog_of(&path), "ord").aliases.is_empty());
    }
}

#[test]
fn a_fault_in_the_file_is_named_with_its_line() {
    let folder = Folder::new();
    let path = folder.sqlite("a.db", WAREHOUSE);
    let metric = |sql: &str| format!("[metrics.m]\ntable = 'ord'\nsql = \"{sql}\"");
    let keyed = "tables.ord.columns.who.references = 'cst.cno'\n";
    for (file, expected) in [
        ("\n[tables.ord".into(), "line 2: "),
        ("[tabels.ord]".into(), r#"line 1: there is no key "tabels"; did you mean "tables"?"#),
        ("\n[tables.odr]".into(), r#"line 2: there is no table "odr"; did you mean "ord"?"#),
        (
            "[tables.ord]\n[tables.ord.columns.stss]".into(),
            r#"line 2: ord has no column "stss"; did you mean "sts"?"#,
        ),
        (
            "[tables.ord]\nsynonym = 'x'".into(),
            r#"line 2: there is no key "synonym"; did you mean "synonyms"?"#,
        ),
        (
            "[tables.ord]\nsynonyms = [\n'a',\n3]".into(),
            r#"line 4: "synonyms" must be text in quotes"#,
        ),
        ("tables.ord.columns.amt.unit = 'cetns'".into(), r#"no unit "cetns"; did you mean "cent"#),
        ("tables.ord.columns.amt.codes.free = '0'".into(), r#"amt holds numbers, not "free""#),
        ("tables.ord.columns.who.references = 'cst'".into(), "as \"table.column\""),
        ("tables.ord.columns.who.references = 'cst.con'".into(), r#"did you mean "cno"?"#),
        (
            "[tables.cst]\n\nfilter = 'dle = 0'".into(),
            r#"line 3: the filter of the table "cst" cannot be used: no such column: dle; did you mean "del"?"#,
        ),
        ("tables.cst.filter = '\"dle\" = 0'".into(), "no such column"),
        ("tables.cst.filter = 'ord.amt > 0'".into(), "only its own columns"),
        ("tables.cst.filter = 'COUNT(*) > 0'".into(), "cannot stand where it does"),
        ("tables.cst.filter = \"nm LIKE 'a_'\"".into(), "pattern"),
        ("tables.cst.filter = 'del = 0; DROP TABLE cst'".into(), "cannot be used"),
        ("tables.cst.filter = 'del = 0) UNION SELECT 1 --'".into(), "cannot be used"),
        ("tables.cst.filter = 'cno IN (SELECT who FROM ord)'".into(), "subquery"),
        ("[metrics.m]\nsql = 'SUM(amt)'".into(), r#"line 1: "m" lacks "table""#),
        (
            metric("amt"),
            r#"line 3: the sql of the metric "m" must have each column within an aggregate"#,
        ),
        (metric("SUM(amt) + ono"), "within an aggregate"),
        (metric("SUM(SUM(amt))"), "cannot stand where it does"),
        (metric("SUM(ROUND())"), "round() of 0 values"),
        (metric("SUM(writefile('x', amt))"), "writefile"),
        (metric("SUM(odr.amt)"), r#"no such table: odr; did you mean "ord"?"#),
        (metric("SUM(amt * cst.del)"), "which no key links to ord"),
        (keyed.to_owned() + &metric("SUM(cst.del)"), "reads no column of that table"),
        (
            format!("{keyed}[metrics.m]\ntable = 'cst'\nsql = 'COUNT(*)'\nfilter = 'ord.amt > 0'"),
            "line 5: the filter of the metric \"m\" tests ord",
        ),
    ] {
        let error = open_knowing(&folder, &path, &file).err().expect(&file);
        assert_eq!(error.kind, ErrorKind::Invalid, "{error}");
        assert!(
            error.message.contains("k.toml, line") && error.message.contains(expected),
            "{error}"
        );
    }
    let options = Options::default().with(schema::KNOWLEDGE, "absent.toml");
    assert_eq!(
        SqlPlugin.open(path.to_str().unwrap(), &options).err().unwrap().kind,
        ErrorKind::NotFound
    );
}

#[test]
fn tables_that_are_left_out_are_no_fault() {
    let folder = Folder::new();
    let file = "tables.cst.filter = 'del = 0'\ntables.ord.columns.who.references = 'cst.cno'\n\
        metrics.m = { table = 'ord', sql = 'SUM(amt)', filter = 'cst.del = 0' }";
    let options = Options::default().with(schema::EXCLUDE, "cst");
    let source = open_with_file(&folder, &folder.sqlite("a.db", WAREHOUSE), file, options).unwrap();
    assert!(
        source.catalog().warnings.iter().any(|it| it.starts_with("the metric \"m\" was left out"))
    );
}

#[test]
fn a_source_changes_with_its_file() {
    let folder = Folder::new();
    let paths = [folder.sqlite("a.db", WAREHOUSE), folder.file("k.toml", "")];
    let long_ago = std::time::SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30);
    for path in &paths {
        std::fs::File::options().write(true).open(path).unwrap().set_modified(long_ago).unwrap();
    }
    let [database, file] = paths.each_ref().map(|path| path.to_str().unwrap());
    let source =
        SqlPlugin.open(database, &Options::default().with(schema::KNOWLEDGE, file)).unwrap();
    assert!(!source.has_changed().unwrap());
    folder.file("k.toml", "tables.cst.filter = 'del = 0'");
    assert!(source.has_changed().unwrap());
}

#[test]
fn a_draft_loads_as_it_stands_and_says_what_its_catalog_does() {
    let folder = Folder::new();
    let path = folder.sqlite("a.db", WAREHOUSE);
    let file = "tables.cst = { filter = 'del = 0', synonyms = 'client' }\n\
        tables.ord.columns.who.references = 'cst.cno'\n\
        tables.ord.foreign_keys = [{ columns = ['ono', 'amt'], references = ['a.b.ono', 'a.b.x.y'] }]\n\
        metrics.m = { table = 'ord', sql = 'SUM(amt)', filter = \"sts = 'S'\", unit = 'cents' }";
    for source in [open(&path), open_knowing(&folder, &path, file), open("../../examples/shop.sql")]
    {
        let catalog = source.unwrap().catalog().clone();
        let draft = draft_knowledge(&catalog);
        let is_shop = catalog.entities[0].name == "customers";
        let path = if is_shop { Path::new("../../examples/shop.sql") } else { &path };
        let again = open_knowing(&folder, path, &draft).unwrap();
        assert_eq!(again.catalog().entities, catalog.entities, "{draft}");
        assert!(is_shop || draft.contains("# codes = { T = \"\", W = \"\" }"), "{draft}");
        let with_example = draft
            .replace("\n# [metrics", "\n[metrics")
            .replace("\n# table =", "\ntable =")
            .replace("\n# sql =", "\nsql =");
        let again = open_knowing(&folder, path, &with_example).unwrap();
        assert_eq!(again.catalog().entities.len(), catalog.entities.len() + 1);
    }
}
