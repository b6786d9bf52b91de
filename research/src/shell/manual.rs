//! Assembles a manual from this Debian machine's pages and those of a few more packages.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use xtask::process;

const SECTIONS: [&str; 3] = ["man1", "man8", "man6"];
const MANUAL: &str = "usr/share/man";
/// What NL2Bash runs and a development machine lacks, then three that tldr has many pages on.
const PACKAGES: &str = "bind9-dnsutils cpio cron finger info iputils-ping ncal ncompress rename \
                        rsync sudo tree gh lvm2 netpbm";
/// Pages that get their usual name only when their package is installed.
const RENAMED: [(&str, &str); 1] = [("file-rename.1p.gz", "rename.1.gz")];
/// A package with more pages than this would be most of the manual.
const MAX_PAGES: usize = 1_000;

/// Writes `man` and `packages.tsv`, and returns the path of the first. Of a package with many
/// pages that is not installed, only those that `titles` name are kept.
pub fn write<'a>(folder: &Path, titles: impl Iterator<Item = &'a str>) -> Result<PathBuf> {
    let manual = std::path::absolute(folder.join("man"))?;
    if manual.exists() {
        fs::remove_dir_all(&manual)?;
    }
    SECTIONS.iter().try_for_each(|section| fs::create_dir_all(manual.join(section)))?;
    let wanted: HashSet<_> = titles.map(|title| title.replace(' ', "-")).collect();
    let mut versions = copy_installed(&manual)?;
    let scratch = process::scratch_folder("shell-data")?;
    let packages = PACKAGES.split_whitespace();
    process::run(Command::new("apt-get").arg("download").args(packages).current_dir(&scratch))?;
    for archive in files_in(&scratch)? {
        versions.insert(copy_archive(&archive, &manual, &wanted)?);
    }
    fs::remove_dir_all(scratch)?;
    let lines: String = versions.iter().map(|line| format!("{line}\n")).collect();
    fs::write(folder.join("packages.tsv"), format!("package\tversion\n{lines}"))?;
    println!("man: {} pages from {} packages", pages_in(&manual)?.len(), versions.len());
    Ok(manual)
}

/// Returns each package's name and version.
fn copy_installed(manual: &Path) -> Result<BTreeSet<String>> {
    let root = Path::new("/").join(MANUAL);
    let patterns = SECTIONS.map(|section| root.join(section).join("*"));
    // The search fails if a section is empty, and still lists the others.
    let owners = Command::new("dpkg-query").arg("--search").args(patterns).output();
    let owners = String::from_utf8(owners.context("this task needs Debian's dpkg-query")?.stdout)?;
    let mut packages: BTreeMap<&str, Vec<&Path>> = BTreeMap::new();
    for (names, path) in owners.lines().filter_map(|line| line.split_once(": ")) {
        if !names.contains(' ') {
            packages.entry(names).or_default().push(Path::new(path));
        }
    }
    let skipped: HashSet<_> =
        packages.extract_if(.., |_, pages| pages.len() > MAX_PAGES).flat_map(|it| it.1).collect();
    for page in pages_in(&root)?.iter().filter(|page| !skipped.contains(page.as_path())) {
        copy(page, manual)?;
    }
    let versions = process::output(Command::new("dpkg-query").arg("--show").args(packages.keys()))?;
    Ok(versions.lines().map(str::to_owned).collect())
}

/// Unpacks a package without installing it. Returns its name and version.
fn copy_archive(archive: &Path, manual: &Path, wanted: &HashSet<String>) -> Result<String> {
    const FEW: usize = 20;
    let root = archive.with_extension("");
    process::run(Command::new("dpkg-deb").arg("--extract").arg(archive).arg(&root))?;
    let pages = pages_in(&root.join(MANUAL))?;
    for page in &pages {
        let name = file_name(page);
        let stem = name.trim_end_matches(".gz").rsplit_once('.').map_or("", |(stem, _)| stem);
        if let Some((_, usual)) = RENAMED.iter().find(|(own, _)| *own == name) {
            fs::copy(page, manual.join("man1").join(usual))?;
        } else if pages.len() <= FEW || wanted.contains(stem) {
            copy(page, manual)?;
        }
    }
    Ok(process::output(Command::new("dpkg-deb").arg("--show").arg(archive))?.trim().into())
}

/// A link within the manual stays one, and brings its target. Any other link, such as that from
/// `awk` to the installed alternative, becomes the page.
fn copy(page: &Path, manual: &Path) -> Result<()> {
    let Ok(real) = page.canonicalize() else { return Ok(()) };
    let destination = manual.join(within_manual(page));
    if destination.symlink_metadata().is_ok() {
        return Ok(());
    }
    let is_in_section = real.parent().is_some_and(|it| SECTIONS.contains(&file_name(it)));
    if is_in_section && page.read_link().is_ok_and(|target| target.is_relative()) {
        copy(&real, manual)?;
        #[cfg(unix)]
        return Ok(std::os::unix::fs::symlink(
            Path::new("..").join(within_manual(&real)),
            destination,
        )?);
    }
    fs::copy(&real, destination).with_context(|| format!("cannot copy {page:?}"))?;
    Ok(())
}

fn within_manual(page: &Path) -> PathBuf {
    Path::new(page.parent().map_or("", file_name)).join(file_name(page))
}

fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn pages_in(manual: &Path) -> Result<Vec<PathBuf>> {
    let folders = SECTIONS.iter().map(|section| manual.join(section)).filter(|it| it.is_dir());
    Ok(folders.map(|folder| files_in(&folder)).collect::<Result<Vec<_>>>()?.concat())
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = folder.read_dir()?.map(|it| Ok(it?.path())).collect::<Result<Vec<_>>>()?;
    files.sort();
    Ok(files)
}
