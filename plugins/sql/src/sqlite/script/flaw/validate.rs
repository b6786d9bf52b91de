//! Finds the rows that a server would have refused for a check, a foreign key or a length.
//!
//! What it would hold then depends on its client and its settings, so their table is flawed.

use crate::lexer::{quoted, quoted_list};
use crate::sqlite::script::Builder;
use crate::sqlite::script::metadata::{TableMetadata, key};
use crate::sqlite::script::value::{DataType, size_of_type};

impl Builder<'_> {
    pub fn validate_rows(&mut self) {
        if self.is_native() || self.settings.trusts_rows {
            return;
        }
        let mut broken = Vec::new();
        for notes in self.metadata.tables.values().filter(|notes| notes.view.is_none()) {
            let is_broken = |it: &(String, String)| self.find_row(&notes.name, &it.0) == Ok(true);
            let first = self.breaches(notes).into_iter().find(is_broken);
            broken.extend(first.map(|(_, rule)| (notes.name.clone(), rule)));
        }
        for (table, rule) in broken {
            self.add_flaw(&table, None, &format!("the server would refuse a row for {rule}"));
        }
    }

    /// For each rule of a table, the condition of a row that breaks it, and words for the rule.
    fn breaches(&self, notes: &TableMetadata) -> Vec<(String, String)> {
        let mut breaches = Vec::new();
        if notes.columns.values().any(|column| column.flaw.is_some()) {
            return breaches;
        }
        for (name, column) in &notes.columns {
            let size = column.declared_type.as_deref().and_then(size_of_type);
            if let (DataType::Text | DataType::Char, Some(size)) = (column.rules.kind, size) {
                let condition = format!("length(rtrim({})) > {size}", quoted(name));
                breaches.push((condition, format!("the length of {name:?}")));
            }
        }
        breaches.sort();
        for check in &notes.checks {
            breaches.push((format!("NOT ({})", check.value), "a CHECK constraint".into()));
        }
        for reference in
            notes.foreign_keys.iter().filter(|it| it.came_first && !notes.lacks_transactions)
        {
            let is_whole = |it: &&TableMetadata| {
                it.flaw.is_none() && it.columns.values().all(|it| it.flaw.is_none())
            };
            let parent = self.metadata.tables.get(&key(&reference.value.target())).filter(is_whole);
            let Some(parent) = parent else { continue };
            let Ok(referred) = self.referred_columns(&parent.name, reference) else { continue };
            let own = &reference.value.columns;
            let given: String =
                own.iter().map(|it| format!("{} NOT NULL AND ", quoted(it))).collect();
            let keys =
                format!("SELECT {} FROM {}", quoted_list(&referred), quoted(&parent.name.stored()));
            let condition = format!("{given}(({}) IN ({keys})) IS NOT 1", quoted_list(own));
            breaches.push((condition, format!("its foreign key to {:?}", parent.name.stored())));
        }
        breaches
    }
}
