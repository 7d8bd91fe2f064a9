//! `crabbot cave`: Hunt the Wumpus, in a window or in the terminal.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::exit::stdout;
use super::options::{WindowOptions, number_in};
use super::{Failure, notify, print_json, window};
use crate::cave::sound::Sound;
use crate::cave::terminal::{self, Style};
use crate::cave::{
    Benchmark, Choice, Day, FrameCost, Game, Grade, Launch, Map, Placement, Preferences, Quality,
    Session, TurnReport, solid,
};
use crate::host::files;
use crate::host::saves::shelf;
use crate::text::InputError;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// One arrow, and a set-up that never needs a guess [default: medium]
    #[arg(long, group = "game", value_name = "GRADE", num_args = 0..=1, default_missing_value = "medium", conflicts_with = "setup")]
    fair: Option<Grade>,
    /// The fair hunt of a day (UTC), the same on every machine [default: today]
    #[arg(long, group = "game", value_name = "YYYY-MM-DD", conflicts_with_all = ["map", "seed", "setup"])]
    daily: Option<Option<Day>>,
    /// The saved expedition of twelve hunts, or a new one
    #[arg(long, group = "game", conflicts_with_all = ["map", "seed", "setup"])]
    expedition: bool,
    /// Yob's game of 1973, with five arrows; --seed, --setup or --json alone also plays it
    #[arg(long, group = "game")]
    classic: bool,
    /// rings (the default), yob, mobius, torus, beads, or a file with one `ROOM: A B C` a line
    #[arg(long, value_name = "NAME|FILE")]
    map: Option<PathBuf>,
    /// Draws the set-up and rolls every die; share it to share the hunt
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The six rooms that everything starts in
    #[arg(long, value_name = "YOU,WUMPUS,PIT,PIT,BATS,BATS")]
    setup: Option<String>,
    /// Play in the terminal: `m ROOM` moves, `s ROOM...` shoots, `mark ROOM pit` pencils, `q` quits
    #[arg(long, conflicts_with_all = ["screenshot", "benchmark"])]
    text: bool,
    /// Print the map as a cave file, and exit
    #[arg(long, conflicts_with_all = ["screenshot", "benchmark"])]
    print_map: bool,
    /// Save each of the game's sounds in this folder as a WAV file, and exit
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["screenshot", "benchmark", "print_map"])]
    save_sounds: Option<PathBuf>,
    /// Print JSON: the map, or a line at the start and after each command
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    window: WindowOptions,
    /// [default: low on software rendering, else high]
    #[arg(long, value_enum)]
    quality: Option<Quality>,
    /// The field of view, from top to bottom [default: 70]
    #[arg(long, value_name = "DEGREES", value_parser = within(Preferences::FIELDS_OF_VIEW))]
    fov: Option<f64>,
    /// How fast the mouse turns you [default: 1]
    #[arg(long, value_name = "FACTOR", value_parser = within(Preferences::MOUSE_SPEEDS))]
    mouse_speed: Option<f64>,
    /// No bobbing, flicker, shaking or camera rides
    #[arg(long)]
    reduced_motion: bool,
    /// Leave the pointer free, and drag to look round
    #[arg(long)]
    free_mouse: bool,
    /// Walk round the cave for this long, then print the cost of a frame
    #[arg(long, value_name = "SECONDS", conflicts_with = "screenshot", value_parser = number_in(1.0, 3600.0))]
    benchmark: Option<f64>,
}

const EXAMPLES: &str = "\
Examples:
  crabbot cave                              hunt on foot, in 3D
  crabbot cave --expedition                 twelve hunts with Crabbot, which teach the game
  crabbot cave --daily                      today's hunt, the same for everyone
  crabbot cave --fair hard --map torus      one arrow, and never a guess
  crabbot cave --fair expert                chart all five hazards, by counting
  crabbot cave --seed 1973 --map yob        a 1973 hunt to share, in the original numbering
  crabbot cave --text                       in the terminal
  crabbot cave --print-map > my-cave.txt    a cave file to edit
  printf 'm 2\\ns 3\\n' | crabbot cave --text --json --setup 1,3,11,12,13,14";

