//! The state of the link on screen: its controls, and advice when it gives no picture.

use bevy_egui::egui::{Key, Label, RichText, TextWrapMode, Ui};

use super::{Connection, on_screen};
use crate::app::arena::panels::{keys, viewport};
use crate::app::kit::{theme, widgets};
use crate::host;
use crate::host::twin::Status;
use crate::text::printable;
use crate::twin::{LinkState, Summary};

/// Laid out from the right.
pub(super) fn link_controls(ui: &mut Ui, keys: &mut Vec<Key>, link: &Connection) {
    let status = &link.status;
    keys::button(ui, keys, Key::X, "Close", false);
    if status.state == LinkState::Released {
        keys::button(ui, keys, Key::U, "Take the port back", true);
    } else if status.two_way && link.is_live() {
        keys::button(ui, keys, Key::U, "Release the port", false);
    }
    if host::page().is_some() && status.recording.is_some() {
        let text = if link.is_live() {
            "Stop and download"
        } else {
            "Download"
        };
        keys::button(ui, keys, Key::D, text, false);
    }
    if let Some(path) = status
        .recording
        .as_ref()
        .filter(|_| status.recording_error.is_none() && !status.ended)
    {
        let label = ui.label(RichText::new("● REC").monospace().color(theme::DANGER));
        label.on_hover_text(format!("Recording to {}", path));
    }
    let colour = match status.state {
        LinkState::Connected => theme::GOOD,
        LinkState::Reading | LinkState::Ended => theme::MUTED,
        _ => theme::GOLD,
    };
    let state = match status.state {
        LinkState::Ended if !status.live => "replay".to_owned(),
        state => state.describe().to_owned(),
    };
    // An upright bar slides, so it has room for anything.
    let fit = match widgets::is_upright(ui.ctx()) {
        true => TextWrapMode::Extend,
        false => TextWrapMode::Truncate,
    };
    ui.add(Label::new(RichText::new(state).color(colour)).wrap_mode(fit));
    let baud = status
        .baud
        .map_or(String::new(), |baud| format!(" at {baud}"));
    ui.add(Label::new(format!("{}{baud}", link.name)).wrap_mode(fit));
}

/// What to do about a link that is not giving a picture.
pub(super) fn advice(ui: &Ui, status: &Status, summary: &Summary) {
    let silence = status.data_age.unwrap_or_default().as_secs();
    let message = match status.state {
        LinkState::Released => "The port is free for an upload. Press U to take it back.".to_owned(),
        LinkState::Reconnecting => "The link has gone. The twin will carry on when it returns.".to_owned(),
        LinkState::Silent => format!("Nothing has come from the robot for {silence} s."),
        LinkState::Waiting => "Waiting for the robot to print a line such as  t:1200 x:10 y:25 h:90".to_owned(),
        LinkState::FindingBaud => "Finding the baud rate…".to_owned(),
        _ if summary.was_cut && summary.pose.is_none() => summary.cut_in_words(),
        _ if status.samples == 0 && (status.ended || status.lines > 20) => {
            "No line has held a sample. Print lines such as  t:1200 x:10 y:25 h:90, or give a profile for the robot's own prints.".to_owned()
        }
        _ => match &status.recording_error {
            Some(error) => format!("Not recording: {}", on_screen(&printable(error))),
            None => return,
        },
    };
    viewport::banner(ui, |ui| drop(ui.colored_label(theme::GOLD, message)));
}
