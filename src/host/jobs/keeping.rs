//! Unsaved work, kept with the settings so that it outlasts the window or a reload.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::host::files::{read_bytes, settings_folder, write_setting};
use crate::text::InputError;

const FILE: &str = "workbench.json";
/// A browser stores about 5 MB for a site, and the saved games need some.
const MOST_MIB: u64 = if cfg!(target_family = "wasm") { 4 } else { 64 };

pub(crate) fn keep(work: &impl Serialize) -> Result<(), InputError> {
    let text = serde_json::to_string(work).map_err(|error| InputError::new(error.to_string()))?;
    if text.len() as u64 > MOST_MIB << 20 {
        return Err(InputError::new(format!(
            "this work is over {MOST_MIB} MiB, and cannot be kept for next time; save it before you leave"
        )));
    }
    write_setting(FILE, &text)
}

pub(crate) fn kept<Work: DeserializeOwned>() -> Option<Work> {
    let bytes = read_bytes(&settings_folder().ok()?.join(FILE), MOST_MIB << 10).ok()?;
    serde_json::from_slice(&bytes).ok()
}
