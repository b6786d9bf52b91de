//! Write code from plain language, using only names that exist.
