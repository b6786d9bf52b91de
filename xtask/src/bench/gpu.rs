//! A GPU's results against the CPU's, and its speed beside PyTorch's, on random checkpoints.

use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use xtask::process::{self, GPU_FEATURES, cargo};

use super::peers;

const TOKENS: &str = "128";
/// The largest error that f32 explains, as a share of a result's length.
const TOLERANCE: f64 = 1e-3;
/// NVIDIA's tensor cores multiply with ten bits of each factor.
const CUDA_TOLERANCE: f64 = 5e-2;

pub fn run(arguments: &[&str]) -> Result<()> {
    let (device, tokens) = match *arguments {
        [device] => (device, TOKENS),
        [device, tokens] if tokens.parse::<u16>().is_ok_and(|count| count > 0) => (device, tokens),
        _ => bail!("usage: cargo xtask bench gpu wgpu|cuda [TOKENS]"),
    };
    let folder = process::scratch_folder("bench-gpu")?;
    let mut ours = cargo(&["bench", "--locked", "--workspace", GPU_FEATURES, "--bench", "device"]);
    let ours = rows(ours.args(["--", device, tokens]).arg(&folder))?;
    println!("{}, {tokens} tokens\n", text(&ours[0], "device"));
    println!("| Model | Work | Error | First run, s | Device, ms | CPU in f32, ms |");
    println!("|---|---|---|---|---|---|");
    for row in &ours {
        let [error, first, own, cpu] =
            ["error", "first", "seconds", "cpu"].map(|it| number(row, it));
        let own = 1e3 * own;
        let cpu = 1e3 * cpu;
        println!("| {} | {error:.1e} | {first:.1} | {own:.1} | {cpu:.1} |", label(row));
    }
    check(&ours, if device == "cuda" { CUDA_TOLERANCE } else { TOLERANCE })?;

    let peer =
        rows(Command::new(peers::python()?).args(["xtask/peers/gpu.py", tokens]).arg(&folder))?;
    println!("\n{}\n", text(&peer[0], "device"));
    println!("| Model | Work | Error | PyTorch, ms | Our speed as a multiple |");
    println!("|---|---|---|---|---|");
    for (own, row) in ours.iter().zip(&peer) {
        let error = number(row, "error");
        let seconds = number(row, "seconds");
        let time = 1e3 * seconds;
        let ratio = seconds / number(own, "seconds");
        println!("| {} | {error:.1e} | {time:.1} | {ratio:.3} |", label(row));
    }
    std::fs::remove_dir_all(folder)?;
    check(&peer, TOLERANCE).context("PyTorch did not compute what we did")
}

fn rows(command: &mut Command) -> Result<Vec<Value>> {
    let output = process::output(command)?;
    let rows = output.lines().map(serde_json::from_str).collect::<Result<Vec<_>, _>>()?;
    ensure!(!rows.is_empty(), "{command:?} printed nothing");
    Ok(rows)
}

fn check(rows: &[Value], tolerance: f64) -> Result<()> {
    for row in rows {
        let is_close = number(row, "error") <= tolerance;
        ensure!(is_close, "the error of {} is above {tolerance}", label(row).replace(" |", ","));
    }
    Ok(())
}

fn label(row: &Value) -> String {
    format!("{} | {}", text(row, "model"), text(row, "work"))
}

fn text<'a>(row: &'a Value, key: &str) -> &'a str {
    row[key].as_str().unwrap_or_default()
}

/// JSON writes NaN as null.
fn number(row: &Value, key: &str) -> f64 {
    row[key].as_f64().unwrap_or(f64::NAN)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_error_that_is_large_or_not_a_number_fails() {
        let passes = |error: f64| check(&[json!({"error": error})], TOLERANCE).is_ok();
        assert_eq!([1e-6, 0.1, f64::NAN].map(passes), [true, false, false]);
    }
}
