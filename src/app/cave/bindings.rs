//! Every control, with its key and its button on a gamepad.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

crate::text::vocabulary! {
    pub(super) enum Control {
        Forward = "forward" "Walk forwards",
        Back = "back" "Walk back",
        Left = "left" "Step left",
        Right = "right" "Step right",
        Run = "run" "Run",
        TurnLeft = "turn_left" "Turn left",
        TurnRight = "turn_right" "Turn right",
        LookUp = "look_up" "Look up",
        LookDown = "look_down" "Look down",
        First = "left_tunnel" "The left tunnel",
        Second = "middle_tunnel" "The tunnel ahead or behind",
        Third = "right_tunnel" "The right tunnel",
        Map = "map" "The map",
        Hints = "hints" "Ask Crabbot",
        Skip = "skip" "Skip a scene, or a walk back",
        Panels = "panels" "Hide the panels, for the view",
        Shoot = "shoot" "On the map: shoot",
        Undo = "undo" "On the map: take back a room",
        Go = "go" "On the map: walk there",
        Mark = "mark" "On the map: the next mark",
        Flatten = "flatten" "On the map: flatten",
        MarkWumpus = "mark_wumpus" "On the map: mark the wumpus",
        MarkPit = "mark_pit" "On the map: mark a pit",
        MarkBats = "mark_bats" "On the map: mark bats",
        MarkSafe = "mark_safe" "On the map: mark as safe",
    }
}

impl Control {
    pub const TUNNELS: [Self; 3] = [Self::First, Self::Second, Self::Third];
    /// In the order of `Mark::ALL`.
    pub const MARKS: [Self; 4] = [
        Self::MarkWumpus,
        Self::MarkPit,
        Self::MarkBats,
        Self::MarkSafe,
    ];

    /// The key that it starts with, and its button with that's name. Sticks walk and look.
    fn usual(self) -> (KeyCode, Option<(GamepadButton, &'static str)>) {
        use GamepadButton::*;
        match self {
            Self::Forward => (KeyCode::KeyW, None),
            Self::Back => (KeyCode::KeyS, None),
            Self::Left => (KeyCode::KeyA, None),
            Self::Right => (KeyCode::KeyD, None),
            Self::Run => (KeyCode::ShiftLeft, Some((LeftTrigger2, "LT"))),
            Self::TurnLeft => (KeyCode::ArrowLeft, None),
            Self::TurnRight => (KeyCode::ArrowRight, None),
            Self::LookUp => (KeyCode::PageUp, None),
            Self::LookDown => (KeyCode::PageDown, None),
            Self::First => (KeyCode::Digit1, Some((DPadLeft, "←"))),
            Self::Second => (KeyCode::Digit2, Some((DPadDown, "↕"))),
            Self::Third => (KeyCode::Digit3, Some((DPadRight, "→"))),
            Self::Map => (KeyCode::Tab, Some((North, "Y"))),
            Self::Hints => (KeyCode::KeyH, Some((West, "X"))),
            Self::Skip => (KeyCode::Space, Some((East, "B"))),
            Self::Panels => (KeyCode::KeyV, Some((RightThumb, "RS"))),
            Self::Shoot => (KeyCode::Enter, Some((RightTrigger2, "RT"))),
            Self::Undo => (KeyCode::Backspace, Some((East, "B"))),
            Self::Go => (KeyCode::KeyG, Some((RightTrigger, "RB"))),
            Self::Mark => (KeyCode::KeyM, Some((LeftTrigger, "LB"))),
            Self::Flatten => (KeyCode::KeyF, Some((Select, "View"))),
            Self::MarkWumpus => (KeyCode::Digit4, None),
            Self::MarkPit => (KeyCode::Digit5, None),
            Self::MarkBats => (KeyCode::Digit6, None),
            Self::MarkSafe => (KeyCode::Digit7, None),
        }
    }

    pub fn button_name(self) -> Option<&'static str> {
        self.usual().1.map(|button| button.1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Press {
    Key(KeyCode),
    Pad(GamepadButton),
}

/// Each does as the second does, unless it has been bound itself.
const TWINS: [(Press, Control); 9] = [
    (Press::Key(KeyCode::ArrowUp), Control::Forward),
    (Press::Key(KeyCode::ArrowDown), Control::Back),
    (Press::Key(KeyCode::ShiftRight), Control::Run),
    (Press::Key(KeyCode::Numpad1), Control::First),
    (Press::Key(KeyCode::Numpad2), Control::Second),
    (Press::Key(KeyCode::Numpad3), Control::Third),
    (Press::Key(KeyCode::NumpadEnter), Control::Shoot),
    (Press::Pad(GamepadButton::DPadUp), Control::Second),
    (Press::Pad(GamepadButton::LeftThumb), Control::Run),
];

/// The keys that the player has changed, by the names that browsers give to their places, such as `KeyW`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Bindings(BTreeMap<Control, String>);

impl Bindings {
    fn key(&self, control: Control) -> String {
        self.0
            .get(&control)
            .cloned()
            .unwrap_or_else(|| format!("{:?}", control.usual().0))
    }

    fn bound_to(&self, name: &str) -> Option<Control> {
        Control::ALL
            .into_iter()
            .find(|&control| self.key(control) == name)
    }

    pub fn means(&self, press: Press, control: Control) -> bool {
        let is_twin = TWINS.contains(&(press, control));
        match press {
            Press::Key(key) => self
                .bound_to(&format!("{key:?}"))
                .map_or(is_twin, |bound| bound == control),
            Press::Pad(button) => {
                is_twin || control.usual().1.is_some_and(|usual| usual.0 == button)
            }
        }
    }

    pub fn bind(&mut self, control: Control, key: KeyCode) {
        self.bind_by_name(control, format!("{key:?}"));
    }

    /// Whatever had the key gets this control's old one, so that nothing is left without.
    fn bind_by_name(&mut self, control: Control, key: String) {
        if let Some(other) = self.bound_to(&key) {
            self.0.insert(other, self.key(control));
        }
        self.0.insert(control, key);
    }

    /// Makes the changes that led from one set of keys to another.
    pub fn follow(&mut self, before: &Self, now: &Self) {
        for control in Control::ALL {
            if before.key(control) != now.key(control) {
                self.bind_by_name(control, now.key(control));
            }
        }
    }

    /// As it is printed on the key.
    pub fn key_name(&self, control: Control) -> String {
        let name = self.key(control);
        let bare = ["Key", "Digit", "Arrow"]
            .iter()
            .find_map(|prefix| name.strip_prefix(prefix));
        bare.or(name.strip_suffix("Left").filter(|rest| *rest != "Bracket"))
            .unwrap_or(&name)
            .chars()
            .take(14)
            .collect()
    }
}
