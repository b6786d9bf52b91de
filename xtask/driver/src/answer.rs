//! Questions put to an engine, one at a time.

use std::collections::HashMap;
use std::time::Instant;

use anyhow::Result;
use namebound::{Engine, Settings};
use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize)]
pub struct Job {
    beam: usize,
    questions: Vec<Question>,
}

#[derive(Deserialize)]
struct Question {
    source: String,
    request: String,
}

pub fn run(job: &Job, mut settings: Settings) -> Result<()> {
    settings.beam = job.beam;
    let engine = Engine::builder().settings(settings).build()?;
    let mut sources = HashMap::new();
    for Question { source: name, .. } in &job.questions {
        if !sources.contains_key(name) {
            let source = engine.open(name)?;
            engine.prepare(&source)?;
            sources.insert(name, source);
        }
    }
    crate::serve(|| {
        let mut seconds = Vec::new();
        let mut codes = Vec::new();
        for Question { source, request } in &job.questions {
            let start = Instant::now();
            codes.push(engine.generate(&sources[source], request)?.code);
            seconds.push(start.elapsed().as_secs_f64());
        }
        Ok(json!({ "seconds": seconds, "codes": codes }))
    })
}
