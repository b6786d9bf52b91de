//! Our half of `cargo xtask bench gpu`: a device's results beside the CPU's, and its times.
//!
//! It takes `DEVICE TOKENS FOLDER`, and prints a line of JSON for each piece of work. The folder
//! gets each checkpoint with the CPU's results, for the peer.

mod random;
mod work;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Instant;

use namebound::Processor;
use namebound::model::{Device, HostMatrix};
use serde_json::json;

use crate::work::{TokenNetwork, Work};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Work is repeated until it has taken this long, and the best round counts.
const LEAST_SECONDS: f64 = 1.0;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    let [device, tokens, folder] = &arguments[..] else {
        return Err("run this as `cargo xtask bench gpu`".into());
    };
    let processor = Processor::for_generating(device.parse()?)?;
    let tokens = tokens.parse()?;
    for (model, make) in [("t5-small", random::t5_small as fn() -> _), ("smollm2", random::smollm2)]
    {
        let checkpoint = make();
        let cpu = TokenNetwork::load(&checkpoint, &Device::flex())?;
        let gpu = TokenNetwork::load(&checkpoint, processor.device())?;
        let mut results = BTreeMap::new();
        for (name, work) in Work::ALL {
            let expected = cpu.run(work, tokens)?;
            let start = Instant::now();
            let found = gpu.run(work, tokens)?;
            let first = start.elapsed().as_secs_f64();
            let line = json!({
                "device": processor.name(), "model": model, "work": name,
                "error": error(&found, &expected), "first": first,
                "seconds": best_seconds(|| gpu.run(work, tokens))?,
                "cpu": best_seconds(|| cpu.run(work, tokens))?,
            });
            println!("{line}");
            let bytes = expected.data.iter().flat_map(|value| value.to_le_bytes()).collect();
            results.insert(name.into(), (expected.shape.into(), bytes));
        }
        let folder = Path::new(folder).join(model);
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("results.safetensors"), random::serialize(&results))?;
        fs::write(folder.join("config.json"), checkpoint.config)?;
        for (file, bytes) in checkpoint.weights {
            fs::write(folder.join(file), bytes)?;
        }
    }
    Ok(())
}

/// The length of the difference, as a share of the expected length. A NaN anywhere makes it NaN.
fn error(found: &HostMatrix, expected: &HostMatrix) -> f32 {
    assert_eq!(found.shape, expected.shape);
    let differences = found.data.iter().zip(&expected.data).map(|(found, own)| found - own);
    let squares = expected.data.iter().map(|own| own * own).sum::<f32>();
    (differences.map(|difference| difference * difference).sum::<f32>() / squares).sqrt()
}

fn best_seconds(work: impl Fn() -> namebound::model::Result<HostMatrix>) -> Result<f64> {
    let mut best = f64::MAX;
    let mut total = 0.0;
    while total < LEAST_SECONDS {
        let start = Instant::now();
        work()?;
        let seconds = start.elapsed().as_secs_f64();
        (best, total) = (best.min(seconds), total + seconds);
    }
    Ok(best)
}
