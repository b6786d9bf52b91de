//! The man-page source, on real files.

mod builtins;
mod cache;
mod flags;
mod formats;
mod limits;
mod locations;
mod machine;
mod mutations;
mod programs;
mod redirects;
mod shell;
mod unlisted;

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use flate2::write::GzEncoder;
use namebound_entity::{Catalog, Entity, Options, Plugin, Result};
use namebound_man::{ManPlugin, schema};
use tempfile::TempDir;

const ZAP: &str = r#".TH ZAP 1
.SH OPTIONS
.TP
\X'tty: link https://example.com/z'\fB\-q, \-\-quiet\fP\X'tty: link'
don\(cqt print names\&.
.TP
.BR \-d ", " \-\-depth =\fIN\fR
stop at level N
.SH EXAMPLES
.nf
------  -----
-5 degrees
.fi
"#;
const ZAP_FLAGS: [&str; 2] =
    ["--quiet -q: don\u{2019}t print names.", "--depth -d =N: stop at level N"];

/// A manual that lasts as long as a test.
struct Manual {
    folder: TempDir,
    options: Options,
}

impl Manual {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let options = Options::default().with("manpath", folder.path().to_str().unwrap());
        Self { folder, options }
    }

    /// Writes a file that is old enough to be cached, gzipped if its name says so.
    fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        let mut file = File::create(&path).unwrap();
        let content = content.as_ref();
        file.write_all(&if name.ends_with(".gz") { gzip(content) } else { content.into() })
            .unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
        path
    }

    fn open(&self, location: impl AsRef<Path>) -> Result<Catalog> {
        open(location.as_ref().to_str().unwrap(), &self.options)
    }
}

fn open(location: &str, options: &Options) -> Result<Catalog> {
    let catalog = ManPlugin.open(location, options)?.catalog().clone();
    catalog.validate().unwrap();
    Ok(catalog)
}

fn gzip(content: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content).unwrap();
    encoder.finish().unwrap()
}

/// A page with a synopsis and one flag.
fn page(synopsis: &str, flag: &str) -> String {
    format!(".TH X 1\n.SH SYNOPSIS\n{synopsis}\n.SH OPTIONS\n.TP\n.B {flag}\ntext\n")
}

fn utilities(catalog: &Catalog) -> Vec<&str> {
    let utilities = catalog.entities.iter().filter(|entity| entity.kind == schema::UTILITY);
    utilities.map(|utility| utility.name.as_str()).collect()
}

/// Each flag as its spellings, its value (`=N` or `[=N]`) and its description.
fn flags(catalog: &Catalog) -> Vec<String> {
    catalog.entities.iter().filter(|entity| entity.kind == schema::FLAG).map(summary).collect()
}

fn summary(flag: &Entity) -> String {
    let mut words = [vec![flag.name.clone()], flag.aliases.clone()].concat();
    let placeholder = flag.properties.get(schema::PLACEHOLDER).map_or("", String::as_str);
    words.extend(flag.has_tag(schema::TAKES_VALUE).then(|| format!("={placeholder}")));
    words.extend(flag.has_tag(schema::OPTIONAL_VALUE).then(|| format!("[={placeholder}]")));
    format!("{}: {}", words.join(" "), flag.description)
}
