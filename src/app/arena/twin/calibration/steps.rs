//! The steps of a calibration, beside the robot or its results, and their keys.

use bevy_egui::egui::{Align, Key, Label, Layout, Panel, RichText, Sense, Ui, vec2};

use super::{Calibrator, Survey, results};
use crate::app::arena::panels::{self, Desk, keys, viewport};
use crate::app::arena::twin::link::{advice, link_controls};
use crate::app::arena::twin::picker::heading;
use crate::app::arena::twin::{Connection, Twin, on_screen};
use crate::app::kit::icons::Icon;
use crate::app::kit::{theme, widgets};
use crate::robot::RobotSpec;
use crate::text::{printable, thousands};
use crate::twin::Overrides;

const WORKBENCHS: &str = "the workbench's";

/// Acts on its own keys, and leaves in `keys` those for the link and the workbench.
pub(in crate::app::arena::twin) fn show(
    ui: &mut Ui,
    keys: &mut Vec<Key>,
    desk: &mut Desk,
    twin: &mut Twin,
    workbenchs_robot: Option<String>,
) {
    desk.top_bar(ui, |ui| {
        keys::button(ui, keys, Key::Escape, "Back to the twin", false);
        if let Some(link) = twin.link.as_ref().filter(|link| link.is_live()) {
            link_controls(ui, keys, link);
        }
    });
    if widgets::is_upright(ui.ctx()) {
        panels::bottom_bar(ui, |ui| actions(ui, keys, &twin.calibrator));
    }
    panels::side_panel(ui, |ui| {
        if !widgets::is_upright(ui.ctx()) {
            let panel = Panel::bottom("fit").frame(theme::panel().inner_margin(vec2(0.0, 6.0)));
            (panel.resizable(false)).show(ui, |ui| actions(ui, keys, &twin.calibrator));
        }
        panels::scrolling(ui, |ui| {
            widgets::bold(ui, "Calibrate", 24.0, theme::TEXT);
            robot(ui, keys, desk, twin, workbenchs_robot);
            logs(ui, keys, twin);
            checklist(ui, &mut twin.calibrator);
        });
    });
    if let Some(report) = &twin.calibrator.report {
        if let Some(notice) = &desk.stage.notice {
            viewport::banner(ui, |ui| drop(ui.label(&notice.words)));
        }
        results::show(ui, report);
    } else {
        viewport::show(ui, desk);
        (twin.link.iter()).for_each(|link| advice(ui, &link.status, &link.summary));
    }
    keys.retain(|&key| !obey(key, twin));
}

/// Returns whether the key has been dealt with.
fn obey(key: Key, twin: &mut Twin) -> bool {
    let is_live = twin.link.as_ref().is_some_and(Connection::is_live);
    let calibrator = &mut twin.calibrator;
    match key {
        Key::Escape | Key::M => calibrator.is_open = false,
        Key::F => calibrator.fit(),
        Key::S => calibrator.save_robot(),
        Key::W => calibrator.save_program(),
        Key::X | Key::U | Key::D if is_live => return false,
        Key::T => return false,
        _ if !is_live => _ = twin.choose_source(key),
        _ => {}
    }
    true
}

fn actions(ui: &mut Ui, keys: &mut Vec<Key>, calibrator: &Calibrator) {
    let (samples, is_fitted) = (calibrator.samples(), calibrator.fitted_file().is_some());
    let is_due = calibrator.report.is_none() || calibrator.fitted_samples != samples;
    match &calibrator.message {
        Some(Ok(words)) => drop(
            ui.label(
                RichText::new(printable(words))
                    .size(14.0)
                    .color(theme::GOOD),
            ),
        ),
        Some(Err(error)) => drop(ui.colored_label(theme::GOLD, error.to_string())),
        None => {}
    }
    panels::button_row(ui, |ui| {
        let fit = match calibrator.report {
            _ if calibrator.is_fitting() => "Fitting…",
            Some(_) if is_due => "Fit again",
            _ => "Fit",
        };
        ui.add_enabled_ui(samples > 0, |ui| {
            keys::button(ui, keys, Key::F, fit, is_due)
        });
        if is_fitted {
            keys::button(ui, keys, Key::S, "Save", false);
            keys::button(ui, keys, Key::T, "Test with this robot", !is_due);
        }
    });
}

