//! The parts of a manifest that say what can be queried.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
pub struct Manifest {
    pub metadata: Metadata,
    /// Models, seeds, snapshots and tests, by unique id.
    pub nodes: BTreeMap<String, Node>,
}

#[derive(Deserialize)]
pub struct Metadata {
    pub adapter_type: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub resource_type: String,
    pub name: String,
    /// Its name in the warehouse.
    pub alias: Option<String>,
    pub schema: Option<String>,
    pub description: String,
    pub config: Config,
    pub columns: BTreeMap<String, Column>,
    /// Of a test: the node and the column that it is about.
    pub attached_node: Option<String>,
    pub column_name: Option<String>,
    pub test_metadata: Option<Test>,
    pub depends_on: Dependencies,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Config {
    pub materialized: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Column {
    pub description: String,
    pub data_type: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Test {
    pub name: String,
    pub kwargs: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Dependencies {
    pub nodes: Vec<String>,
}

impl Node {
    /// An ephemeral model is pasted into others, and the warehouse never has it.
    pub fn is_table(&self) -> bool {
        matches!(&*self.resource_type, "model" | "seed" | "snapshot")
            && self.config.materialized.as_deref() != Some("ephemeral")
    }
}
