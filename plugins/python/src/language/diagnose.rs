//! Holds a whole module, written by anyone, against the project.

use std::path::Path;

use namebound_entity::{Diagnostics, Error, ErrorKind, Limits, Result};
use ruff_python_ast::token::TokenKind;
use ruff_text_size::Ranged;

use super::analysis;
use super::package::likely_file;
use super::project::ProjectIndex;
use crate::module::Module;
use crate::module::parse::{Failure, Parser};
use crate::project::overlay::Overlay;
use crate::scan::line_start;

/// How a comment tells Ruff, Flake8, mypy or Pylint that a name on its line is meant as it is.
const WAIVERS: [&str; 6] =
    ["F821", "attr-defined", "call-arg", "name-defined", "no-member", "undefined-variable"];

/// The source gave the first `entities` of the project. The code stands in for what `file` holds.
pub(super) fn diagnose(
    project: &ProjectIndex,
    entities: usize,
    code: &str,
    file: Option<&Path>,
) -> Result<Diagnostics> {
    let limits = Limits::default();
    let parser = Parser::new(&limits);
    let parsed = match parser.parse(code) {
        Ok(parsed) => parsed,
        Err(Failure::TooDeep) => {
            let message = format!("the code is nested more than {} deep", parser.nesting);
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Err(Failure::Syntax(at, cause)) => {
            let at = code.floor_char_boundary(at.min(code.trim_end().len()));
            return Ok(syntax_error(code, at, &format!("syntax error: {cause}")));
        }
        Err(Failure::Unreadable) => {
            // Reading line by line finds where a bracket or a string was opened.
            let problem = Module::parse(code, &limits, false).problems.into_iter().next();
            let earlier = problem.as_ref().and_then(|it| it.line).map_or(0, |line| line - 1);
            let at = code.split_inclusive('\n').take(earlier).map(str::len).sum();
            return Ok(syntax_error(
                code,
                at,
                problem.as_ref().map_or("syntax error", |it| &it.message),
            ));
        }
    };
    let module = Module::of_tree(code, &parsed);
    let likely = file.is_none().then(|| likely_file(project, &module)).flatten();
    let Overlay { catalog, module, is_placed } =
        Overlay::new(&project.catalog, entities, file.or(likely.as_deref()), module);
    let changed = catalog.map(ProjectIndex::new);
    let project = changed.as_ref().unwrap_or(project);
    let mut found =
        analysis::of_module(project, module, is_placed, code, parsed.suite()).diagnostics;
    let comments = parsed.tokens().iter().filter(|it| it.kind() == TokenKind::Comment);
    let waivers =
        comments.filter(|it| WAIVERS.iter().any(|code_name| code[it.range()].contains(code_name)));
    let waived = Vec::from_iter(
        waivers.map(|it| line_start(code, it.start().into())..usize::from(it.start())),
    );
    found.problems.retain(|problem| {
        let next = waived.partition_point(|line| line.end <= problem.bytes.start);
        waived.get(next).is_none_or(|line| problem.bytes.start < line.start)
    });
    Ok(found)
}

fn syntax_error(code: &str, at: usize, message: &str) -> Diagnostics {
    let mut found = Diagnostics::default();
    found.problem(at..code.ceil_char_boundary(at + 1), message);
    found
}
