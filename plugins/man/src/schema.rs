//! The words in which a shell catalog is written.

/// The language's name.
pub const LANGUAGE: &str = "shell";

/// The kind of a program, a subcommand such as `git commit`, or a builtin. It has no parent.
pub const UTILITY: &str = "utility";
/// The kind of a flag. Its parent is its utility, and its aliases are its other spellings.
pub const FLAG: &str = "flag";

/// The kind of link from `git commit` to `git`.
pub const SUBCOMMAND_OF: &str = "subcommand_of";

/// The tag of a utility that is part of the shell.
pub const BUILTIN: &str = "builtin";
/// The tag of a flag that needs a value.
pub const TAKES_VALUE: &str = "takes_value";
/// The tag of a flag that works with or without a value.
pub const OPTIONAL_VALUE: &str = "optional_value";

/// The property that holds a utility's synopsis, one form to a line.
pub const SYNOPSIS: &str = "synopsis";
/// The property that holds what the page calls a flag's value: `FILE`.
pub const PLACEHOLDER: &str = "placeholder";