fn within([least, most]: [f64; 2]) -> impl Fn(&str) -> Result<f64, String> + Clone {
    number_in(least, most)
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let launch = args.launch()?;
    files::outputs([args.window.screenshot.as_deref()])?;
    if args.print_map {
        return print_map(&launch.map, args.json);
    }
    if let Some(folder) = &args.save_sounds {
        return save_sounds(folder);
    }
    if !args.text {
        if launch.map.size() > Launch::MOST_ROOMS {
            let problem = format!(
                "has {} rooms, and at most {} can be walked in 3D; play it with --text",
                launch.map.size(),
                Launch::MOST_ROOMS
            );
            let file = launch.map.name().unwrap_or_default();
            return Err(InputError::new(problem).in_file(file).into());
        }
        if launch.skip_title || window::has_display() {
            return window::open_cave(launch, &args.window);
        }
        notify("There is no display to open a window on, so this is the text game (--text).");
    }
    let colour = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let style = if args.json {
        Style::Json
    } else {
        Style::Prose { colour }
    };
    let mut session = Session::new(shelf(), launch.first_choice())?;
    let played = terminal::play(&mut session, style, io::stdin().lock(), stdout());
    session.news.iter().for_each(notify);
    Ok(played?)
}

impl Args {
    fn launch(&self) -> Result<Launch, InputError> {
        let map = self
            .map
            .as_deref()
            .map(load_map)
            .transpose()?
            .unwrap_or_default();
        let setup = self
            .setup
            .as_deref()
            .map(|text| Placement::parse(text, &map));
        let setup = setup.transpose()?;
        let is_classic = self.classic || self.json || self.seed.is_some() || setup.is_some();
        let game = (self.fair.map(Game::Fair))
            .or(self
                .daily
                .map(|day| Game::Daily(day.unwrap_or_else(|| shelf().today()))))
            .or(self.expedition.then_some(Game::Expedition))
            .or(is_classic.then_some(Game::Classic(setup)));
        Ok(Launch {
            choice: game.map(|game| Choice {
                game,
                map: map.clone(),
                seed: self.seed,
            }),
            map,
            skip_title: self.window.screenshot.is_some() || self.benchmark.is_some(),
            preferences: Preferences {
                field_of_view: self.fov,
                mouse_speed: self.mouse_speed,
                reduced_motion: self.reduced_motion.then_some(true),
                capture_mouse: self.free_mouse.then_some(false),
                quality: self.quality,
            },
            on_turn: (self.json && self.benchmark.is_none()).then_some(print_turn),
            benchmark: self.benchmark.map(|seconds| Benchmark {
                seconds,
                report: if self.json {
                    print_cost_as_json
                } else {
                    print_cost
                },
            }),
        })
    }
}

fn load_map(path: &Path) -> Result<Map, InputError> {
    Map::load(&path.to_string_lossy(), || {
        files::read_text(path).map_err(|mut error| {
            if !path.exists() {
                error.message += ", or use a built-in map: rings, yob, mobius, torus or beads";
            }
            error
        })
    })
}

fn print_map(map: &Map, as_json: bool) -> Result<(), Failure> {
    if !as_json {
        return Ok(write!(stdout(), "{}", map.to_file_text())?);
    }
    let describe = |room| {
        let position = map.vertex(room).map(solid::position);
        json!({ "id": room, "tunnels": map.tunnels(room), "position": position })
    };
    print_json(&json!({ "rooms": map.rooms().map(describe).collect::<Vec<_>>() }))
}

fn save_sounds(folder: &Path) -> Result<(), Failure> {
    // If this fails, so does the first write, and says why.
    let _ = std::fs::create_dir_all(folder);
    for sound in Sound::ALL {
        let path = folder.join(format!("{}.wav", sound.name()));
        files::write(&path, &sound.to_wav())?;
        writeln!(stdout(), "{}", path.display())?;
    }
    Ok(())
}

// The window plays on whether or not anyone still reads these.

fn print_turn(status: &TurnReport) {
    let _ = print_json(status);
}

fn print_cost_as_json(cost: &FrameCost) {
    let _ = print_json(cost);
}

fn print_cost(cost: &FrameCost) {
    let _ = writeln!(stdout(), "{cost}");
}
