//! Arduino's own builders: finding one, and what to tell it.

use std::env::{home_dir, var_os};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::libraries::entries;
use super::stage::Stage;
use crate::chip::Chip;
use crate::host::native::installed::BUILDER;
use crate::host::native::process::ProgramSpec;
use crate::text::{InputError, decode_text};

const PATIENCE: Duration = Duration::from_secs(300);
const DEBIAN_HARDWARE: &str = "/usr/share/arduino/hardware";
const FLATPAK: &str = "flatpak/app/cc.arduino.IDE2/current/active/files";
/// Where an Arduino IDE 2 keeps its app, on macOS and elsewhere.
const APPS: [&str; 2] = ["Contents/Resources/app", "resources/app"];
/// Where that keeps arduino-cli, since version 2.2 and before.
const RESOURCES: [&str; 2] = [
    "lib/backend/resources",
    "node_modules/arduino-ide-extension/build",
];
const SETTINGS: &str = "arduino-cli.yaml";
/// Where these are within the home folder, on one system or another, unless the settings say otherwise.
const SKETCHBOOKS: [&str; 3] = ["Arduino", "Documents/Arduino", "OneDrive/Documents/Arduino"];
/// A header, its library's name in the Library Manager if it is there, and its source.
#[rustfmt::skip]
const USUAL_LIBRARIES: [[&str; 3]; 7] = [
    ["Servo.h", "Servo", "github.com/arduino-libraries/Servo"],
    ["NewPing.h", "NewPing", "bitbucket.org/teckel12/arduino-new-ping"],
    ["AFMotor.h", "Adafruit Motor Shield library", "github.com/adafruit/Adafruit-Motor-Shield-library"],
    ["VL53L0X.h", "VL53L0X", "github.com/pololu/vl53l0x-arduino"],
    ["Adafruit_VL53L0X.h", "Adafruit_VL53L0X", "github.com/adafruit/Adafruit_VL53L0X"],
    ["QTRSensors.h", "QTRSensors", "github.com/pololu/qtr-sensors-arduino"],
    ["SparkFun_TB6612.h", "", "github.com/sparkfun/SparkFun_TB6612FNG_Arduino_Library"],
];
const DATA: [&str; 3] = [".arduino15", "Library/Arduino15", "AppData/Local/Arduino15"];

#[derive(Clone, Copy, PartialEq, Hash)]
enum Kind {
    /// The arduino-cli within an Arduino IDE 2.
    Ide,
    Cli,
    /// The arduino-builder of Arduino 1, which Debian has.
    Debian,
}

#[derive(Hash)]
pub(crate) struct Builder {
    pub program: PathBuf,
    kind: Kind,
    settings_file: Option<PathBuf>,
    settings: String,
}

impl Builder {
    pub fn find() -> Result<Self, InputError> {
        let home = home_dir().unwrap_or_default();
        let (program, kind) = match within_an_ide(&home) {
            Some(program) => (program, Kind::Ide),
            None => match BUILDER.find() {
                Ok(program) if program.file_stem() == Some("arduino-cli".as_ref()) => (program, Kind::Cli),
                Ok(program) => (program, Kind::Debian),
                Err(_) => return Err(BUILDER.lacking(
                    "no Arduino IDE 2 or arduino-cli was found, to build a sketch. Export its .hex and give that, or install one",
                )),
            },
        };
        let ides = Some(home.join(".arduinoIDE").join(SETTINGS)).filter(|_| kind != Kind::Cli);
        let named = var_os("ARDUINO_CONFIG_FILE").map(PathBuf::from);
        let data = (var_os("ARDUINO_DIRECTORIES_DATA")
            .map(PathBuf::from)
            .into_iter())
        .chain(DATA.map(|data| home.join(data)));
        let mut files = (ides.into_iter().chain(named)).chain(data.map(|data| data.join(SETTINGS)));
        let settings_file = files.find(|file| file.is_file());
        let settings = settings_file.as_ref().and_then(|file| fs::read(file).ok());
        Ok(Self {
            program,
            kind,
            settings_file,
            settings: decode_text(&settings.unwrap_or_default()),
        })
    }

