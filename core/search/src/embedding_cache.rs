//! What a frozen encoder made of entities' texts, kept so that it reads each text once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sha2::{Digest, Sha256};

/// What a text's vector is filed under: the start of the text's SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextKey([u8; 16]);

impl TextKey {
    /// The key of a text, in whatever form the encoder takes it.
    pub fn new(text: &[u8]) -> Self {
        let digest = Sha256::digest(text);
        Self(std::array::from_fn(|at| digest[at]))
    }
}

/// The vectors of texts under one model, which an application may store between runs.
///
/// They are filed by their text, so they stay right however the catalog changes. They do not say
/// which weights made them: store them under a name that does. Clones share the contents.
#[derive(Clone, Default)]
pub struct EmbeddingCache(Arc<Mutex<Store>>);

#[derive(Default)]
struct Store {
    known: HashMap<TextKey, Arc<[f32]>>,
    /// Those that [`EmbeddingCache::take_new`] has yet to give.
    new: Vec<TextKey>,
}

impl EmbeddingCache {
    /// How many texts have a vector.
    pub fn len(&self) -> usize {
        self.store().known.len()
    }

    /// Whether no text has a vector.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The vectors that were computed since the last call, as bytes for [`restore`](Self::restore).
    pub fn take_new(&self) -> Vec<u8> {
        let mut store = self.store();
        let mut bytes = Vec::new();
        for key in std::mem::take(&mut store.new) {
            let vector = &store.known[&key];
            bytes.extend(key.0.into_iter().chain((vector.len() as u32).to_le_bytes()));
            bytes.extend(vector.iter().flat_map(|value| value.to_le_bytes()));
        }
        bytes
    }

    /// Adds what [`take_new`](Self::take_new) gave, up to any vector that is cut short. The bytes
    /// have no checksum of their own.
    pub fn restore(&self, mut bytes: &[u8]) {
        let mut store = self.store();
        while let Some((key, rest)) = bytes.split_first_chunk()
            && let Some((width, rest)) = rest.split_first_chunk()
            && let Some(length) = (u32::from_le_bytes(*width) as usize).checked_mul(4)
            && let Some((numbers, rest)) = rest.split_at_checked(length)
        {
            let vector = numbers.as_chunks().0.iter().copied().map(f32::from_le_bytes);
            store.known.insert(TextKey(*key), vector.collect());
            bytes = rest;
        }
    }

    /// The vector of a text, if one of this width is known.
    pub fn get(&self, key: &TextKey, width: usize) -> Option<Arc<[f32]>> {
        self.store().known.get(key).filter(|vector| vector.len() == width).cloned()
    }

    /// Keeps the vector of a text, unless it is not finite.
    pub fn insert(&self, key: TextKey, vector: Arc<[f32]>) {
        if vector.iter().all(|value| value.is_finite()) {
            let mut store = self.store();
            if store.known.insert(key, vector).is_none() {
                store.new.push(key);
            }
        }
    }

    fn store(&self) -> MutexGuard<'_, Store> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl std::fmt::Debug for EmbeddingCache {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "EmbeddingCache({} texts)", self.len())
    }
}
