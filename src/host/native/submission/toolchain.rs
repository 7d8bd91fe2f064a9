//! A language's programs, and the files that they need, which are all that a submission may read besides its own.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use crate::bundle::agent::Kind;
use crate::host::native::installed;
use crate::host::native::process::{ProgramSpec, Scratch, run_to_end};
use crate::text::InputError;

/// What is installed under a prefix such as `/usr`. Its `src`, `share` and the like may hold anybody's files.
#[rustfmt::skip]
const INSTALLED: [&str; 11] = [
    "bin", "lib", "lib32", "lib64", "libexec", "include", "conf", "release", "pyvenv.cfg", "share/locale", "share/zoneinfo",
];
#[rustfmt::skip]
const SYSTEM: [&str; 11] = [
    "/nix/store", "/etc/ld.so.cache", "/etc/localtime", "/etc/crypto-policies", "/dev/zero", "/dev/random", "/dev/urandom",
    "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu",
];
/// How the names of languages' settings in `/etc` begin.
const SETTINGS: [&str; 2] = ["java", "python"];

const WHERE_PYTHON_IS: &str = "import sys
print('program', sys.executable)
for path in sys.prefix, sys.base_prefix: print('prefix', path)
for path in filter(None, sys.path): print('modules', path)";

#[derive(Clone, Default)]
pub(super) struct Toolchain {
    /// The interpreter or the compiler itself, since a version manager's stand-in is slow, and reads the user's files.
    pub program: PathBuf,
    prefixes: Vec<PathBuf>,
    modules: Vec<PathBuf>,
}

impl Toolchain {
    pub fn of(kind: Kind) -> Result<Self, InputError> {
        static PYTHON: LazyLock<Result<Toolchain, InputError>> = LazyLock::new(python);
        static JAVA: LazyLock<Result<Toolchain, InputError>> = LazyLock::new(java);
        match kind {
            Kind::UciPython | Kind::HolderPython | Kind::HolderFunctions | Kind::Python => {
                PYTHON.clone()
            }
            Kind::UciJava => JAVA.clone(),
            Kind::UciCpp | Kind::HolderCpp | Kind::Cpp => installed::CPP.find().map(Self::at),
            Kind::C => installed::C.find().map(Self::at),
            // It may be a script that starts Python.
            Kind::Executable => Ok(PYTHON.clone().unwrap_or_default()),
        }
    }

    /// All that it needs, less the folder that the work was `handed_in` to, other scratch folders, and Crabbot with its agents.
    pub fn readable(&self, handed_in: &Path) -> Vec<PathBuf> {
        let prefixes = ["/", "/usr", "/usr/local"].map(PathBuf::from);
        let mut paths = Vec::from_iter(
            (prefixes.iter().chain(&self.prefixes))
                .flat_map(|prefix| INSTALLED.map(|part| prefix.join(part))),
        );
        paths.extend(SYSTEM.map(PathBuf::from));
        paths.extend(self.modules.iter().cloned());
        paths.extend((env::var_os("LD_LIBRARY_PATH").iter()).flat_map(env::split_paths));
        paths.extend(entries(Path::new("/etc")).filter(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            SETTINGS.iter().any(|start| name.starts_with(start))
        }));
        let mut hidden = vec![handed_in.to_owned(), env::temp_dir()];
        hidden.extend(env::current_exe());
        hidden.extend(which::which_all("crabbot").into_iter().flatten());
        let hidden = Vec::from_iter(hidden.iter().flat_map(|path| path.canonicalize()));
        let paths = paths.iter().filter(|path| path.is_absolute());
        let mut paths = Vec::from_iter(paths.flat_map(|path| path.canonicalize()));
        paths.sort();
        paths.dedup();
        (paths.into_iter().flat_map(|path| without(path, &hidden))).collect()
    }

    fn at(program: PathBuf) -> Self {
        let places = program.canonicalize().into_iter().chain([program.clone()]);
        let prefix = |place: PathBuf| Some(place.parent()?.parent()?.to_owned());
        Self {
            prefixes: places.filter_map(prefix).collect(),
            program,
            modules: Vec::new(),
        }
    }
}

fn python() -> Result<Toolchain, InputError> {
    let name = installed::PYTHON.word()?;
    let answer = ask(&[&name, "-c", WHERE_PYTHON_IS])?;
    let program = told(&answer, "program ").pop();
    Ok(Toolchain {
        program: program.unwrap_or(name.into()),
        prefixes: told(&answer, "prefix "),
        modules: told(&answer, "modules "),
    })
}

fn java() -> Result<Toolchain, InputError> {
    let name = installed::JAVA.word()?;
    let answer = ask(&[&name, "-J-XshowSettings:properties", "-version"])?;
    // Until Java 9, that was a folder within the kit.
    let homes = told(&answer, "java.home = ");
    let mut places = (homes.iter().flat_map(|home| home.ancestors().take(2)))
        .map(|home| (home.join("bin/javac")).with_extension(env::consts::EXE_EXTENSION));
    let program = places.find(|place| place.is_file());
    let mut tools = Toolchain::at(program.unwrap_or(name.into()));
    tools.modules = homes;
    Ok(tools)
}

/// It is asked in an empty folder, where no student's file can have a say.
fn ask(words: &[&str]) -> Result<String, InputError> {
    let (command, folder) = (words.iter().map(ToString::to_string), Scratch::new()?);
    let spec = ProgramSpec::of(command.collect(), Duration::from_secs(60));
    run_to_end(&spec.in_folder(folder.path()).timed_fairly())?
        .map_err(|output| InputError::new(format!("{} does not start: {output}", words[0])))
}

fn told(answer: &str, label: &str) -> Vec<PathBuf> {
    let lines = answer.lines().map(str::trim);
    (lines.filter_map(|line| line.strip_prefix(label).map(PathBuf::from))).collect()
}

/// Landlock knows no exceptions, so a folder that holds something hidden gives way to the rest of what it holds.
fn without(path: PathBuf, hidden: &[PathBuf]) -> Vec<PathBuf> {
    if hidden.contains(&path) {
        Vec::new()
    } else if hidden.iter().any(|inner| inner.starts_with(&path)) {
        // A link is read by the rights of what it leads to.
        let inside = entries(&path).filter(|entry| !entry.is_symlink());
        inside.flat_map(|entry| without(entry, hidden)).collect()
    } else {
        vec![path]
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    (folder.read_dir().into_iter().flatten().flatten()).map(|entry| entry.path())
}
