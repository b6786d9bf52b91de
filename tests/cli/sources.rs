//! Each kind of source, with its flags, its cache and its limits.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::sandbox::{Run, Sandbox};

const DUMP: &str = "SET client_encoding = 'UTF8';
CREATE TABLE public.pets (id integer NOT NULL, \"Name\" text);
COPY public.pets (id, \"Name\") FROM stdin;
1\tRex
\\.
";

fn names(run: Run, kind: &str) -> Vec<String> {
    let lines = run.succeeded().json_lines().into_iter().filter(|line| line["kind"] == kind);
    lines.map(|line| line["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn every_built_in_plugin_lists_its_entities() {
    let sandbox = Sandbox::new();
    sandbox
        .write("man/man1/zap.1", ".TH ZAP 1\n.SH OPTIONS\n.TP\n\\-q, \\-\\-quiet\nsay nothing\n");
    sandbox.write("app/orders.py", "def refund(order):\n    return 0\n");
    sandbox.write("sheets/sales.csv", "region;total\r\nNorth;1,5\r\n");
    for (source, kind, want) in [
        (&["man:zap", "--option=manpath=man"][..], "flag", &["--quiet"][..]),
        (&["python:app"], "function", &["refund"]),
        (&["sql:sheets"], "column", &["region", "total"]),
        (&["sql:shop.sql", "--include=order*", "--exclude=*items"], "table", &["orders"]),
    ] {
        let run = sandbox.run_without_model(&[&["entities", "--json"], source].concat());
        assert_eq!(names(run, kind), want);
    }
    let lines = sandbox.run(&["entities", "python:app", "--json", "--full"]).json_lines();
    assert_eq!(lines[1]["properties"]["import"], "from orders import refund");
}

#[test]
fn a_dump_gets_its_own_dialect_unless_another_is_asked_for_or_will_run() {
    let sandbox = Sandbox::new();
    sandbox.write("dump.sql", DUMP);
    let ask = |flags: &[&str]| {
        sandbox.run(&[&["sql", "dump.sql", "List the names of all pets."], flags].concat())
    };
    assert_eq!(ask(&[]).stdout, "SELECT \"Name\" FROM pets\n");
    assert_eq!(ask(&["--dialect=mysql"]).stdout, "SELECT Name FROM pets\n");
    assert_eq!(ask(&["--run", "--format=csv"]).stdout, "Name\nRex\n");
    ask(&["--run", "--dialect=mysql"]).failed(1, &["runs sqlite queries", "--dialect"]);
}

#[test]
fn a_password_is_not_repeated_when_a_server_cannot_be_reached() {
    let sandbox = Sandbox::new();
    // A folder of the sandbox stands for the server's socket, so nothing is dialled.
    let url = format!("postgres://me:hunter2@/shop?host={}", sandbox.path("none").display());
    let prefixed = format!("sql:{url}");
    for arguments in
        [&["sql", &url, "Any", "--run"][..], &["entities", &prefixed], &["entities", &url]]
    {
        let run = sandbox.run_without_model(arguments);
        run.failed(1, &["postgres"]);
        assert!(!run.stderr.contains("hunter2"), "{run:?}");
    }
    let run = sandbox.run_without_model(&["entities", "user=me password=hunter2"]);
    run.failed(1, &["names no plugin"]);
    assert!(!run.stderr.contains("hunter2"), "{run:?}");
}

#[test]
fn processes_share_a_cache_and_rebuild_a_damaged_one() {
    let sandbox = Sandbox::new();
    sandbox.write("shop.py", "def refund(order):\n    return 0\n");
    let file = File::options().write(true).open(sandbox.path("shop.py")).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
    let want = sandbox.run(&["entities", "python:shop.py", "--no-cache"]).succeeded().stdout;
    assert!(!sandbox.path("cache").exists());

    let list = || assert_eq!(sandbox.run(&["entities", "python:shop.py"]).succeeded().stdout, want);
    std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(list))));
    let kept: Vec<_> =
        sandbox.path("cache").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(kept.len(), 1);
    let whole = std::fs::read(&kept[0]).unwrap();
    std::fs::write(&kept[0], &whole[..whole.len() / 2]).unwrap();
    list();
    assert_eq!(std::fs::read(&kept[0]).unwrap(), whole);
}

#[test]
fn a_large_source_shows_its_shortlist() {
    let sandbox = Sandbox::new();
    let crowd = (0..100).map(|at| format!("CREATE TABLE widget{at} (id INT, size INT);"));
    sandbox.write("large.sql", String::from_iter(crowd) + "CREATE TABLE pet (id INT, age INT);");
    let ask = |source| sandbox.run(&["sql", source, "How many pets?", "--json", "--explain"]);
    let run = ask("large.sql").succeeded();
    assert!(run.stderr.contains("shortlist (3 of 303 entities):\n  pet: id, age\n"), "{run:?}");
    assert_eq!(run.json_lines()[0]["shortlist"], serde_json::json!(["pet", "pet.id", "pet.age"]));
    let run = ask("shop.sql");
    assert!(!run.stderr.contains("shortlist") && !run.stdout.contains("shortlist"), "{run:?}");
}

/// Each input would need far more than the cap if it were read before it was refused.
#[test]
#[cfg(target_os = "linux")]
fn input_past_a_limit_is_refused_under_a_memory_cap() {
    let sandbox = Sandbox::new();
    for name in ["huge.py", "huge.1", "huge.sql", "huge.csv"] {
        File::create(sandbox.path(name)).unwrap().set_len(8 << 30).unwrap();
    }
    sandbox.write("deep.py", format!("x = {}{}\n", "[".repeat(2_000_000), "]".repeat(2_000_000)));
    sandbox.write("deep.1", format!(".TH A 1\n.nr a {}\n", "(".repeat(2_000_000)));
    let request = "word ".repeat(20_000);
    let script =
        "head -c 64M /dev/zero | gzip > part; for n in $(seq 64); do cat part; done > bomb.1.gz";
    let shell = |script: &str, arguments: &[&str]| {
        let binary = sandbox.command(&[]);
        let mut command = std::process::Command::new("sh");
        command.args(["-c", script]).arg(binary.get_program()).args(arguments);
        command.envs(binary.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let output =
            command.current_dir(sandbox.path("")).env("RAYON_NUM_THREADS", "2").output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    assert_eq!(shell(script, &[]).0, Some(0));
    for (arguments, limit) in [
        (&["entities", "python:huge.py"][..], "file_bytes"),
        (&["entities", "man:./huge.1"], "file_bytes"),
        (&["entities", "sql:huge.sql"], "data_bytes"),
        (&["entities", "sql:huge.csv"], "data_bytes"),
        (&["entities", "man:./bomb.1.gz"], "decompressed_bytes"),
        (&["entities", "python:deep.py"], "nesting"),
        (&["entities", "man:./deep.1"], "nesting"),
        (&["sql", "shop.sql", &request], "request_characters"),
        (&["entities", "sql:shop.sql", "--config=few.toml"], "catalog_entities"),
    ] {
        sandbox.write("few.toml", "limits.catalog_entities = 5");
        let (status, said) = shell("ulimit -v 1000000; exec \"$0\" \"$@\"", arguments);
        assert!(status == Some(1) && said.contains(limit), "{}: {status:?} {said}", arguments[1]);
    }
}

#[test]
fn a_file_that_is_left_out_takes_no_room_when_the_query_runs() {
    let sandbox = Sandbox::new();
    sandbox.write("files/big.csv", format!("n\n{}", "1\n".repeat(495)));
    sandbox.write("files/pets.csv", "id,name\n1,Rex\n2,Tom\n");
    let mut command = sandbox.command(&[
        "sql",
        "files",
        "How many pets?",
        "--exclude=big",
        "--run",
        "--format=csv",
    ]);
    let run = Run::of(command.env("NAMEBOUND_LIMITS__DATA_BYTES", "1000"), "").succeeded();
    assert_eq!(run.stdout.lines().last(), Some("2"));
}

#[test]
fn values_that_are_each_within_their_limit_are_refused_together() {
    let sandbox = Sandbox::new();
    let values = Vec::from_iter((0..100).map(|at| format!("zeroblob(60000000) || {at}")));
    let script = format!("CREATE TABLE t AS SELECT length(max({})) AS x", values.join(", "));
    sandbox.write("greedy.sql", script);
    sandbox.run(&["entities", "sql:greedy.sql"]).failed(1, &["3072 MiB in all", "line 1"]);
}

#[test]
fn a_knowledge_file_is_drafted_once_and_loads_as_it_stands() {
    let sandbox = Sandbox::new();
    let draft = || sandbox.run_without_model(&["knowledge", "shop.sql", "shop.toml"]);
    draft().succeeded();
    let metric = "[metrics.takings]\ntable = 'orders'\nsql = 'SUM(amount)'";
    let edited = std::fs::read_to_string(sandbox.path("shop.toml")).unwrap() + metric;
    sandbox.write("shop.toml", edited);
    draft().failed(1, &["shop.toml exists"]);
    let arguments = ["entities", "--json", "sql:shop.sql", "--knowledge", "shop.toml"];
    assert_eq!(names(sandbox.run_without_model(&arguments), "metric"), ["takings"]);
}
