//! `--generator URL`: on a mock, and on a real `llama-server`.

mod answers;
mod faults;
mod llama;
mod mock;
mod privacy;

use std::process::Command;

use self::mock::Mock;
use crate::sandbox::{Run, Sandbox};

const QUESTION: &str = "How many customers are there?";
const COUNT: &str = "SELECT COUNT(*) FROM customers";

/// A command that has no way to get a model, no key and no proxy.
fn command(sandbox: &Sandbox, url: &str, arguments: &[&str]) -> Command {
    let mut command = sandbox.command(&[arguments, &["--generator", url]].concat());
    command.env("HF_HUB_CACHE", sandbox.path("empty")).env("HF_HUB_OFFLINE", "1");
    for name in ["http_proxy", "https_proxy", "all_proxy", "no_proxy", "openai_api_key"] {
        command.env_remove(name).env_remove(name.to_uppercase());
    }
    command
}

/// Asks [`QUESTION`] with these variables set.
fn ask(mock: &Mock, variables: &[(&str, &str)]) -> Run {
    let sandbox = Sandbox::new();
    let mut command = command(&sandbox, &mock.url(), &["sql", "shop.sql", QUESTION]);
    Run::of(command.envs(variables.iter().copied()), "")
}

#[track_caller]
fn assert_counts(run: Run) {
    assert_eq!(run.succeeded().stdout.trim_end(), COUNT);
}
