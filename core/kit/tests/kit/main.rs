//! The kit, and the interface as a C plugin sees it.

#[cfg(unix)]
mod foreign;
mod scaffold;
mod suite;
