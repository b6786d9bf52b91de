//! The catalog of common utilities that the demo's shell tab opens.

use std::collections::HashSet;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::Value;

const UTILITIES: &str = "awk basename bzip2 cat cd chgrp chmod chown cmp column comm cp curl cut \
    date dd df diff dirname du echo env file find free git-add git-branch git-checkout git-clone \
    git-commit git-diff git-log git-pull git-push git-status grep gzip head hostname id join kill \
    less ln ls md5sum mkdir mktemp mv nl paste pgrep pkill printf ps pwd readlink realpath rev rm \
    rmdir rsync scp sed seq sh sha256sum shuf sleep sort split ssh stat tac tail tar tee timeout \
    top touch tr uname uniq unzip uptime watch wc wget which who whoami xargs xz zip";

/// Their entities as JSON Lines, from this machine's manual. One without a page is left out.
pub fn export(namebound: &Path) -> Result<String> {
    let mut lines = String::new();
    let mut seen = HashSet::new();
    let mut missing = Vec::new();
    for utility in UTILITIES.split_whitespace() {
        let mut list = Command::new(namebound);
        let listed =
            list.args(["entities", &format!("man:{utility}"), "--json", "--full"]).output()?;
        missing.extend((!listed.status.success()).then_some(utility));
        let mut is_new = false;
        // A subcommand brings the utility that it belongs to.
        for line in str::from_utf8(&listed.stdout)?.lines() {
            let entity: Value = serde_json::from_str(line)?;
            if entity["parent"].is_null() {
                is_new = seen.insert(entity["name"].to_string());
            }
            lines.extend([line, "\n"].into_iter().filter(|_| is_new));
        }
    }
    if !missing.is_empty() {
        eprintln!("warning: this machine has no manual page for {}", missing.join(", "));
    }
    Ok(lines)
}
