//! Which runs were asked for: the seed, the board and the swept value of each.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::picks::Picks;
use super::{Guesses, Sweep, Track, Version};
use crate::arena::{Board, Size};
use crate::mind::Only;
use crate::robot::Grid;
use crate::sim::Mission;
use crate::text::{InputError, shell_word};

/// Each field is the option of `crabbot trials` that has its name.
#[derive(Clone, Default)]
pub(crate) struct Request {
    pub seed: u64,
    pub runs: Option<u64>,
    pub boards: Option<PathBuf>,
    pub only: Option<Only>,
    pub sweep: Option<Sweep>,
    pub against: Option<String>,
}

/// The runs that were asked for. Tasks count through every value of a sweep for one seed, then the next seed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Batch {
    /// What to put after `crabbot sim` for the same missions, but for the seed.
    pub options: String,
    /// For each of those options, a digest of what it came to. Only a shard has them, and an older one does not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<BTreeMap<String, String>>,
    pub first_seed: u64,
    pub seeds: u64,
    pub sweep: Option<Sweep>,
    pub size: Size,
    pub grid: Grid,
    #[serde(default, skip_serializing_if = "Picks::is_empty")]
    pub picks: Picks,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub track: Option<Track>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<Against>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) guesses: Option<Guesses>,
}

/// A second program, which plays every seed too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Against {
    /// The first and the second, as they were typed.
    pub names: [String; 2],
    /// As the batch's, for the second.
    pub options: String,
}

/// Why a run of a task is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Asked,
    Against,
    /// With each guessed figure a little off, and then off the other way.
    Probe {
        is_mirrored: bool,
    },
}

impl Batch {
    /// `options` are the names and values that make `first`. `load` reads the boards of a folder that `only` admits.
    pub fn new(
        request: Request,
        first: &impl Version,
        options: &[(&str, String)],
        load: impl FnOnce(&Path) -> Result<Vec<(String, Board)>, InputError>,
    ) -> Result<Self, InputError> {
        let Request {
            seed,
            runs,
            boards,
            only,
            sweep,
            against,
        } = request;
        let missions = first.missions();
        let Mission {
            task, rules, grid, ..
        } = &missions.template;
        if !task.has_board() && (boards.is_some() || only.is_some()) {
            return Err(InputError::new(format!(
                "{} has no boards to choose from; leave out --boards and --only",
                task.noun()
            )));
        }
        let mut picks = Picks::default();
        if let Some(folder) = &boards {
            (picks.files, picks.boards) = load(folder)?.into_iter().unzip();
            picks.options += &as_typed("boards", &folder.to_string_lossy());
            if picks.boards.is_empty() {
                return Err(InputError::new("has no board that --only admits").in_file(folder));
            }
        }
        let seeds = runs.unwrap_or(match picks.boards.len() {
            0 if sweep.is_some() => 100,
            0 => 1000,
            count => count as u64,
        });
        if seed.checked_add(seeds.saturating_sub(1)).is_none() {
            return Err(InputError::new(
                "the seeds would run past the largest there is; give a smaller --seed",
            ));
        }
        if let Some(only) = only {
            picks.options += &as_typed("only", only.name());
            if boards.is_none() {
                picks.seeds = Picks::sift(seed, seeds, |seed| {
                    only.admits(missions.of_seed(Some(seed)).board, *rules)
                })?;
            }
        }
        let size = picks
            .boards
            .iter()
            .map(|board| board.size)
            .reduce(Size::joined);
        Ok(Self {
            options: all_as_typed(options),
            against: None,
            // A sweep or a comparison costs only its own runs.
            guesses: Guesses::of(
                first.robot(),
                if sweep.is_none() && against.is_none() {
                    seeds
                } else {
                    0
                },
            ),
            fingerprint: None,
            first_seed: seed,
            seeds,
            sweep,
            size: size.unwrap_or(missions.largest_size()),
            grid: *grid,
            picks,
            track: Track::of(task),
        })
    }

    /// The runs that a task is made of.
    pub(super) fn roles(&self, task: u64) -> Vec<Role> {
        let is_probed = (self.guesses.as_ref()).is_some_and(|guesses| task < guesses.seeds);
        let probes =
            is_probed.then_some([false, true].map(|is_mirrored| Role::Probe { is_mirrored }));
        let against = self.against.as_ref().map(|_| Role::Against);
        Vec::from_iter(
            [Role::Asked]
                .into_iter()
                .chain(against)
                .chain(probes.into_iter().flatten()),
        )
    }

    /// Which of the versions plays this run.
    pub(super) fn version(&self, task: u64, role: Role) -> usize {
        self.level(task) + usize::from(role == Role::Against)
    }

