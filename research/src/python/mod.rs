//! `cargo research python-data`

mod licence;
mod wheels;

use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use licence::Licence;
use wheels::Wheels;

/// One row of the package list.
struct Package {
    /// Normalised, so it is also safe as a folder's name.
    name: String,
    version: String,
}

/// Leaves `folder/NAME` for each permissively licensed package, and `folder/licences.tsv`.
pub fn fetch(list: &Path, folder: &Path) -> Result<()> {
    let shown = list.display();
    let text = std::fs::read_to_string(list).with_context(|| format!("cannot read {shown}"))?;
    let packages = packages(&text).with_context(|| format!("{shown} is not a package list"))?;
    let wheels = Wheels::open(folder)?;
    wheels.download(&packages.iter().collect::<Vec<_>>())?;
    let mut table = String::from("name\tversion\tlicence\tstatus\n");
    let mut kept = 0;
    for package in &packages {
        let (licence, status) = match wheels.find(package)? {
            None => (String::new(), "no wheel"),
            Some(wheel) => unpack(&wheel, &folder.join(&package.name))?,
        };
        kept += usize::from(status == "kept");
        writeln!(table, "{}\t{}\t{licence}\t{status}", package.name, package.version)?;
    }
    let table_file = folder.join("licences.tsv");
    std::fs::write(&table_file, table)?;
    println!("Kept {kept} of {} packages; see {}", packages.len(), table_file.display());
    ensure!(kept > 0, "no package was kept");
    Ok(())
}

/// The wheel's licence, and what became of it.
fn unpack(wheel: &Path, tree: &Path) -> Result<(String, &'static str)> {
    if tree.exists() {
        std::fs::remove_dir_all(tree)?;
    }
    let licence = Licence::of(&wheels::metadata(wheel)?);
    if !licence.is_permissive {
        return Ok((licence.name, "not clearly permissive"));
    }
    wheels::unpack(wheel, tree)?;
    Ok((licence.name, "kept"))
}

fn packages(list: &str) -> Result<Vec<Package>> {
    let mut lines = list.lines();
    let header = lines.next().unwrap_or_default();
    ensure!(header.starts_with("name\tversion"), "its first columns must be `name` and `version`");
    lines.filter(|line| !line.trim().is_empty()).map(package).collect()
}

fn package(line: &str) -> Result<Package> {
    let is_plain = |field: &&str| {
        field.starts_with(|it: char| it.is_ascii_alphanumeric())
            && field.chars().all(|it| it.is_ascii_alphanumeric() || "-_.!+".contains(it))
    };
    let mut fields = line.split('\t');
    let pair = fields.next().filter(is_plain).zip(fields.next().filter(is_plain));
    let (name, version) = pair.with_context(|| format!("{line:?} has no name and version"))?;
    Ok(Package { name: normalise(name), version: version.into() })
}

/// A name as package indexes compare it.
fn normalise(name: &str) -> String {
    let parts: Vec<_> = name.split(['-', '_', '.']).filter(|part| !part.is_empty()).collect();
    parts.join("-").to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_normalised() {
        let list = packages("name\tversion\tsplit\nZope._Event\t5.0\ttrain\n\n").unwrap();
        assert_eq!((list.len(), &*list[0].name, &*list[0].version), (1, "zope-event", "5.0"));
    }

    #[test]
    fn a_row_cannot_be_an_option_a_path_or_an_address() {
        for row in ["--pre\t1", "../up\t1", "a/b\t1", "a @ file:x\t1", "alone", "a\t"] {
            assert!(packages(&format!("name\tversion\n{row}")).is_err(), "{row}");
        }
    }
}
