//! The time of whole commands with a loaded plugin, beside that with the built-in one.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::{dist, process};

const ROUNDS: usize = 7;
/// The most that writing code may cost with a loaded plugin.
const HIGHEST_RATIO: f64 = 1.05;

pub fn run(built: Option<&Path>) -> Result<()> {
    let built = built.map_or_else(|| dist::build(&[]), |it| Ok(it.into()))?;
    let folder = process::scratch_folder("bench-plugins")?;
    let project = folder.join("project");
    write_project(&project)?;
    let (function, project) = (
        format!("{}/part_0.py::total", project.display()),
        format!("python:{}", project.display()),
    );
    let [man, python, sql] = dist::libraries(&built);
    let cases: [(&Path, &[&str]); 5] = [
        (&sql, &["sql", "examples/shop.sql", "Which three customers spent the most?"]),
        (&man, &["sh", "list all files, hidden ones too"]),
        (&python, &["py", &function]),
        // These load no model, so they are all plugin. They are shown, and not held to the limit.
        (&man, &["entities", "man:"]),
        (&python, &["entities", &project]),
    ];
    let mut worst = 0.0_f64;
    for (library, arguments) in cases {
        let mut best = [f64::MAX; 2];
        // The two take turns, so that a change in the machine's load meets both.
        for side in [0, 1].repeat(ROUNDS) {
            let mut command = Command::new(dist::binary(&built));
            command.args(arguments).args(["--threads", "1"]);
            command
                .env("XDG_CONFIG_HOME", &folder)
                .env("NAMEBOUND_CACHE_FOLDER", folder.join("cache"));
            if side == 1 {
                command.arg("--plugin").arg(library);
            }
            let start = Instant::now();
            process::run(command.stdout(Stdio::null()).stderr(Stdio::null()))?;
            best[side] = best[side].min(start.elapsed().as_secs_f64());
        }
        let ([inside, loaded], ratio) = (best, best[1] / best[0]);
        let title =
            format!("{} {}", arguments[0], library.file_name().unwrap_or_default().display());
        println!("{title}: built in {inside:.3} s, loaded {loaded:.3} s, ratio {ratio:.3}");
        if arguments[0] != "entities" {
            worst = worst.max(ratio);
        }
    }
    ensure!(worst <= HIGHEST_RATIO, "a loaded plugin costs {worst:.3} times a built-in one");
    Ok(())
}

/// 200 modules of 25 functions, and one more function to write.
fn write_project(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    for module in 0..200 {
        let function = |number| {
            format!(
                "def price_{module}_{number}(item):\n    \"\"\"The price of an item.\"\"\"\n    return item.price\n\n"
            )
        };
        let wanted = "def total(items):\n    \"\"\"Add up the prices of the items.\"\"\"\n";
        let text = String::from_iter((0..25).map(function)) + if module == 0 { wanted } else { "" };
        fs::write(folder.join(format!("part_{module}.py")), text)?;
    }
    Ok(())
}