fn robot(
    ui: &mut Ui,
    keys: &mut Vec<Key>,
    desk: &mut Desk,
    twin: &mut Twin,
    workbenchs: Option<String>,
) {
    heading(ui, "1. Your robot");
    let calibrator = &twin.calibrator;
    let has_its_own =
        (calibrator.runs.first()).is_some_and(|run| run.preamble.robot_file.is_some());
    let name = match &calibrator.robot {
        Some((name, _)) => printable(name).into_owned(),
        None if has_its_own => "the log's own".to_owned(),
        None => "none yet".to_owned(),
    };
    let names = (workbenchs.iter().map(|_| WORKBENCHS)).chain(RobotSpec::built_in_names());
    let chosen = panels::choice(ui, ["Robot", &name], names.map(|name| (name, name, "")));
    let mut drives = calibrator.survey.iter().flat_map(|survey| &survey.drives);
    let needs_drives = drives.any(|(_, is_done)| !is_done);
    match calibrator.survey.as_ref().map(|survey| &survey.program) {
        _ if calibrator.robot.is_none() && !has_its_own => {
            widgets::muted(ui, "Choose your kit, or drop your robot file here.");
        }
        Some(Ok(program)) => {
            keys::button(ui, keys, Key::W, "Save its calibration program", false);
            if needs_drives {
                widgets::muted(ui, format!("Upload that. {}", program.instructions));
            }
        }
        Some(Err(why)) if needs_drives => {
            widgets::muted(
                ui,
                format!(
                    "No program can be written for it: {}.",
                    on_screen(&why.message)
                ),
            );
        }
        _ => {}
    }
    let outcome = chosen.map(|name| match workbenchs.filter(|_| name == WORKBENCHS) {
        Some(text) => {
            let robot = Overrides::default().with_robot_text(text);
            twin.picker.robot.is_new = false;
            robot.map(|robot| twin.calibrator.choose_robot(name, robot))
        }
        None => twin.choose_robot(name).map(drop),
    });
    if let Some(Err(why)) = outcome {
        desk.stage.announce(why);
    }
}

fn logs(ui: &mut Ui, keys: &mut Vec<Key>, twin: &mut Twin) {
    heading(ui, "2. Its logs");
    let mut removed = None;
    for (index, run) in twin.calibrator.runs.iter().enumerate() {
        let row = vec2(ui.available_width(), 24.0);
        ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
            if ui.small_button("×").on_hover_text("Leave it out").clicked() {
                removed = Some(index);
            }
            widgets::muted(ui, thousands(run.records.len() as u64)).on_hover_text("Samples");
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(&run.name).size(15.0)).truncate());
            });
        });
    }
    if let Some(index) = removed {
        twin.calibrator.remove_run(index);
    }
    if !twin.link.as_ref().is_some_and(Connection::is_live)
        && let Some(source) = twin.picker.sources_in_brief(ui, keys)
    {
        twin.open(&source);
    }
}

fn checklist(ui: &mut Ui, calibrator: &mut Calibrator) {
    let Some(Survey {
        drives, has_poses, ..
    }) = &calibrator.survey
    else {
        return;
    };
    let missing = drives.iter().filter(|(_, is_done)| !is_done).count();
    match missing {
        0 => heading(ui, "3. Every drive is there"),
        _ => heading(ui, &format!("3. Drives still needed: {missing}")),
    }
    for &(drive, is_done) in drives {
        ui.horizontal_top(|ui| {
            let centre = ui
                .allocate_exact_size(vec2(16.0, 17.0), Sense::hover())
                .0
                .center();
            match is_done {
                true => ui
                    .painter()
                    .extend(Icon::Tick.shapes(centre, 7.0, theme::GOOD)),
                false => _ = ui.painter().circle_stroke(centre, 5.5, (1.5, theme::GOLD)),
            }
            let ink = if is_done { theme::MUTED } else { theme::TEXT };
            ui.add(Label::new(RichText::new(drive.describe()).size(14.0).color(ink)).wrap());
        });
    }
    if *has_poses {
        let words = RichText::new("A camera measured x, y and h").size(14.0);
        if ui
            .checkbox(&mut calibrator.has_measured_poses, words)
            .changed()
        {
            calibrator.start_over();
        }
    }
}
