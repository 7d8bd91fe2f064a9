//! Starting a user's program so that its random numbers repeat with a seed.

use std::{env, io};

use super::folder::{no_room, write_out};
use super::process::{Program, ProgramSpec, Scratch};
use crate::bundle::{Bundle, embed};
use crate::text::InputError;

/// Any Python that it starts is seeded. Other languages are left to read `CRABBOT_SEED`.
pub(super) fn start_seeded(spec: &ProgramSpec, seed: u64) -> Result<Program, InputError> {
    let folder = Scratch::new()?;
    let seeder = embed!("assets/frameworks/python": "sitecustomize.py");
    write_out(&Bundle::of(&seeder), folder.path())?;
    let theirs = env::var_os("PYTHONPATH").filter(|path| !path.is_empty());
    let folders = [folder.path().to_owned()].into_iter();
    let path = env::join_paths(folders.chain(theirs.iter().flat_map(env::split_paths)))
        .map_err(|error| no_room(io::Error::other(error)))?;
    let spec = (spec.clone().reading(folder.path()))
        .with_env("CRABBOT_SEED", &seed.to_string())
        // Otherwise Python walks a set of strings in another order each time it starts.
        .with_env("PYTHONHASHSEED", "0")
        .with_env("PYTHONPATH", &path.to_string_lossy());
    Ok(Program::start(&spec)?.owning(folder))
}
