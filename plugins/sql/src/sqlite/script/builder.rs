//! The state of a database while a script builds it.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use namebound_entity::Limits;
use rusqlite::Connection;

use super::control::branch::Branches;
use super::control::session::{Session, Settings};
use super::control::transaction::Savepoint;
use super::ddl::keys::Prepared;
use super::metadata::{Metadata, Rules, TableMetadata, TableName};
use super::value::collation;
use super::{Outcome, Statement, function};
use crate::lexer::{Flavor, Token, quoted};

/// Ample for the inserts and defaults of the tables that a script fills in turns.
const CACHED_STATEMENTS: usize = 128;

/// A database in the making.
pub(super) struct Builder<'a> {
    pub connection: &'a Connection,
    pub metadata: Metadata,
    pub limits: &'a Limits,
    /// What was only partly understood.
    pub warnings: Vec<String>,
    pub settings: Settings,
    pub prepared: Prepared,
    pub savepoints: Vec<Savepoint>,
    pub branches: Branches,
    /// The names of a folder's scripts, which all apply whether or not one includes another.
    pub files: Vec<String>,
    /// Where the current statement stands, as in `line 3`.
    pub place: String,
    /// How many statements have begun.
    pub clock: usize,
    /// The clock at each table's last change of rows.
    pub written: HashMap<String, usize>,
    session: Arc<Mutex<Session>>,
    orders: usize,
}

impl<'a> Builder<'a> {
    pub fn new(
        connection: &'a Connection,
        flavor: Flavor,
        limits: &'a Limits,
    ) -> rusqlite::Result<Self> {
        let session = Arc::new(Mutex::new(Session::new(flavor)));
        collation::register(connection, flavor)?;
        function::register(connection, &session)?;
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        Ok(Self {
            connection,
            metadata: Metadata::new(flavor),
            limits,
            warnings: Vec::new(),
            settings: Settings::new(flavor),
            prepared: Prepared::default(),
            savepoints: Vec::new(),
            branches: Branches::default(),
            files: Vec::new(),
            place: String::new(),
            clock: 0,
            written: HashMap::new(),
            session,
            orders: 0,
        })
    }

    /// Functions lock it too, so it must not be held while SQLite runs a statement.
    pub fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A name for the collation of one more enum.
    pub fn new_order(&mut self) -> String {
        self.orders += 1;
        format!("namebound_enum_{}", self.orders)
    }

    /// Applies a script's next statement. If that fails, what it would have changed is flawed.
    pub fn run(&mut self, statement: Statement, place: String) -> Outcome {
        self.place = place;
        self.clock += 1;
        if !self.is_reached(statement) && !statement.is_unclosed {
            return Ok(());
        }
        self.apply(statement).inspect_err(|fault| self.recover(statement, fault))
    }

    /// Makes the database ready for queries.
    pub fn finish(&mut self) {
        self.forget().ok();
        *self.session() = Session::new(self.metadata.flavor);
        self.settle_flaws();
        self.validate_rows();
        self.gather_inherited_rows();
        self.create_views();
        self.connection.flush_prepared_statement_cache();
    }

    /// Whether the script is in SQLite's own dialect, as far as can be told.
    pub fn is_native(&self) -> bool {
        self.metadata.flavor == Flavor::Sqlite
    }

    pub fn execute(&self, sql: &str) -> Outcome {
        Ok(self.connection.execute_batch(sql)?)
    }

    /// The table that a path creates.
    pub fn new_name(&mut self, path: &[String]) -> TableName {
        let (schema, name) = split_path(path);
        let schema = schema.or(self.settings.schema.as_deref());
        if self.metadata.flavor == Flavor::MySql {
            self.metadata.home.get_or_insert_with(|| schema.unwrap_or_default().into());
        }
        self.metadata.name(schema, name)
    }

    /// The table that a path refers to, which need not exist yet.
    pub fn known_name(&self, path: &[String]) -> TableName {
        let (given, name) = split_path(path);
        let schema = given.or(self.settings.schema.as_deref());
        let found = schema.and_then(|schema| self.metadata.find(schema, name));
        let found = found.or_else(|| self.metadata.find("main", name).filter(|_| given.is_none()));
        found.cloned().unwrap_or_else(|| self.metadata.name(schema, name))
    }

    pub fn is_known(&self, table: &TableName) -> bool {
        self.metadata.tables.contains_key(&table.key())
    }

    /// The tables whose names are among the tokens.
    pub fn tables_in(&self, tokens: &[Token]) -> Vec<&TableMetadata> {
        let mut tables = Vec::new();
        let mut seen = HashSet::new();
        for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.is_name()) {
            let has_schema = at >= 2 && tokens[at - 1].is(".");
            let path = Vec::from_iter(
                has_schema.then(|| tokens[at - 2].value()).into_iter().chain([token.value()]),
            );
            let key = self.known_name(&path).key();
            tables.extend(self.metadata.tables.get(&key).filter(|_| seen.insert(key.clone())));
        }
        tables
    }

    /// The columns of those tables, by name. Of two with one name, the first is taken.
    pub fn columns_in(&self, tokens: &[Token]) -> HashMap<&str, &Rules> {
        let columns = self.tables_in(tokens).into_iter().rev().flat_map(|notes| &notes.columns);
        columns.map(|(name, column)| (name.as_str(), &column.rules)).collect()
    }

    /// The table that holds the rows of `table`, which may be a partition.
    pub fn holder(&self, table: TableName) -> TableName {
        self.metadata.partitions.get(&table.key()).cloned().unwrap_or(table)
    }

    /// Fails as SQLite does if there is no such table or view.
    pub fn require(&self, table: &TableName) -> Outcome {
        if self.is_known(table) {
            return Ok(());
        }
        self.execute(&format!("SELECT 1 FROM {} LIMIT 0", quoted(&table.stored())))
    }
}

fn split_path(path: &[String]) -> (Option<&str>, &str) {
    let mut parts = path.iter().rev().map(String::as_str);
    let name = parts.next().unwrap_or_default();
    (parts.next(), name)
}
