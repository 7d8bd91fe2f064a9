//! A floor as the user has it: a built-in one's name, or a file's text with its picture.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::robot::Grid;
use crate::task::{AnyTask, MazeFile, decode_picture};
use crate::text::{InputError, quoted};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum FloorSource {
    Named(String),
    /// A course or a maze.
    File {
        text: String,
        picture: Option<Picture>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "StoredPicture", try_from = "StoredPicture")]
pub(crate) struct Picture {
    /// As the course has it.
    pub name: String,
    pub bytes: Arc<[u8]>,
}

impl Default for FloorSource {
    fn default() -> Self {
        Self::Named("oval".to_owned())
    }
}

impl FloorSource {
    pub fn task(&self, grid: Grid) -> Result<AnyTask, InputError> {
        match self {
            Self::Named(name) => AnyTask::named(name, grid)
                .ok_or_else(|| InputError::new(format!("no such floor; pick {}", AnyTask::NAMES))),
            Self::File { text, picture } => AnyTask::parse(text, |name| match picture {
                Some(picture) => decode_picture(&picture.bytes),
                None => Err(lacks_picture(name)),
            }),
        }
    }

    /// For the file that it is saved as.
    pub fn extension(&self) -> &'static str {
        match self {
            Self::File { text, .. } if MazeFile::recognises(text) => "txt",
            _ => "toml",
        }
    }
}

fn lacks_picture(name: &str) -> InputError {
    let name = quoted(name, 60);
    InputError::new(format!("the picture {name} is not here; drop it here too"))
}

/// Its name, and its bytes in Base64.
type StoredPicture = (String, String);

impl From<Picture> for StoredPicture {
    fn from(Picture { name, bytes }: Picture) -> Self {
        (name, BASE64_STANDARD.encode(bytes))
    }
}

impl TryFrom<StoredPicture> for Picture {
    type Error = base64::DecodeError;

    fn try_from((name, bytes): StoredPicture) -> Result<Self, Self::Error> {
        let bytes = BASE64_STANDARD.decode(bytes)?.into();
        Ok(Self { name, bytes })
    }
}
