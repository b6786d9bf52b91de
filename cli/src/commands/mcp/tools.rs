//! What each tool does. Every call blocks.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, bail, ensure};
use namebound::{Ask, Engine, Error, LiveSource, Source, Turn};
use namebound_sql::Database;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::names::{self, MOST_NAMES, USUAL_NAMES};
use super::privacy::Privacy;
use super::rows;
use crate::output;

pub const GENERATE: &str = "generate";
pub const CHECK: &str = "check";
pub const NAMES: &str = "names";
pub const RUN: &str = "run";

/// A report is cut after this many problems, and as many warnings.
const MOST_FINDINGS: usize = 200;

pub struct Tools {
    pub engine: Engine,
    pub sources: Vec<Served>,
    pub shows_values: bool,
}

/// A source of the command line.
pub struct Served {
    /// `PLUGIN:LOCATION` without any password. A client names the source by this.
    pub label: String,
    pub language: String,
    pub dialect: Option<String>,
    pub live: LiveSource,
    /// `None` unless it may be queried.
    pub database: Option<Mutex<Database>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Generate {
    source: Option<String>,
    request: String,
    place: Option<String>,
    history: Option<Vec<Turn>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Check {
    source: Option<String>,
    code: String,
    file: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Names {
    source: Option<String>,
    #[serde(default)]
    query: String,
    limit: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Run {
    source: Option<String>,
    code: String,
}

type IsCancelled<'a> = &'a (dyn Fn() -> bool + Sync);

impl Tools {
    pub fn call(&self, name: &str, arguments: Value, is_cancelled: IsCancelled) -> Result<Value> {
        match name {
            GENERATE => self.generate(parse(arguments)?, is_cancelled),
            CHECK => self.check(parse(arguments)?),
            NAMES => self.names(parse(arguments)?),
            RUN => self.run(parse(arguments)?, is_cancelled),
            _ => bail!("there is no tool {name:?}"),
        }
    }

    fn generate(&self, arguments: Generate, is_cancelled: IsCancelled) -> Result<Value> {
        let Generate { source, request, place, history } = arguments;
        let history = history.unwrap_or_default();
        let source = self.current(source.as_deref())?;
        let privacy = Privacy::new(source.catalog(), self.shows_values);
        let ask = Ask::new(&source, &request).at(place.as_deref()).after(&history);
        let watch = |_: &str| {
            if is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let answer = self.engine.answer_streaming(ask, watch).map_err(|error| match error {
            Error::Declined => anyhow!(
                "the model needs a download of over 1 GB, which this server does not start; the \
                 user can run `namebound pull {}` once, or start the server with --size small",
                source.catalog().language
            ),
            other => anyhow!(privacy.message(&other.to_string(), &request)),
        })?;
        let warnings = |code: &str, warnings: &[String]| {
            let seen = format!("{request}\n{code}");
            Vec::from_iter(warnings.iter().map(|it| privacy.message(it, &seen)))
        };
        let alternatives = answer.alternatives.iter().map(|other| {
            json!({
                "code": other.code,
                "confidence": rounded(other.confidence),
                "warnings": warnings(&other.code, &other.warnings),
                "imports": other.imports,
            })
        });
        Ok(json!({
            "code": answer.code,
            "entities": answer.entities,
            "confidence": rounded(answer.confidence),
            "warnings": warnings(&answer.code, &answer.warnings),
            "imports": answer.imports,
            "alternatives": Vec::from_iter(alternatives),
        }))
    }

    fn check(&self, Check { source, code, file }: Check) -> Result<Value> {
        let source = self.current(source.as_deref())?;
        let privacy = Privacy::new(source.catalog(), self.shows_values);
        let report = match &file {
            Some(file) => self.engine.check_file(&source, &code, file),
            None => self.engine.check(&source, &code),
        };
        let mut report =
            report.map_err(|error| anyhow!(privacy.message(&error.to_string(), &code)))?;
        let is_cut = report.problems.len().max(report.warnings.len()) > MOST_FINDINGS;
        report.problems.truncate(MOST_FINDINGS);
        report.warnings.truncate(MOST_FINDINGS);
        privacy.redact_report(&mut report, &code);
        let mut result = serde_json::to_value(report)?;
        if is_cut {
            result["truncated"] = true.into();
        }
        Ok(result)
    }

    fn names(&self, Names { source, query, limit }: Names) -> Result<Value> {
        let limit = limit.unwrap_or(USUAL_NAMES);
        ensure!((1..=MOST_NAMES).contains(&limit), "the limit must be from 1 to {MOST_NAMES}");
        let longest = self.engine.settings().limits.request_characters;
        ensure!(query.chars().count() <= longest, "the query is over {longest} characters long");
        let source = self.current(source.as_deref())?;
        let privacy = Privacy::new(source.catalog(), self.shows_values);
        Ok(names::search(source.catalog(), &privacy, query.trim(), limit))
    }

    fn run(&self, Run { source, code }: Run, is_cancelled: IsCancelled) -> Result<Value> {
        let served = self.find(source.as_deref(), |it| it.database.is_some())?;
        let database = served.database.as_ref().expect("it was found by that");
        let mut database = database.lock().unwrap_or_else(PoisonError::into_inner);
        database.refresh()?;
        rows::query(&database, &code, &self.engine.settings().limits, is_cancelled)
    }

    /// A source as it is now.
    fn current(&self, name: Option<&str>) -> Result<Arc<Source>> {
        let Served { label, live, .. } = self.find(name, |_| true)?;
        live.current().map_err(|error| {
            // The cause may quote a damaged row, and there is no catalog to tell that from a name.
            output::error(&error);
            match self.shows_values {
                true => error.into(),
                false => anyhow!("{label} cannot be read now; the server's log has the cause"),
            }
        })
    }

    fn find(&self, name: Option<&str>, is_fit: impl Fn(&Served) -> bool) -> Result<&Served> {
        let fit = Vec::from_iter(self.sources.iter().filter(|it| is_fit(it)));
        let labels = Vec::from_iter(fit.iter().map(|it| &it.label));
        match (name, &fit[..]) {
            (None, [only]) => Ok(only),
            (None, _) => bail!("say which `source` is meant: one of {labels:?}"),
            (Some(name), _) => (fit.iter().copied().find(|it| it.label == name))
                .with_context(|| format!("this tool has no such source; use one of {labels:?}")),
        }
    }
}

fn parse<T: DeserializeOwned>(arguments: Value) -> Result<T> {
    serde_json::from_value(arguments).context("the arguments are wrong")
}

/// Down to two decimals, since a model pays for every digit.
fn rounded(confidence: f32) -> f64 {
    (f64::from(confidence) * 100.0).floor() / 100.0
}
