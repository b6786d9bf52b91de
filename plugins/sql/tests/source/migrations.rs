use namebound_sql::schema;

use crate::{Folder, catalog_of, entity, links, names, rows, script_catalog};

#[test]
fn each_tools_files_apply_in_order_and_only_forwards() {
    let steps = ["CREATE TABLE a (x INT);", "ALTER TABLE a RENAME TO b;", "ALTER TABLE b ADD y;"];
    for (files, undo) in [
        (["V1__init.sql", "z/V1_1__name.sql", "V10__more.sql"], "U10__more.sql"),
        (["V2__init.sql", "V10__name.sql", "R__more.sql"], ".hidden/V11__drop.sql"),
        (["2_init.up.sql", "10_name.up.sql", "011_more.up.sql"], "10_name.down.sql"),
        (
            ["0_init/migration.sql", "202401_a/migration.sql", "202402_b/up.sql"],
            "202402_b/down.sql",
        ),
    ] {
        let folder = Folder::new();
        for (name, sql) in files.into_iter().zip(steps).chain([(undo, "DROP TABLE b;")]) {
            folder.file(name, sql);
        }
        let catalog = catalog_of(folder.path(""));
        assert_eq!(names(&catalog), ["b", "b.x", "b.y"], "{files:?}");
        assert_eq!(catalog.warnings, [""; 0]);
    }
}

#[test]
fn down_sections_are_passed_over_and_faults_name_their_file() {
    let folder = Folder::new();
    folder.file("1.sql", "-- migrate:up\nCREATE TABLE a (x);\n-- migrate:down\nDROP TABLE a;");
    folder
        .file("2.sql", "-- +goose Down\nDROP TABLE a;\n-- +goose Up\nALTER TABLE a ADD y;\noops;");
    let catalog = catalog_of(folder.path(""));
    assert_eq!(names(&catalog), ["a", "a.x", "a.y"]);
    assert!(matches!(&catalog.warnings[..], [only] if only.contains("line 5 of 2.sql")));
}

#[test]
fn every_dialects_changes_give_the_same_tables_and_rows() {
    let start = "CREATE TABLE gone (x INT); CREATE TABLE crew (code INT PRIMARY KEY);
        CREATE TABLE pet (old INT UNIQUE, age VARCHAR(9), crew INT REFERENCES crew (code));
        INSERT INTO crew VALUES (2); INSERT INTO pet VALUES (1, '7', 2);";
    for changes in [
        "ALTER TABLE public.Pet DROP COLUMN old, ALTER COLUMN age TYPE integer USING age::integer,
             ADD COLUMN IF NOT EXISTS Kind text DEFAULT 'cat'::text;
         ALTER TABLE crew RENAME code TO id; ALTER TABLE crew RENAME TO team; DROP TABLE gone;",
        "ALTER TABLE pet MODIFY age INT, DROP old, ADD kind TEXT DEFAULT 'cat' AFTER crew;
         ALTER TABLE crew CHANGE code id INT; RENAME TABLE crew TO team; DROP TABLE gone;",
        "ALTER TABLE dbo.pet DROP COLUMN old\nALTER TABLE pet ALTER COLUMN age INT NULL\nGO
         ALTER TABLE pet ADD kind NVARCHAR(9) NOT NULL DEFAULT (N'cat')
         EXEC sp_rename 'dbo.crew.code', 'id', 'COLUMN'\nEXEC sp_rename 'crew', 'team'\nDROP TABLE gone",
        "ALTER TABLE pet DROP old; ALTER TABLE pet ALTER age INT; ALTER TABLE pet ADD kind DEFAULT 'cat';
         ALTER TABLE crew RENAME code TO id; ALTER TABLE crew RENAME TO team; DROP TABLE gone;",
    ] {
        let folder = Folder::new();
        let path = folder.file("all.sql", format!("{start}\n{changes}"));
        let catalog = catalog_of(&path);
        assert_eq!(catalog.warnings, [""; 0], "{changes}");
        assert_eq!(names(&catalog), ["team", "team.id", "pet", "pet.age", "pet.crew", "pet.kind"]);
        assert_eq!(links(&catalog), ["pet.crew > team.id"], "{changes}");
        assert_eq!(entity(&catalog, "team.id").tags, [schema::NUMBER, schema::PRIMARY_KEY]);
        assert_eq!(entity(&catalog, "pet.age").tags, [schema::NUMBER]);
        assert_eq!(rows(&path, "SELECT typeof(age), * FROM pet"), ["integer|7|2|cat"], "{changes}");
    }
}

