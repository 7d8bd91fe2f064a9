//! The scratch folder in which a sketch is built.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::builder::Builder;
use super::libraries::{Shelves, spelled_otherwise};
use crate::bundle::{Bundle, Recipe, place};
use crate::chip::image::OWN_FILES;
use crate::host::native::folder::write_out;
use crate::text::InputError;

const MAX_ERROR_LINES: usize = 20;
const NO_SUCH_FILE: &str = ": No such file or directory";
/// Debian's compiler would write stabs, which do not tell what was inlined where.
const DWARF: &str = "-gdwarf-2";

/// The builders take a sketch only in their own layout, and copy only the kinds of file that they know.
/// So the user's files lie whole in [`OWN_FILES`], and the sketch has their tabs, and includes each source.
pub(super) struct Stage<'a> {
    pub folder: &'a Path,
    pub recipe: &'a Recipe,
}

impl Stage<'_> {
    pub fn set(&self, files: &Bundle) -> Result<(), InputError> {
        write_out(files, &self.at(OWN_FILES))?;
        write_out(&self.scaffold(files), self.folder)
    }

    /// All that we add to the user's files.
    pub fn scaffold(&self, files: &Bundle) -> Bundle {
        let (recipe, mut scaffold) = (self.recipe, Bundle::of(&[("built/.keep", "")]));
        let in_sketch = |at: &str| format!("sketch/{}/{at}", recipe.name);
        for tab in recipe.tabs.iter().skip(1) {
            scaffold.put(&in_sketch(place::name(tab)), files.bytes(tab));
        }
        scaffold.put(
            &in_sketch(&self.main_tab()),
            recipe.tabs.first().map_or(&[][..], |tab| files.bytes(tab)),
        );
        for source in &recipe.sources {
            let at = match place::within(source, &recipe.home) {
                Some(inner) if !inner.contains('/') => inner.to_owned(),
                _ => format!("src/{source}").replace("/.", "/_"),
            };
            let end = match &*place::extension(source) {
                "s" => "S",
                "c" => "c",
                _ => "cpp",
            };
            scaffold.put(
                &in_sketch(&place::with_extension(&at, end)),
                format!("#include \"{}\"\n", self.copy_of(source)),
            );
        }

        let folders = recipe
            .folders
            .iter()
            .map(|at| format!("-I{}", self.copy_of(at)));
        let flags = (recipe.flags.iter().cloned().chain(folders)).chain([
            format!("-iquote{}", self.copy_of(&recipe.home)),
            format!("-I{}", self.spelled("respelled")),
            DWARF.to_owned(),
        ]);
        scaffold.put("flags", response_file(flags));
        // The whole program is compiled again as it is linked.
        let link_flags = recipe.link_flags.iter().cloned().chain([DWARF.to_owned()]);
        scaffold.put("link_flags", response_file(link_flags));
        scaffold
    }

    pub fn at(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// The same, as a compiler reads it on any system.
    pub fn spelled(&self, name: &str) -> String {
        self.at(name).to_string_lossy().replace('\\', "/")
    }

    fn copy_of(&self, at: &str) -> String {
        self.spelled(&format!("{OWN_FILES}/{at}"))
    }

    pub fn sketch_folder(&self) -> PathBuf {
        self.at("sketch").join(&self.recipe.name)
    }

    pub fn main_tab(&self) -> String {
        let end = self.recipe.tabs.first().map(|tab| place::extension(tab));
        let end = end.filter(|end| place::TABS.contains(&end.as_str()));
        format!("{}.{}", self.recipe.name, end.as_deref().unwrap_or("ino"))
    }

    /// Windows and macOS find a header in any case. Here one that was missed gets a stand-in, if there is such a header.
    pub fn respell_header(
        &self,
        output: &str,
        files: &Bundle,
        shelves: &Shelves,
    ) -> Result<bool, InputError> {
        let Some(written) = missing_header(output) else {
            return Ok(false);
        };
        let recipe = self.recipe;
        let searched = recipe.folders.iter().chain([&recipe.home]);
        let folders = (searched.map(String::as_str)).chain(files.places().map(place::folder));
        let by_lower_case: BTreeMap<_, _> =
            files.places().map(|at| (at.to_lowercase(), at)).collect();
        let mut paths = folders.filter_map(|folder| place::resolve(folder, written));
        let is_respelled = |path: String| {
            by_lower_case
                .get(&path.to_lowercase())
                .filter(|at| **at != path)
        };
        let header = match paths.find_map(is_respelled) {
            Some(at) => Some(format!("\"{}\"", self.copy_of(at))),
            None => {
                spelled_otherwise(written, &shelves.folders(self)).map(|name| format!("<{name}>"))
            }
        };
        let stand_in = self.at("respelled").join(written);
        let Some(header) = header
            .filter(|_| !written.contains("..") && !written.starts_with('/') && !stand_in.exists())
        else {
            return Ok(false);
        };
        write_out(
            &Bundle::of(&[(written, &format!("#include {header}\n"))]),
            &self.at("respelled"),
        )?;
        Ok(true)
    }

    /// The builder's complaints, with the user's own paths in place of those of our copies.
    pub fn explain(&self, output: &str, root: &Path, builder: &Builder) -> InputError {
        let (home, stand_ins) = (root.join(&self.recipe.home), self.spelled("built/sketch"));
        let is_noise = |line: &&str| {
            [
                "Archiving built core",
                "exit status",
                "The flag --build-cache-path",
            ]
            .iter()
            .any(|start| line.starts_with(start))
                || line.contains(&format!("from {stand_ins}"))
        };
        let lines = output
            .lines()
            .filter(|line| !line.is_empty() && !is_noise(line));
        let mut shown: String = lines
            .take(MAX_ERROR_LINES)
            .map(|line| format!("\n  | {}", place::as_saved(line)))
            .collect();
        for (copy, own) in [
            (self.at(OWN_FILES), root),
            (self.sketch_folder(), &home),
            (self.at("built/sketch"), &home),
        ] {
            let (copy, own) = (copy.to_string_lossy(), own.to_string_lossy());
            for copy in [copy.replace('\\', "/"), copy.replace('/', "\\")] {
                shown = shown.replace(&copy, own.trim_end_matches(['/', '\\']));
            }
        }
        let usual = missing_header(output).and_then(|header| builder.cure_for(header));
        if let Some(cure) = usual {
            return InputError::new(format!(
                "does not build:{shown}\nThat library is not installed; {cure}"
            ));
        }
        let core = format!(
            "\nThe AVR core may be missing; {}",
            builder.cure_for_the_core()
        );
        let cure = match missing_header(output) {
            Some(header) if header.contains("..") => {
                "\nCheck its path and its capitals. It must lie within the program's folder."
            }
            Some(_) if self.recipe.flags.is_empty() => {
                "\nIf that header is a library's, install the library as for the IDE, or give its folder with --libraries."
            }
            Some(_) => {
                "\nIf that header is a library's, fetch it with `pio pkg install`, or give its folder with --libraries."
            }
            None if output.contains("arduino:avr") || output.contains("package is unknown") => {
                &core
            }
            None if output.contains("undefined reference to `setup'")
                || output.contains("undefined reference to `loop'") =>
            {
                "\nA sketch needs both `void setup()` and `void loop()`."
            }
            None => "",
        };
        InputError::new(format!("does not build:{shown}{cure}"))
    }
}

/// Flags for gcc to read from a file, which spares them the builders' own splitting of words.
fn response_file(flags: impl Iterator<Item = String>) -> String {
    let quoted =
        |flag: String| format!("\"{}\"\n", flag.replace('\\', "\\\\").replace('"', "\\\""));
    flags.map(quoted).collect()
}

pub(super) fn missing_header(output: &str) -> Option<&str> {
    (output.lines()).find_map(|line| {
        line.split_once("fatal error: ")?
            .1
            .strip_suffix(NO_SUCH_FILE)
    })
}
