//! What the command line asks of the 3D game, in plain Rust so that it builds without the engine.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Choice, Map, TurnReport};

/// What to play, and how.
#[derive(Clone, Debug, Default)]
pub(crate) struct Launch {
    /// With none, the title offers them all.
    pub choice: Option<Choice>,
    /// For the hunts that the title offers.
    pub map: Map,
    pub skip_title: bool,
    /// These win over the saved ones.
    pub preferences: Preferences,
    /// Called whenever the game waits for the player's next turn, and at its end.
    pub on_turn: Option<fn(&TurnReport)>,
    pub benchmark: Option<Benchmark>,
}

impl Launch {
    /// The largest cave that is built in 3D.
    pub const MOST_ROOMS: usize = 60;

    pub fn first_choice(&self) -> Choice {
        self.choice
            .clone()
            .unwrap_or_else(|| Choice::first(&self.map))
    }
}

/// The settings that the player has chosen; the rest take their defaults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Preferences {
    pub field_of_view: Option<f64>,
    pub mouse_speed: Option<f64>,
    pub reduced_motion: Option<bool>,
    pub capture_mouse: Option<bool>,
    pub quality: Option<Quality>,
}

impl Preferences {
    /// Degrees from the top of the window to its bottom.
    pub const FIELDS_OF_VIEW: [f64; 2] = [45.0, 110.0];
    pub const MOUSE_SPEEDS: [f64; 2] = [0.1, 4.0];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Quality {
    Low,
    High,
}

/// A walk through the cave that measures its frames, and then closes the window.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Benchmark {
    pub seconds: f64,
    pub report: fn(&FrameCost),
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct FrameCost {
    pub quality: Quality,
    pub size: [u32; 2],
    pub frames: usize,
    pub mean_frame_ms: f64,
    pub worst_frame_ms: f64,
    /// The most in one frame.
    pub triangles: usize,
    /// The most meshes in one frame, each of which is one call at most.
    pub draw_calls: usize,
}

impl fmt::Display for FrameCost {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height] = self.size;
        writeln!(
            out,
            "{:?} quality at {width}x{height}, over {} frames",
            self.quality, self.frames
        )?;
        writeln!(
            out,
            "{:.1} ms a frame ({:.0} a second), {:.1} ms at worst",
            self.mean_frame_ms,
            1000.0 / self.mean_frame_ms,
            self.worst_frame_ms
        )?;
        write!(
            out,
            "At most {} triangles in {} draw calls",
            self.triangles, self.draw_calls
        )
    }
}
