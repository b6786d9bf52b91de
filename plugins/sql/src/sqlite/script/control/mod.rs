//! What decides how later statements act: settings, transactions and branches.

pub(super) mod branch;
pub(super) mod session;
pub(super) mod transaction;
