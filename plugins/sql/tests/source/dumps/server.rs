//! Real servers, each on a socket in a folder of its own. They stop when this process ends.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::{env, fs};

/// Each runs its server until standard input closes.
const POSTGRES: &str = r#"
    trap 'pg_ctl -D data -m immediate stop >/dev/null; cat log 2>&- || true; rm -rf "$PWD"' EXIT
    initdb -D data -U admin -E UTF8 --locale=C.UTF-8 --auth=trust --no-sync >log 2>&1
    pg_ctl -D data -l log -w start -o "-F -h '' -p 5432 -k '$PWD' -c timezone=UTC" >/dev/null"#;
const MARIADB: &str = r#"
    trap 'kill -9 $! || true; wait; cat log 2>&- || true; rm -rf "$PWD"' EXIT
    mkdir data
    mariadbd --no-defaults --datadir="$PWD/data" --socket="$PWD/socket" --tmpdir="$PWD" \
        --skip-networking --skip-grant-tables --character-set-server=utf8mb4 \
        --default-time-zone=+00:00 --innodb-log-file-size=4M --innodb-flush-method=nosync >log 2>&1 &
    until grep -q 'ready for connections' log; do kill -0 $!; sleep 0.05; done"#;
/// The user `nobody`, since neither server runs as root.
const NOBODY: u32 = 65534;

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    Postgres,
    MariaDb,
}

pub struct Server {
    system: System,
    folder: PathBuf,
    _script: Child,
}

impl Server {
    pub fn start(system: System) -> Self {
        let folder = tempfile::tempdir().unwrap().keep();
        let start = if system == System::Postgres { POSTGRES } else { MARIADB };
        let mut command = program("sh");
        let script = format!("set -e; trap '' PIPE; {start}\necho ready; cat >/dev/null");
        command.args(["-c", &script]).current_dir(&folder);
        if folder.metadata().unwrap().uid() == 0 {
            chown(&folder, Some(NOBODY), Some(NOBODY)).unwrap();
            command.uid(NOBODY).gid(NOBODY);
        }
        let mut script = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(script.stdout.take().unwrap());
        let mut text = String::new();
        output.read_line(&mut text).unwrap();
        if text != "ready\n" {
            output.read_to_string(&mut text).unwrap();
            script.wait().unwrap();
            panic!("the server did not start; install postgresql and mariadb-server\n{text}");
        }
        Self { system, folder, _script: script }
    }

    /// Makes a database from a script.
    pub fn load(&self, database: &str, script: &str) {
        let first = if self.system == System::Postgres { "postgres" } else { "information_schema" };
        self.run(first, &format!("CREATE DATABASE {database}"));
        self.run(database, script);
    }

    /// The rows that the server's own client prints, with tabs between their cells.
    pub fn run(&self, database: &str, sql: &str) -> String {
        let command = match self.system {
            System::Postgres => {
                self.client("psql", &["-XqAtF\t", "-Pnull=NULL", "-vON_ERROR_STOP=1", database])
            }
            System::MariaDb => self.client("mariadb", &["-NBr", database]),
        };
        String::from_utf8(output_of(command, sql)).unwrap()
    }

    pub fn dump(&self, database: &str, option: &str) -> Vec<u8> {
        let name = if self.system == System::Postgres { "pg_dump" } else { "mariadb-dump" };
        output_of(self.client(name, &[option, database]), "")
    }

    fn client(&self, name: &str, arguments: &[&str]) -> Command {
        let mut command = program(name);
        let folder = self.folder.to_str().unwrap();
        match self.system {
            System::Postgres => command.args(["-h", folder, "-p5432", "-Uadmin"]),
            System::MariaDb => command.args([
                "--no-defaults",
                "--protocol=socket",
                &format!("--socket={folder}/socket"),
                "--default-character-set=utf8mb4",
            ]),
        };
        command.args(arguments);
        command
    }
}

/// A program with none of the user's settings. Debian keeps the servers off the path.
fn program(name: &str) -> Command {
    let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let mut path: Vec<PathBuf> = versions.map(|version| version.path().join("bin")).collect();
    path.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    path.push("/usr/sbin".into());
    let mut command = Command::new(name);
    command.env_clear().env("PATH", env::join_paths(path).unwrap());
    command
}

fn output_of(mut command: Command, input: &str) -> Vec<u8> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}
