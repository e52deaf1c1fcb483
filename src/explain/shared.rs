//! One copy of each text, for the many failures of one cause.

use std::sync::Arc;

use rustc_hash::FxHashSet;

/// Failures that share a text are mostly neighbours, so a short memory is enough.
const MAX_TEXTS: usize = 4_096;

#[derive(Default)]
pub struct SharedTexts(FxHashSet<Arc<str>>);

impl SharedTexts {
    pub fn get(&mut self, text: &str) -> Arc<str> {
        if let Some(shared) = self.0.get(text) {
            return Arc::clone(shared);
        }
        if self.0.len() >= MAX_TEXTS {
            self.0.clear();
        }
        let shared = Arc::<str>::from(text);
        self.0.insert(Arc::clone(&shared));
        shared
    }
}