    pub(super) fn mission(&self, version: &impl Version, task: u64, role: Role) -> Mission {
        let mut mission = version.missions().of_seed(Some(self.seed(task)));
        if let Some(index) = self.pick(task) {
            mission.board = self.picks.boards[index];
        }
        if let (Role::Probe { is_mirrored }, Some(guesses)) = (role, &self.guesses)
            && let Ok(file) = guesses.nudge(version.robot(), task, is_mirrored).read()
        {
            (mission.robot, mission.parts) = (file.spec, file.parts.into());
        }
        mission
    }

    pub fn tasks(&self) -> u64 {
        self.seeds * self.levels()
    }

    pub(super) fn seed(&self, task: u64) -> u64 {
        let run = task / self.levels();
        (self.picks.seeds.get(run as usize).copied()).unwrap_or(self.first_seed + run)
    }

    /// Which of the board files this task plays, if there are any.
    fn pick(&self, task: u64) -> Option<usize> {
        let index = (task / self.levels()).checked_rem(self.picks.files.len() as u64)?;
        Some(index as usize)
    }

    fn board_file(&self, task: u64) -> Option<&String> {
        self.picks.files.get(self.pick(task)?)
    }

    pub(super) fn level(&self, task: u64) -> usize {
        (task % self.levels()) as usize
    }

    /// The option that gives the swept value, and its `NAME=VALUE`.
    pub(super) fn setting(&self, task: u64) -> Option<(&'static str, String)> {
        let sweep = self.sweep.as_ref()?;
        let option = if sweep.fault.is_some() {
            "fault"
        } else {
            "set"
        };
        Some((
            option,
            format!("{}={}", sweep.name, sweep.values[self.level(task)]),
        ))
    }

    /// Such as "seed 12", or "seed 12, battery=0.5".
    pub(super) fn title(&self, task: u64) -> String {
        let further = [self.board_file(task).cloned(), self.setting(task).unzip().1];
        let further = further.iter().flatten().map(|word| format!(", {word}"));
        format!("seed {}{}", self.seed(task), String::from_iter(further))
    }

    pub(super) fn replay(&self, task: u64) -> String {
        self.replay_with(&self.options, task)
    }

    pub(super) fn replay_with(&self, options: &str, task: u64) -> String {
        let mut command = format!("crabbot sim --seed {}{options}", self.seed(task));
        command.extend(self.board_file(task).map(|file| as_typed("board", file)));
        command.extend(
            self.setting(task)
                .map(|(option, setting)| as_typed(option, &setting)),
        );
        command
    }

    /// The options in which another batch is not the same.
    pub(super) fn differences(&self, other: &Self) -> Vec<String> {
        let fixed = [
            ("seed", self.first_seed != other.first_seed),
            ("runs", self.seeds != other.seeds),
            ("only", self.picks.seeds != other.picks.seeds),
            ("sweep", self.sweep != other.sweep),
            ("against", self.against.is_some() != other.against.is_some()),
            ("robot", self.guesses != other.guesses),
        ];
        let mut names = BTreeSet::from_iter(fixed.iter().filter(|f| f.1).map(|f| f.0));
        let (ours, theirs) = match (&self.fingerprint, &other.fingerprint) {
            (Some(ours), Some(theirs)) => (ours, theirs),
            _ => (&self.typed(), &other.typed()),
        };
        let all = ours.keys().chain(theirs.keys());
        names.extend(
            all.filter(|name| ours.get(*name) != theirs.get(*name))
                .map(String::as_str),
        );
        names.into_iter().map(|name| format!("--{name}")).collect()
    }

    /// Each option with its values as they were typed.
    fn typed(&self) -> BTreeMap<String, String> {
        let mut options: Vec<&str> = self.options.split(" --").skip(1).collect();
        options.sort_unstable();
        let mut typed = BTreeMap::<String, String>::new();
        for option in options {
            let name = option.split(' ').next().unwrap_or_default();
            *typed.entry(name.to_owned()).or_default() += option;
        }
        typed
    }

    fn levels(&self) -> u64 {
        self.sweep
            .as_ref()
            .map_or(1, |sweep| sweep.values.len() as u64)
    }
}

/// A flag has no value.
pub(super) fn as_typed(name: &str, value: &str) -> String {
    match value {
        "" => format!(" --{name}"),
        _ => format!(" --{name} {}", shell_word(value)),
    }
}

fn all_as_typed(options: &[(&str, String)]) -> String {
    String::from_iter(options.iter().map(|(name, value)| as_typed(name, value)))
}

impl Against {
    pub fn new(names: [String; 2], options: &[(&str, String)]) -> Self {
        let options = all_as_typed(options);
        Self { names, options }
    }
}
