//! The live source and the PostgreSQL dialect, tested on a server that the tests start.

#![cfg(all(unix, feature = "postgres"))]

#[allow(dead_code, reason = "the language's tests use the rest")]
#[path = "../language/bench.rs"]
mod bench;
mod catalog;
#[path = "../language/cells.rs"]
mod cells;
mod connection;
mod dialect;
mod query;
mod server;
#[path = "../language/walk.rs"]
mod walk;
