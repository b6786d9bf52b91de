//! Follows the `IF`, `ELSE`, `BEGIN` and `END` of SQL Server's scripts.

use rusqlite::types::Value;

use crate::lexer::{self, Flavor, Kind, Token};
use crate::sqlite::script::{Builder, Cursor, Statement};

/// Whether statements run. The greater of two holds where both apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Reachability {
    #[default]
    Runs,
    /// They are applied. The number is the order of the last table that existed before them.
    Unknown(usize),
    Skipped,
}

#[derive(Clone, Copy, Debug, Default)]
struct Branch {
    own: Reachability,
    /// That of an `ELSE` after it.
    otherwise: Reachability,
}

#[derive(Debug, Default)]
pub(crate) struct Branches {
    blocks: Vec<Branch>,
    /// For the next statement or block.
    next: Option<Branch>,
    /// That of the last statement or block.
    last: Branch,
}

impl Branches {
    fn take(&mut self) -> Branch {
        let own = self.blocks.last().map(|block| block.own).unwrap_or_default();
        self.next.take().unwrap_or(Branch { own, otherwise: Reachability::Skipped })
    }

    /// The order of the last table from before a condition that is not known, if one applies.
    pub fn unsure_since(&self) -> Option<usize> {
        match self.last.own {
            Reachability::Unknown(order) => Some(order),
            _ => None,
        }
    }
}

impl Builder<'_> {
    pub fn is_unsure(&self) -> bool {
        self.branches.unsure_since().is_some()
    }

    /// Whether the statement is to be applied, and neither steers others nor is skipped.
    pub fn is_reached(&mut self, statement: Statement) -> bool {
        if self.metadata.flavor != Flavor::SqlServer {
            return true;
        }
        let branch = self.branches.take();
        let unknown = Reachability::Unknown(self.metadata.created);
        if statement.starts_with_any("if,while") {
            let tokens: Vec<Token> = lexer::tokens(statement.text, Flavor::SqlServer).collect();
            let (own, otherwise) = match self.holds(&tokens[1..]) {
                Some(false) => (Reachability::Skipped, Reachability::Runs),
                Some(true) if tokens[0].is("if") => (Reachability::Runs, Reachability::Skipped),
                _ => (unknown, unknown),
            };
            let own = own.max(branch.own);
            let otherwise = otherwise.max(branch.own);
            self.branches.next = Some(Branch { own, otherwise });
        } else if statement.starts_with("else") {
            let own = self.branches.last.otherwise;
            self.branches.next = Some(Branch { own, otherwise: Reachability::Skipped });
        } else if statement.starts_with("begin catch") {
            self.branches.blocks.push(Branch { own: Reachability::Skipped, ..branch });
        } else if statement.starts_with("begin")
            && !statement.starts_with_any("begin tran,begin transaction")
        {
            self.branches.blocks.push(branch);
        } else if statement.starts_with("end") {
            self.branches.last = self.branches.blocks.pop().unwrap_or_default();
        } else {
            self.branches.last = branch;
            return branch.own != Reachability::Skipped;
        }
        false
    }

    /// A condition's value, unless it asks the server's catalog for more than whether a table exists.
    fn holds(&self, condition: &[Token]) -> Option<bool> {
        let mut input = Cursor { rest: condition, flavor: Flavor::SqlServer };
        let mut tokens = Vec::new();
        while let [token, rest @ ..] = input.rest {
            input.rest = rest;
            if !token.is("object_id") || !input.at("(") {
                tokens.push(token.clone());
                continue;
            }
            let mut arguments = input.group().ok()?;
            let name = arguments.text().ok()?;
            let path: Vec<Token> = lexer::tokens(&name, Flavor::SqlServer).collect();
            let table = self.known_name(&Cursor { rest: &path, ..input }.path().ok()?);
            let asks_for_table =
                arguments.rest.last().is_some_and(|it| it.value().eq_ignore_ascii_case("u"));
            let id = if self.is_known(&table) { "1" } else { asks_for_table.then_some("NULL")? };
            tokens.push(Token { kind: Kind::Word, text: id.into(), spaced: true });
        }
        let value = self.evaluate(Cursor { rest: &tokens, ..input }).ok()?;
        self.flaw_in(&tokens).is_none().then_some(value == Value::Integer(1))
    }
}
