//! The predictions file, which has a line of JSON for each example.

use std::path::Path;

use namebound_entity::EntityId;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Listing, Report};
use crate::files::read_text;
use crate::{Error, Result, write_atomically};

/// How many of the entities that scored highest a line keeps.
const PICKS: usize = 16;

impl Report {
    /// Writes each example's answer, with the retriever's picks and a verdict on each candidate.
    pub fn write_predictions(&self, path: &Path) -> Result<()> {
        let lines = (0..self.answers.len()).map(|at| format!("{}\n", self.prediction(at)));
        write_atomically(path, lines.collect::<String>().as_bytes())
    }

    fn prediction(&self, at: usize) -> Value {
        let mut line = match &self.answers[at] {
            Ok(answer) => {
                let mut line = json!(answer);
                line["picks"] =
                    answer.considered.iter().take(PICKS).map(|entity| entity.id).collect();
                line["trials"] = json!(self.trials[at]);
                line
            }
            Err(error) => json!({ "error": error.to_string() }),
        };
        line["wanted"] = json!(self.wanted[at]);
        line["measures"] = json!(self.measures[at]);
        line
    }
}

impl Listing {
    /// The picks in a file that [`Report::write_predictions`] wrote for this many examples.
    pub fn read_picks(path: &Path, examples: usize) -> Result<Self> {
        #[derive(Deserialize)]
        struct Line {
            #[serde(default)]
            picks: Vec<EntityId>,
        }
        let refuse =
            |cause: String| Error::content(path, format!("cannot read the picks: {cause}"));
        let text = read_text(path)?;
        let lines = text.lines().map(|line| serde_json::from_str::<Line>(line).map(|it| it.picks));
        let picks: Vec<_> =
            lines.collect::<serde_json::Result<_>>().map_err(|error| refuse(error.to_string()))?;
        if picks.len() != examples {
            return Err(refuse(format!("it has {} lines for {examples} examples", picks.len())));
        }
        Ok(Self::Given(picks))
    }
}
