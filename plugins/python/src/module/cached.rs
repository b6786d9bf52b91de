//! A [`Module`] as the cache keeps it: names and positions, and no text.
//!
//! A signature's defaults or a docstring may hold a password. So each description is kept as ranges
//! of its file, and can be put together again only while that file exists.

use std::path::Path;

use namebound_entity::Limits;
use serde::{Deserialize, Serialize};

use super::Module;

#[derive(Serialize, Deserialize)]
pub(crate) struct CachedModule {
    /// With empty descriptions.
    module: Module,
    /// For the module's docstring, and then for each definition.
    descriptions: Vec<Vec<Piece>>,
    /// Of the decoded file.
    length: usize,
}

#[derive(Serialize, Deserialize)]
enum Piece {
    Copied {
        start: usize,
        length: usize,
    },
    /// White space that the file does not have there, as between joined lines.
    Space(char),
}

impl CachedModule {
    /// `None` if the file gives no text, or an escape such as `\x41` made a character that it lacks.
    pub fn read(file: &Path, limits: &Limits) -> Option<Self> {
        let text = super::text(file, limits).ok()?;
        let mut module = Module::parse(&text, limits, false);
        let line_starts: Vec<_> = text.match_indices('\n').map(|(at, _)| at + 1).collect();
        let mut at = 0;
        let mut descriptions =
            vec![locate(&std::mem::take(&mut module.docstring), &text, &mut at)?];
        for definition in &mut module.definitions {
            at = at.max(definition.line.checked_sub(2).map_or(0, |line| line_starts[line]));
            descriptions.push(locate(
                &std::mem::take(&mut definition.description),
                &text,
                &mut at,
            )?);
        }
        Some(Self { module, descriptions, length: text.len() })
    }

    /// `None` if the file is no longer the one that was read.
    pub fn open(self, file: &Path, limits: &Limits) -> Option<Module> {
        let Self { mut module, descriptions, length } = self;
        let text = super::text(file, limits).ok().filter(|it| it.len() == length)?;
        let blanks = module.definitions.iter_mut().map(|it| &mut it.description);
        for (description, pieces) in
            [&mut module.docstring].into_iter().chain(blanks).zip(descriptions)
        {
            for piece in pieces {
                match piece {
                    Piece::Copied { start, length } => {
                        *description += text.get(start..start + length)?
                    }
                    Piece::Space(space) => description.push(space),
                }
            }
        }
        Some(module)
    }
}

/// Finds the characters of `description` in order, from `at` on, and moves that past them.
fn locate(description: &str, text: &str, at: &mut usize) -> Option<Vec<Piece>> {
    let mut pieces = Vec::new();
    for character in description.chars() {
        if character.is_ascii_whitespace() && !text[*at..].starts_with(character) {
            pieces.push(Piece::Space(character));
            continue;
        }
        let found = *at + text[*at..].find(character)?;
        *at = found + character.len_utf8();
        match pieces.last_mut() {
            Some(Piece::Copied { start, length }) if *start + *length == found => {
                *length = *at - *start
            }
            _ => pieces.push(Piece::Copied { start: found, length: *at - found }),
        }
    }
    Some(pieces)
}
