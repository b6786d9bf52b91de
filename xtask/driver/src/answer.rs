//! Requests put to an engine, one at a time.

use std::collections::HashMap;
use std::time::Instant;

use anyhow::Result;
use namebound::{Engine, Settings};
use serde::Deserialize;
use serde_json::json;

use crate::protocol::{Example, serve};

#[derive(Deserialize)]
pub struct Answering {
    beam: usize,
    examples: Vec<Example>,
}

pub fn run(workload: &Answering, mut settings: Settings) -> Result<()> {
    settings.beam = workload.beam;
    let engine = Engine::builder().settings(settings).build()?;
    let mut sources = HashMap::new();
    for Example { source: name, .. } in &workload.examples {
        if !sources.contains_key(name) {
            let source = engine.open(name)?;
            engine.prepare(&source)?;
            sources.insert(name, source);
        }
    }
    serve(|| {
        let mut seconds = Vec::new();
        let mut codes = Vec::new();
        for Example { source, request, .. } in &workload.examples {
            let start = Instant::now();
            codes.push(engine.generate(&sources[source], request)?.code);
            seconds.push(start.elapsed().as_secs_f64());
        }
        Ok(json!({ "seconds": seconds, "codes": codes }))
    })
}
