//! Writes the copies of the projects and the files of examples.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use namebound_entity::{Error, ErrorKind, Result};
use serde::Serialize;

use super::choose::Candidate;
use super::file::File;
use super::{Hash, Project, hash};
use crate::location::unwritable;

/// Marks a folder as one whose examples and projects may be replaced.
const MARKER: &str = ".namebound-mine";

/// Each split's name, and the size of its fixed sample.
const SPLITS: [(&str, Option<usize>); 3] =
    [("train", None), ("dev", Some(100)), ("test", Some(500))];

#[derive(Serialize)]
struct Example<'a> {
    source: &'a str,
    place: &'a str,
    request: &'a str,
    code: &'a str,
}

/// Refuses a folder in which writing could harm anything, or be read back as input.
pub(super) fn check<'a>(folder: &Path, mut inputs: impl Iterator<Item = &'a Path>) -> Result<()> {
    let refuse =
        |cause| Err(Error::new(ErrorKind::Invalid, format!("{} {cause}", folder.display())));
    let absolute = std::path::absolute(folder).map_err(|error| unwritable(folder, error))?;
    let existing = absolute.ancestors().find_map(|it| it.canonicalize().ok()).unwrap_or_default();
    let exists = folder.exists();
    // `new/../old` is missing only until `new` is made.
    let mut missing = absolute.ancestors().take_while(|it| !it.exists());
    if missing.any(|it| it.ends_with("..")) {
        return refuse("goes up from a folder that does not exist; name it without `..`");
    }
    if inputs.any(|input| existing.starts_with(input) || exists && input.starts_with(&existing)) {
        return refuse("overlaps a project; name a folder apart from them");
    }
    if exists && !folder.join(MARKER).is_file() {
        let mut entries = folder.read_dir().map_err(|error| unwritable(folder, error))?;
        if entries.next().is_some() {
            return refuse("holds other files; name a new or empty folder");
        }
    }
    Ok(())
}

pub(super) struct Output {
    folder: PathBuf,
    /// For each of `SPLITS`, its lines with their ranks.
    lines: [Vec<(Hash, String)>; 3],
}

impl Output {
    pub fn create(folder: &Path) -> Result<Self> {
        write(&folder.join(MARKER), b"`namebound mine` made this folder, and may replace it.\n")?;
        let projects = folder.join("projects");
        if projects.exists() {
            std::fs::remove_dir_all(&projects).map_err(|error| unwritable(&projects, error))?;
        }
        Ok(Self { folder: folder.into(), lines: Default::default() })
    }

    /// The targets of one file must be in the order written.
    pub fn add(&mut self, project: &Project, targets: &[Candidate]) -> Result<()> {
        let name = &project.place.name;
        let copy = self.folder.join("projects").join(name);
        for file in &project.files {
            let own = targets.iter().filter(|target| std::ptr::eq(target.file, file));
            write(&copy.join(&file.path), &without(file, own))?;
        }
        let source = &format!("python:{{folder}}/projects/{name}");
        for Candidate { place, function, rank, .. } in targets {
            let request = &function.excerpt.request;
            let code = &function.excerpt.code;
            let line = serde_json::to_string(&Example { source, place, request, code });
            let line = line.map_err(|error| unwritable(&self.folder, error.into()))?;
            self.lines[split(name)].push((*rank, line + "\n"));
        }
        Ok(())
    }

    /// The number of examples in each split.
    pub fn finish(self) -> Result<[usize; 3]> {
        for ((name, sample), lines) in SPLITS.into_iter().zip(&self.lines) {
            self.write_lines(name, lines.iter())?;
            if let Some(size) = sample {
                let mut ranks: Vec<_> = lines.iter().map(|(rank, _)| rank).collect();
                ranks.sort();
                let is_in = |rank| ranks.get(size).is_none_or(|&first_out| rank < first_out);
                let sample = lines.iter().filter(|(rank, _)| is_in(rank));
                self.write_lines(&format!("{name}-{size}"), sample)?;
            }
        }
        Ok(self.lines.map(|lines| lines.len()))
    }

    fn write_lines<'a>(
        &self,
        name: &str,
        lines: impl Iterator<Item = &'a (Hash, String)>,
    ) -> Result<()> {
        let text: String = lines.map(|(_, line)| line.as_str()).collect();
        write(&self.folder.join(format!("{name}.jsonl")), text.as_bytes())
    }
}

/// A project's position in `SPLITS`. It depends on its name alone, so other projects never move it.
fn split(project: &str) -> usize {
    let parts: Vec<_> = project.split(['-', '_', '.']).filter(|part| !part.is_empty()).collect();
    let digest = hash(&parts.join("-").to_lowercase());
    match digest.iter().fold(0, |rest, &byte| (rest * 256 + u32::from(byte)) % 100) {
        ..60 => 0,
        60..80 => 1,
        _ => 2,
    }
}

/// The file without the targets. The last member to leave a class leaves a `pass`.
fn without<'a>(file: &File, targets: impl Iterator<Item = &'a Candidate<'a>>) -> Vec<u8> {
    let mut rest = Vec::new();
    let mut copied = 0;
    let mut removed = HashMap::new();
    for Candidate { function, .. } in targets {
        rest.extend(&file.bytes[copied..function.excerpt.lines.start]);
        copied = function.excerpt.lines.end;
        let count = removed.entry(&function.class).or_insert(0);
        *count += 1;
        if file.definitions.get(&function.class).is_some_and(|class| class.members == *count) {
            rest.extend(format!("{}pass\n", function.excerpt.margin).bytes());
        }
    }
    rest.extend(&file.bytes[copied..]);
    rest
}

fn write(file: &Path, bytes: &[u8]) -> Result<()> {
    let folder = file.parent().map_or(Ok(()), std::fs::create_dir_all);
    folder.and_then(|()| std::fs::write(file, bytes)).map_err(|error| unwritable(file, error))
}
