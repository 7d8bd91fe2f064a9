//! Files in memory, which are read in place of the disk's: an example, an unsaved edit, or all that a worker is sent.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::{MAX_TEXT_KIB, Origin, read_bytes, read_within};
use crate::bundle::{Bundle, is_archive, place};
use crate::text::{InputError, decode_text};

/// By their paths, with `/` between the parts.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "InBase64", try_from = "InBase64")]
pub(crate) struct Held(BTreeMap<String, Arc<[u8]>>);

type InBase64 = BTreeMap<String, String>;

impl Held {
    pub fn put(&mut self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.0.insert(spelled(path), bytes.into().into());
    }

    pub fn remove(&mut self, path: &str) {
        self.0.remove(&spelled(path));
    }

    pub fn get(&self, path: impl AsRef<Path>) -> Option<&[u8]> {
        self.0.get(&spelled(path)).map(|bytes| &**bytes)
    }

    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(path, bytes)| (&**path, &**bytes))
    }

    /// From the disk, unless it is held.
    pub fn read_bytes(&self, path: &Path, most_kib: u64) -> Result<Vec<u8>, InputError> {
        match self.get(path) {
            Some(bytes) => read_within(Ok(bytes), path, most_kib),
            None => read_bytes(path, most_kib),
        }
    }

    pub fn read_text(&self, path: &str) -> Result<String, InputError> {
        Ok(decode_text(&self.read_bytes(path.as_ref(), MAX_TEXT_KIB)?))
    }

    /// Whether it holds this file, or any in this folder.
    pub fn covers(&self, path: &Path) -> bool {
        let path = spelled(path);
        (self.0.keys()).any(|at| *at == path || place::within(at, &path).is_some())
    }

    /// A folder, an archive, or a file with what lies round it.
    pub(in crate::host) fn open(&self, path: &Path) -> Result<(Bundle, Origin), InputError> {
        let at = spelled(path);
        let (root, named) = match self.get(path) {
            Some(_) if !is_archive(&at) => (place::folder(&at), place::name(&at)),
            _ => (&*at, ""),
        };
        let origin = Origin {
            path: path.to_owned(),
            root: root.into(),
            named: named.to_owned(),
            lacks_a_source: false,
        };
        let files = match self.get(root) {
            Some(archive) => Bundle::unpack(place::name(root), archive),
            None => self.folder(root),
        };
        Ok((files.map_err(|error| error.in_file(path))?, origin))
    }

    fn folder(&self, folder: &str) -> Result<Bundle, InputError> {
        let mut files = Bundle::default();
        files.name = place::name(folder).to_owned();
        for (at, bytes) in self.files() {
            if let Some(inner) = place::within(at, folder) {
                files.add(inner, bytes.to_vec())?;
            }
        }
        Ok(files)
    }
}

fn spelled(path: impl AsRef<Path>) -> String {
    let path = path.as_ref().to_string_lossy().replace('\\', "/");
    path.trim_end_matches('/').to_owned()
}

impl From<Held> for InBase64 {
    fn from(Held(files): Held) -> Self {
        let encode = |(path, bytes)| (path, BASE64_STANDARD.encode(bytes));
        files.into_iter().map(encode).collect()
    }
}

impl TryFrom<InBase64> for Held {
    type Error = base64::DecodeError;

    fn try_from(files: InBase64) -> Result<Self, Self::Error> {
        let mut held = Self::default();
        for (path, text) in files {
            held.put(&path, BASE64_STANDARD.decode(text)?);
        }
        Ok(held)
    }
}
