//! An application that embeds the engine, with a source, a language and a model of its own.
//!
//! `house "switch off the kitchen lights"` prints `off(kitchen_light)`. It reads no pack and
//! downloads nothing: the engine supplies the limits, the search under the mask, and the answer.

mod house;
mod model;

use std::process::ExitCode;

use namebound::{Engine, Model};

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> namebound::Result<()> {
    let model = Model::new(model::Lookalikes, model::Matcher::new(&house::actions()));
    let engine = Engine::builder().plugin(house::House).model(house::LANGUAGE, model).build()?;
    let devices = engine.open("house:")?;
    let requests = Vec::from_iter(std::env::args().skip(1));
    for answer in engine.generate_batch(requests.iter().map(|text| (&devices, text.as_str()))) {
        println!("{}", answer?.code);
    }
    Ok(())
}
