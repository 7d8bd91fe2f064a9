//! The panel that chooses the robot, and sets each fault by hand.

use std::ops::RangeInclusive;

use bevy_egui::egui::{Grid, RichText, ScrollArea, Slider, SliderClamping, Ui};

use super::{Change, Simulator};
use crate::app::arena::panels;
use crate::app::kit::{theme, widgets};
use crate::host::files;
use crate::robot::RobotSpec;
use crate::sim::{Conditions, Fault};
use crate::text::InputError;

/// A slider reaches this many times as far from clean as a bad day does.
const REACH: f64 = 3.0;
const JAM_SECONDS: RangeInclusive<f64> = 0.0..=60.0;
const FIRST_JAM_SECONDS: f64 = 5.0;

#[derive(Default)]
pub(super) struct Faults {
    /// While a slider is held. The run starts again when it is let go.
    draft: Option<Conditions>,
}

pub(super) fn with_robot(name: &str) -> Result<Change, InputError> {
    let (robot, parts) = files::load_robot_with_parts(name)?;
    Ok(Box::new(move |mission, _| {
        (mission.robot, mission.parts) = (robot, parts.into())
    }))
}

pub(super) fn show(ui: &mut Ui, simulator: &mut Simulator) -> Option<Change> {
    let (faults, mission) = (simulator.faults.as_mut()?, &simulator.mission);
    let mut robot = None;
    ui.horizontal(|ui| {
        widgets::bold(ui, "Faults", 24.0, theme::TEXT);
        ui.add_space(12.0);
        if !simulator.pilot.drives_motors() {
            let current = mission.robot_name().unwrap_or("your own");
            let robots = RobotSpec::built_in_names().map(|name| (name, name, ""));
            robot = panels::choice(ui, ["Robot", current], robots);
        }
    });
    let mut conditions = faults.draft.unwrap_or(mission.conditions);
    ui.spacing_mut().interact_size.y = 20.0;
    ui.spacing_mut().button_padding.y = 1.0;
    ui.spacing_mut().slider_width = (ui.available_width() - 232.0).max(40.0);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        Grid::new("faults").spacing([8.0, 5.0]).show(ui, |ui| {
            for fault in Fault::ALL {
                row(ui, fault, &mut conditions);
            }
        });
    });

    faults.draft = Some(conditions).filter(|draft| *draft != mission.conditions);
    let is_let_go = !ui.input(|input| input.pointer.any_down());
    match faults.draft.take_if(|_| is_let_go) {
        Some(conditions) => Some(Box::new(move |mission, _| mission.conditions = conditions)),
        None => with_robot(robot?).ok(),
    }
}

fn row(ui: &mut Ui, fault: Fault, conditions: &mut Conditions) {
    let (clean, mut value) = (fault.facts().clean, conditions.get(fault));
    let mut is_on = value != clean;
    let ink = if is_on { theme::GOLD } else { theme::MUTED };
    let name = RichText::new(fault.describe()).size(14.0).color(ink);
    let (when_on, range) = match fault {
        Fault::Coasting => (Some(1.0), None),
        Fault::JamLeftAt | Fault::JamRightAt => {
            (Some(FIRST_JAM_SECONDS), is_on.then_some(JAM_SECONDS))
        }
        _ => (None, Some(range_of(fault))),
    };
    let label = match when_on {
        Some(_) => ui.checkbox(&mut is_on, name),
        None => ui.label(name),
    };
    if let Some(when_on) = when_on.filter(|_| label.changed()) {
        conditions.set(fault, if is_on { when_on } else { clean });
    }
    label.on_hover_text(format!("--fault {}=…", fault.name()));
    if let Some(range) = range {
        let decimals = if *range.end() > 5.0 { 1 } else { 2 };
        let slider = Slider::new(&mut value, range)
            .clamping(SliderClamping::Edits)
            .trailing_fill(is_on);
        if ui.add(slider.fixed_decimals(decimals)).changed() {
            conditions.set(fault, value);
        }
    }
    ui.end_row();
}

fn range_of(fault: Fault) -> RangeInclusive<f64> {
    let facts = fault.facts();
    let [least, most] = facts
        .drawn
        .map(|drawn| facts.clean + REACH * (drawn - facts.clean));
    least.min(facts.clean).max(facts.allowed[0])..=most.min(facts.allowed[1])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slider_reaches_clean_and_every_bad_day_and_nothing_that_a_link_would_refuse() {
        let is_a_jam = |fault: &Fault| matches!(fault, Fault::JamLeftAt | Fault::JamRightAt);
        for fault in Fault::ALL.into_iter().filter(|fault| !is_a_jam(fault)) {
            let (range, facts) = (range_of(fault), fault.facts());
            for value in [facts.clean, facts.drawn[0], facts.drawn[1]] {
                assert!(range.contains(&value), "{fault:?} {value}");
            }
            for end in [range.start(), range.end()] {
                Fault::parse_setting(&format!("{}={end}", fault.name())).unwrap();
            }
        }
    }
}
