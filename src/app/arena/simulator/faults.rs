//! The panel that chooses the robot, and sets each fault by hand.

use std::ops::RangeInclusive;

use bevy_egui::egui::{Grid, RichText, Slider, SliderClamping, Ui};

use crate::app::arena::panels;
use crate::app::kit::{theme, widgets};
use crate::host::{Control, Controls};
use crate::robot::RobotSpec;
use crate::sim::Fault;

/// A slider reaches this many times as far from clean as a bad day does.
const REACH: f64 = 3.0;
const JAM_SECONDS: RangeInclusive<f64> = 0.0..=60.0;
const FIRST_JAM_SECONDS: f64 = 5.0;

#[derive(Default)]
pub(super) struct Faults {
    /// While a slider is held. The run starts again when it is let go.
    held: Option<(Fault, f64)>,
}

impl Faults {
    pub fn show(&mut self, ui: &mut Ui, controls: &Controls) -> Option<Control> {
        let (mission, mut robot) = (controls.mission(), None);
        ui.horizontal(|ui| {
            widgets::bold(ui, "Faults", 24.0, theme::TEXT);
            ui.add_space(12.0);
            if !controls.pilot().drives_motors() {
                let current = mission.robot_name().unwrap_or("your own");
                let robots = RobotSpec::built_in_names().map(|name| (name, name, ""));
                robot = panels::choice(ui, ["Robot", current], robots);
            }
        });
        ui.spacing_mut().interact_size.y = 20.0;
        ui.spacing_mut().button_padding.y = 1.0;
        ui.spacing_mut().slider_width = (ui.available_width() - 232.0).max(40.0);
        panels::scrolling(ui, |ui| {
            Grid::new("faults").spacing([8.0, 5.0]).show(ui, |ui| {
                for fault in Fault::ALL {
                    let held = self.held.filter(|held| held.0 == fault);
                    let value = held.map_or(mission.conditions.get(fault), |held| held.1);
                    self.held = row(ui, fault, value).map(|new| (fault, new)).or(self.held);
                }
            });
        });

        let is_let_go = !ui.input(|input| input.pointer.any_down());
        match self.held.take_if(|_| is_let_go) {
            Some((fault, value)) if value != mission.conditions.get(fault) => {
                Some(Control::Fault(fault, value))
            }
            _ => robot.map(|name| Control::Robot(name.to_owned())),
        }
    }
}

/// Returns the new value, if it was changed.
fn row(ui: &mut Ui, fault: Fault, mut value: f64) -> Option<f64> {
    let clean = fault.facts().clean;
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
    let ticked = when_on.filter(|_| label.changed());
    let mut changed = ticked.map(|when_on| if is_on { when_on } else { clean });
    label.on_hover_text(format!("--fault {}=…", fault.name()));
    if let Some(range) = range {
        let decimals = if *range.end() > 5.0 { 1 } else { 2 };
        // What is typed may lie past the slider's ends.
        let slider = Slider::new(&mut value, range)
            .clamping(SliderClamping::Never)
            .update_while_editing(false)
            .custom_parser(panels::typed_number)
            .trailing_fill(is_on);
        if ui.add(slider.fixed_decimals(decimals)).changed() {
            let [least, most] = fault.facts().allowed;
            changed = Some(value.clamp(least, most));
        }
    }
    ui.end_row();
    changed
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
