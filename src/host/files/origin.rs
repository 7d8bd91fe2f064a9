//! Where a bundle came from, for messages and for what lies round it.

use std::path::PathBuf;

use crate::text::InputError;

pub(in crate::host) struct Origin {
    /// As the user wrote it.
    pub path: PathBuf,
    /// The folder or the archive that the places start from.
    pub root: PathBuf,
    /// The place that `path` stands for.
    pub named: String,
    pub lacks_a_source: bool,
}

impl Origin {
    /// Gives an error about a place, or about none, the user's own path.
    pub fn locate(&self, error: InputError) -> InputError {
        let path = match &error.file {
            Some(at) if *at != self.named => self.root.join(at),
            _ => self.path.clone(),
        };
        error.in_file(path)
    }
}