    /// The sketchbook's libraries, and then those that come with the IDE, which arduino-cli alone would not look at.
    pub fn installed_shelves(&self) -> Vec<PathBuf> {
        let home = home_dir().unwrap_or_default();
        let shelves = |key: &str, usual: [&str; 3]| {
            let named = var_os(format!("ARDUINO_DIRECTORIES_{}", key.to_uppercase()));
            match (named.map(PathBuf::from)).or_else(|| setting(&self.settings, key)) {
                Some(folder) => vec![folder.join("libraries")],
                None => Vec::from(usual.map(|folder| home.join(folder).join("libraries"))),
            }
        };
        let built_in = setting(&self.settings, "libraries").map(|folder| vec![folder]);
        let built_in = built_in.unwrap_or_else(|| shelves("data", DATA));
        [shelves("user", SKETCHBOOKS), built_in].concat()
    }

    /// The programs on which a build depends. Arduino's own compilers come and go with its core.
    pub fn programs(&self) -> Vec<&Path> {
        let compiler = (self.kind == Kind::Debian).then_some(Path::new("/usr/bin/avr-gcc"));
        [&*self.program].into_iter().chain(compiler).collect()
    }

    pub fn cure_for_the_core(&self) -> String {
        match self.kind {
            Kind::Ide => {
                "open the IDE, and install Arduino AVR Boards in its Boards Manager".to_owned()
            }
            Kind::Cli => "run: arduino-cli core install arduino:avr".to_owned(),
            Kind::Debian => format!("run: {}", BUILDER.cure()),
        }
    }

    /// How to get the library of this header, if it is one that small robots often use.
    pub fn cure_for(&self, header: &str) -> Option<String> {
        let is_it = |known: &&[&str; 3]| known[0].eq_ignore_ascii_case(header);
        let [own_header, library, source] = *USUAL_LIBRARIES.iter().find(is_it)?;
        let folder = self.installed_shelves()[0].join(own_header.trim_end_matches(".h"));
        let clone = format!("run: git clone https://{source} \"{}\"", folder.display());
        Some(match self.kind {
            _ if library.is_empty() => clone,
            Kind::Ide => format!("install {library} in the IDE's Library Manager"),
            Kind::Cli => format!("run: arduino-cli lib install \"{library}\""),
            Kind::Debian => format!(
                "Debian has no package of it, so install {library} in an Arduino IDE's Library Manager, or {clone}"
            ),
        })
    }

    /// `shelves` has the most favoured first. `cores` is where it may keep the compiled core.
    pub(super) fn command(
        &self,
        stage: &Stage,
        chip: Chip,
        shelves: &[PathBuf],
        cores: &Path,
    ) -> ProgramSpec {
        let mut words = vec![self.program.display().to_string()];
        let mut shelves = Vec::from_iter(shelves.iter().map(|shelf| shelf.display().to_string()));
        let (property, more) = if self.kind == Kind::Debian {
            let platform = var_os("ARDUINO_AVR").map(PathBuf::from);
            let hardware = (platform.as_deref()).and_then(|platform| platform.parent()?.parent());
            words.extend([
                "--compile".to_owned(),
                format!(
                    "--hardware={}",
                    hardware.unwrap_or(DEBIAN_HARDWARE.as_ref()).display()
                ),
                "--hardware=/usr/share/arduino-builder".to_owned(),
                "--tools=/usr/bin".to_owned(),
                "--core-api-version=10819".to_owned(),
                format!("--build-cache={}", cores.display()),
            ]);
            // This one favours the last of its folders, and arduino-cli the first.
            shelves.reverse();
            // The core's WString.cpp needs this, and Debian's avr-gcc defines it for C only.
            ("prefs", " -DDECIMAL_DIG=__DECIMAL_DIG__")
        } else {
            words.extend(["compile", "--no-color"].map(String::from));
            // Before version 1.1 it would share the IDE's compiled core, whatever our flags.
            words.push(format!("--build-cache-path={}", cores.display()));
            if let Some(file) = &self.settings_file {
                // It finds this option only when the value is a word of its own.
                words.extend(["--config-file".to_owned(), file.display().to_string()]);
            }
            // It reads each value as a row of CSV.
            for shelf in shelves
                .iter_mut()
                .filter(|shelf| shelf.contains([',', '"']))
            {
                *shelf = format!("\"{}\"", shelf.replace('"', "\"\""));
            }
            ("build-property", "")
        };
        for (step, file, more) in [
            ("cpp", "flags", more),
            ("c", "flags", ""),
            ("S", "flags", ""),
            ("c.elf", "link_flags", ""),
        ] {
            words.push(format!(
                "--{property}=compiler.{step}.extra_flags=\"@{}\"{more}",
                stage.spelled(file)
            ));
        }
        words.extend([
            format!("--fqbn={}", chip.facts().fqbn),
            format!("--build-path={}", stage.at("built").display()),
        ]);
        words.extend(shelves.iter().map(|shelf| format!("--libraries={shelf}")));
        let main_tab = stage.sketch_folder().join(stage.main_tab());
        words.push(main_tab.display().to_string());
        // We read what it prints, so that must be English.
        (ProgramSpec::of(words, PATIENCE).with_env("LC_ALL", "C"))
            .with_env("ARDUINO_LOCALE", "en")
            .with_env("ARDUINO_UPDATER_ENABLE_NOTIFICATION", "false")
    }
}

