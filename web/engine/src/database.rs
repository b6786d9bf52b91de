//! Running a query.

use std::time::Duration;

use js_sys::{Array, Object, Reflect, Uint8Array};
use namebound_sql::{RunLimits, Value};
use wasm_bindgen::prelude::*;

use crate::failure::{Failure, Result};
use crate::input::Files;

/// A module holds one at a time, since a SQLite file is read from the mounted files at each query.
#[wasm_bindgen]
pub struct Database(namebound_sql::Database);

#[wasm_bindgen]
impl Database {
    pub fn open(source: &str, files: Files) -> Result<Self> {
        files.mount();
        Ok(Self(namebound_sql::Database::open(source.strip_prefix("sql:").unwrap_or(source))?))
    }

    pub fn query(&self, sql: &str, rows: Option<usize>, seconds: Option<f64>) -> Result<JsValue> {
        let usual = RunLimits::default();
        let time = seconds.map_or(Ok(usual.time), Duration::try_from_secs_f64);
        let time = time.map_err(|error| Failure::new("invalid", error))?;
        let result = self.0.query(sql, &RunLimits { time, rows: rows.unwrap_or(usual.rows) })?;
        let rows = result.rows.into_iter().map(|row| Array::from_iter(row.into_iter().map(cell)));
        let fields: [(&str, JsValue); 3] = [
            ("columns", Array::from_iter(result.columns.iter().map(JsValue::from)).into()),
            ("rows", Array::from_iter(rows).into()),
            ("truncated", result.truncated.into()),
        ];
        let object = Object::new();
        for (name, value) in fields {
            _ = Reflect::set(&object, &name.into(), &value);
        }
        Ok(object.into())
    }
}

fn cell(value: Value) -> JsValue {
    match value {
        Value::Null => JsValue::NULL,
        Value::Integer(number) if number.unsigned_abs() < 1 << 53 => (number as f64).into(),
        Value::Integer(number) => number.into(),
        Value::Real(number) => number.into(),
        Value::Decimal(text) | Value::Text(text) => text.into(),
        Value::Blob(bytes) => Uint8Array::from(&bytes[..]).into(),
    }
}