#[test]
fn enums_keys_and_views_follow_their_changes() {
    let catalog = script_catalog(
        r#"DO $$ BEGIN CREATE TYPE "Role" AS ENUM ('b'); EXCEPTION WHEN duplicate_object THEN null; END $$;
        CREATE TABLE a (id SERIAL PRIMARY KEY, role "Role", up INT REFERENCES a, down INT REFERENCES a);
        INSERT INTO a VALUES (DEFAULT, 'b', NULL, NULL);
        ALTER TYPE "Role" ADD VALUE 'a' BEFORE 'b'; ALTER TYPE "Role" RENAME VALUE 'b' TO 'c';
        ALTER TYPE "Role" RENAME TO rank; ALTER TABLE a DROP CONSTRAINT a_down_fkey;
        CREATE TABLE b (LIKE a); CREATE VIEW of_b AS SELECT id FROM b; DROP TABLE b CASCADE;
        CREATE VIEW roles AS SELECT role FROM a; ALTER TABLE a RENAME TO z;"#,
    );
    assert_eq!(catalog.warnings, [""; 0]);
    assert_eq!(names(&catalog), ["z", "z.id", "z.role", "z.up", "z.down", "roles", "roles.role"]);
    assert_eq!(entity(&catalog, "z.role").values, ["a", "c"]);
    assert_eq!(entity(&catalog, "roles.role").values, ["c"]);
    assert_eq!(links(&catalog), ["z.up > z.id", "roles.role > z.role"]);
}

#[test]
fn a_key_is_dropped_by_its_given_or_default_name() {
    for (name, options, drop) in [
        ("CONSTRAINT up", "", "CONSTRAINT up"),
        ("", "", "CONSTRAINT t_a_fkey"),
        ("", "ENGINE=InnoDB", "FOREIGN KEY t_ibfk_1"),
    ] {
        let catalog = script_catalog(format!(
            "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, {name} FOREIGN KEY (a) REFERENCES t (id),
             FOREIGN KEY (b) REFERENCES t (id)) {options}; ALTER TABLE t DROP {drop};"
        ));
        assert_eq!(links(&catalog), ["t.b > t.id"], "{drop}");
    }
}

#[test]
fn a_script_waits_for_those_that_create_its_tables_and_types() {
    let folder = Folder::new();
    folder.file("all.sql", "\\i schema.sql\n");
    folder.file("data.sql", "INSERT INTO public.members VALUES (1, 'high'), (2, 'low');");
    folder.file(
        "more.sql",
        "DELETE FROM members WHERE id = 3; INSERT INTO members VALUES (3, 'low');",
    );
    folder.file(
        "schema.sql",
        "DROP TABLE IF EXISTS members; CREATE TABLE members (id int, rank rank);",
    );
    folder.file("types.sql", "CREATE TYPE rank AS ENUM ('low', 'high');");
    assert_eq!(catalog_of(folder.path("")).warnings, [""; 0]);
    assert_eq!(rows(&folder.path(""), "SELECT id FROM members ORDER BY rank, id"), ["2", "3", "1"]);
}

#[test]
fn a_migration_does_not_wait_for_a_later_table_of_the_same_name() {
    let folder = Folder::new();
    folder.file("1.sql", "CREATE TABLE a (x); ALTER TABLE a RENAME TO b;");
    folder.file("2.sql", "INSERT INTO b VALUES (1);");
    folder.file("3.sql", "DROP TABLE b; CREATE TABLE b (y);");
    assert_eq!(rows(&folder.path(""), "SELECT count(y) FROM b"), ["0"]);
}