/// The arduino-cli of an IDE that is on the PATH, or where installers put it, or where people unpack it.
fn within_an_ide(home: &Path) -> Option<PathBuf> {
    let named = |variable| var_os(variable).map(PathBuf::from);
    let parents: Vec<PathBuf> = if cfg!(windows) {
        let users = named("LOCALAPPDATA").map(|folder| folder.join("Programs"));
        users.into_iter().chain(named("ProgramFiles")).collect()
    } else {
        let shared = ["/Applications", "/opt", &format!("/var/lib/{FLATPAK}")].map(PathBuf::from);
        let users = [
            "Applications",
            ".local/share",
            &format!(".local/share/{FLATPAK}"),
        ]
        .map(|at| home.join(at));
        users.into_iter().chain(shared).collect()
    };
    let parents = (parents.into_iter()).chain([home.to_owned()]);
    let is_ide = |folder: &PathBuf| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        (name.to_lowercase().replace(' ', "-")).starts_with("arduino-ide")
    };
    // Of several versions side by side, the last by name is most likely the newest.
    let installed = parents.flat_map(|parent| entries(&parent).into_iter().rev().filter(is_ide));
    let on_the_path = (which::which("arduino-ide").ok())
        .and_then(|program| Some(program.canonicalize().ok()?.parent()?.to_owned()));
    let name = format!("arduino-cli{}", std::env::consts::EXE_SUFFIX);
    (on_the_path.into_iter().chain(installed))
        .flat_map(|ide| APPS.map(|app| ide.join(app)))
        .flat_map(|app| RESOURCES.map(|resources| app.join(resources).join(&name)))
        .find(|program| program.is_file())
}

/// A folder among the `directories` of arduino-cli's settings, which it writes one to a line.
fn setting(settings: &str, key: &str) -> Option<PathBuf> {
    let lines = settings.lines().map(str::trim_end);
    let mut directories = (lines.skip_while(|line| *line != "directories:").skip(1))
        .take_while(|line| line.is_empty() || line.starts_with([' ', '#']));
    let value = directories.find_map(|line| line.trim().strip_prefix(key)?.strip_prefix(": "))?;
    let folder = match value.trim() {
        double if double.starts_with('"') => serde_json::from_str(double).ok()?,
        single if single.starts_with('\'') => single[1..].strip_suffix('\'')?.replace("''", "'"),
        plain => plain.to_owned(),
    };
    (!folder.is_empty()).then(|| folder.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::fuzz;

    const SAVED: &str = "network:\r\n  user: no\r\ndirectories:\r\n  builtin:\r\n    libraries: \"D:\\\\IDE\\\\libraries\"\r\n  \
        data: c:\\Users\\Ana B\\Arduino15\r\n  user: '/home/o''neil/robots: new'\r\nlocale: de\r\n";

    #[test]
    fn the_settings_name_their_folders_in_any_of_yamls_three_ways() {
        for (key, folder) in [
            ("libraries", r"D:\IDE\libraries"),
            ("data", r"c:\Users\Ana B\Arduino15"),
            ("user", "/home/o'neil/robots: new"),
        ] {
            assert_eq!(setting(SAVED, key), Some(folder.into()));
        }
        assert_eq!(setting(SAVED, "locale"), None);
    }

    #[test]
    fn fuzz_settings() {
        fuzz::run(&[SAVED.as_bytes()], |bytes| {
            assert_ne!(setting(&decode_text(bytes), "user"), Some(PathBuf::new()));
        });
    }
}
