//! Building a sketch with Arduino's own builder, unless it was built before.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::builder::Builder;
use super::cache::Cache;
use super::inputs::{Inputs, size_and_date};
use super::libraries::Shelves;
use super::other_chips;
use super::stage::{Stage, missing_header};
use crate::bundle::{Recipe, Upload, place};
use crate::chip::Chip;
use crate::host::native::digest::digest;
use crate::host::native::folder::{Origin, no_room};
use crate::host::native::process::{Scratch, run_to_end};
use crate::text::InputError;

/// Each header that is written in the wrong case costs one.
const MAX_TRIES: usize = 20;

#[derive(Serialize, Deserialize)]
pub(crate) struct Built {
    pub name: String,
    #[serde(skip)]
    pub elf: Vec<u8>,
    pub hex: String,
    /// How much of the chip it takes, in the builder's words.
    pub sizes: Vec<String>,
}

/// `libraries` are more folders of libraries.
pub(super) fn build(
    upload: &Upload,
    origin: &Origin,
    chip: Chip,
    libraries: &[PathBuf],
) -> Result<Built, InputError> {
    let recipe = Recipe::of(upload, chip.name()).map_err(|error| origin.locate(error))?;
    let builder = Builder::find().map_err(|lack| {
        let other = other_chips::refusal(&recipe, &upload.files, |_| true);
        other.map_or(lack, |error| origin.locate(error))
    })?;
    let home = origin.root.join(&recipe.home);
    let job = Job {
        shelves: Shelves::find(&home, libraries, &builder.installed_shelves())?,
        upload,
        origin,
        recipe,
        chip,
        builder,
    };
    let (cache, key) = (Cache::of_the_user(), job.key());
    let recall = || job.recall(&cache.as_ref()?.get(&key)?);
    if let Some(built) = recall() {
        return Ok(built);
    }
    // The core is compiled with the project's flags too.
    let cores =
        (cache.as_ref()).and_then(|cache| cache.lock_cores(&digest(&job.recipe.flags)).ok());
    // Another command may have built it while we waited for the lock.
    if let Some(built) = recall() {
        return Ok(built);
    }
    let (built, inputs) = job.run(cores.as_ref().map(|(folder, _lock)| &**folder))?;
    let header = inputs.and_then(|inputs| serde_json::to_vec(&(inputs, &built)).ok());
    if let Some((cache, header)) = cache.zip(header) {
        let _ = cache.put(&key, &[&header[..], b"\n", &built.elf].concat());
    }
    Ok(built)
}

struct Job<'a> {
    upload: &'a Upload,
    origin: &'a Origin,
    recipe: Recipe,
    chip: Chip,
    builder: Builder,
    shelves: Shelves,
}

impl Job<'_> {
    /// Of all that is known before it is built. The rest are its [`Inputs`].
    fn key(&self) -> String {
        let (files, nowhere) = (&self.upload.files, Path::new(""));
        let stage = Stage {
            folder: nowhere,
            recipe: &self.recipe,
        };
        let scaffold = stage.scaffold(files);
        let sources = files.places().filter(|at| place::is_source(at));
        let command =
            (self.builder).command(&stage, self.chip, &self.shelves.folders(&stage), nowhere);
        digest(&(
            env!("CARGO_PKG_VERSION"),
            Vec::from_iter(sources.map(|at| (at, files.bytes(at)))),
            Vec::from_iter(scaffold.places().map(|at| (at, scaffold.bytes(at)))),
            (&self.builder, command.command, &self.shelves),
            Vec::from_iter(self.builder.programs().into_iter().map(size_and_date)),
        ))
    }

    fn recall(&self, stored: &[u8]) -> Option<Built> {
        let end = memchr::memchr(b'\n', stored)?;
        let (inputs, built): (Inputs, Built) = serde_json::from_slice(&stored[..end]).ok()?;
        inputs.are_unchanged(&self.upload.files).then(|| Built {
            elf: stored[end + 1..].to_vec(),
            ..built
        })
    }

    fn run(&self, kept_cores: Option<&Path>) -> Result<(Built, Option<Inputs>), InputError> {
        let (files, folder) = (&self.upload.files, Scratch::new()?);
        let stage = Stage {
            folder: folder.path(),
            recipe: &self.recipe,
        };
        stage.set(files)?;
        self.shelves.set(&stage)?;
        let (began, shelves) = (SystemTime::now(), self.shelves.folders(&stage));
        let (mut tries, mut kept_cores, fresh_cores) = (0, kept_cores, stage.at("cores"));
        fs::create_dir_all(&fresh_cores).map_err(no_room)?;
        let output = loop {
            let cores = kept_cores.unwrap_or(&fresh_cores);
            let output =
                match run_to_end(&self.builder.command(&stage, self.chip, &shelves, cores))? {
                    Ok(output) => break output,
                    Err(output) => output,
                };
            tries += 1;
            // A full disk leaves the kept core cut short, and the builder never looks at it again.
            let is_suspect = ["ld returned", "o space left"]
                .iter()
                .any(|sign| output.contains(sign));
            if let Some(cores) = kept_cores.take_if(|_| is_suspect) {
                let _ = fs::remove_dir_all(cores);
            } else if tries >= MAX_TRIES || !stage.respell_header(&output, files, &self.shelves)? {
                return Err(self.origin.locate(self.refusal(&stage, &output)));
            }
        };
        let sizes = output
            .lines()
            .filter(|line| line.starts_with("Sketch uses") || line.starts_with("Global variables"));
        let made = |kind| {
            stage
                .at("built")
                .join(format!("{}.{kind}", stage.main_tab()))
        };
        let no_image = |error| {
            InputError::new(format!(
                "{} left no image ({error}); try it with `crabbot doctor`",
                self.builder.program.display()
            ))
        };
        let built = Built {
            name: self.recipe.name.clone(),
            elf: fs::read(made("elf")).map_err(no_image)?,
            hex: fs::read_to_string(made("hex")).map_err(no_image)?,
            sizes: sizes.map(String::from).collect(),
        };
        Ok((built, Inputs::of(&stage, files, began)))
    }

    fn refusal(&self, stage: &Stage, output: &str) -> InputError {
        // A missing header stops the builder before it has seen the rest.
        let is_lacking = |sign: &str| missing_header(output).is_some() || output.contains(sign);
        other_chips::refusal(&self.recipe, &self.upload.files, is_lacking).unwrap_or_else(|| {
            (stage.explain(output, &self.origin.root, &self.builder)).in_file(&self.upload.entry)
        })
    }
}
