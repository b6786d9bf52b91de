//! A GGUF file as the generator. Its weights are random, so what it writes is not judged.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::SystemTime;

use crate::sandbox::Sandbox;

const MODEL: &[u8] = include_bytes!("../../core/model/tests/model/gguf/quantized.gguf");
const ASK: [&str; 3] = ["sql", "shop.sql", "How many orders?"];

/// The cache's files that are large enough to hold the model.
fn conversions(folder: PathBuf) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let found = paths.flat_map(|path| if path.is_dir() { conversions(path) } else { vec![path] });
    found.filter(|path| path.metadata().unwrap().len() > MODEL.len() as u64).collect()
}

#[test]
fn a_file_is_known_by_its_contents_and_its_conversion_is_kept() {
    let sandbox = Sandbox::new();
    let blob = "blobs/sha256-0a@1b";
    sandbox.write(blob, MODEL);
    // The cache does not vouch for a file that has just changed.
    let file = File::options().write(true).open(sandbox.path(blob)).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    let ask = || sandbox.run_without_model(&[&ASK[..], &["--generator", blob]].concat());
    let first = ask();
    assert_eq!(conversions(sandbox.path("cache")).len(), 1, "{first:?}");
    let second = ask();
    assert_eq!([second.stdout, second.stderr], [first.stdout, first.stderr]);
}

#[test]
fn the_settings_name_a_file_beside_them_and_doctor_checks_it() {
    let sandbox = Sandbox::new();
    sandbox.write("team/settings.toml", "generator = 'model'");
    sandbox.write("team/model", MODEL);
    let doctor = || sandbox.run_without_model(&["doctor", "--config", "team/settings.toml"]);
    let report = doctor().succeeded().stdout;
    assert_eq!(report.matches("a GGUF file that can be read").count(), 1, "{report}");

    sandbox.write("team/model", &MODEL[..MODEL.len() - 1]);
    let report = doctor();
    assert!(report.status == 1 && report.stdout.contains("cut short"), "{report:?}");
}

#[test]
fn a_file_that_cannot_be_used_is_refused_with_its_path() {
    let sandbox = Sandbox::new();
    sandbox.write("cut.gguf", &MODEL[..MODEL.len() / 2]);
    sandbox.write("page.gguf", "<html>Sign in</html>");
    for (file, cause) in [
        ("cut.gguf", "cut short"),
        ("page.gguf", "no GGUF file"),
        ("models/absent.gguf", "no such file"),
    ] {
        let run = sandbox.run_without_model(&[&ASK[..], &["--generator", file]].concat());
        run.failed(1, &["error:", file, cause]);
    }
}
