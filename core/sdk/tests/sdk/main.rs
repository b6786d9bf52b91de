//! Base models, through the public interface.

mod download;
