//! The lists at the side: the robot's reasons, the alerts, and the text that it printed.

use bevy_egui::egui::{
    Color32, CursorIcon, Frame, Label, Margin, Response, RichText, ScrollArea, Sense, TextStyle, Ui,
};

use crate::app::arena::stage::{Page, Stage};
use crate::app::kit::widgets::muted;
use crate::app::kit::{theme, widgets};
use crate::task::Cause;
use crate::telemetry::{Event, Record};
use crate::text::printable;

/// Laying out more would cost frames; the timeline reaches the rest.
const ENTRIES_SHOWN: usize = 80;
/// Events this close together are read, and stepped over, as one.
pub(super) const ONE_THOUGHT_SECONDS: f64 = 0.1;

pub(super) struct Entry {
    t: f64,
    pub text: String,
    colour: Option<Color32>,
}

/// An event in words, unless it goes without saying.
pub(super) fn entry(record: &Record) -> Option<Entry> {
    let (text, colour) = match &record.event {
        Event::Reason(reason) => (printable(reason).into_owned(), None),
        Event::Alert(alert) => {
            let text = format!("{}: {}", alert.kind.name(), printable(&alert.message));
            (text, Some(theme::DANGER))
        }
        Event::Shot {
            from,
            direction,
            killed,
        } => {
            let result = match killed {
                Some(true) => ", and kills the wumpus",
                Some(false) => ", and misses",
                None => "",
            };
            (
                format!("The arrow flies {} from {from}{result}.", direction.name()),
                Some(theme::WUMPUS),
            )
        }
        Event::GoldTaken => ("The robot has the gold.".to_owned(), Some(theme::GOLD)),
        Event::Reboot => (
            "The robot starts afresh, and knows nothing.".to_owned(),
            Some(theme::BREEZE),
        ),
        Event::Ended { outcome, cause, .. } => (Cause::tell(*cause, *outcome), None),
        _ => return None,
    };
    Some(Entry {
        t: record.t,
        text,
        colour,
    })
}

/// The same, but an alert is only named: it has a page of its own.
fn brief_entry(record: &Record) -> Option<Entry> {
    let mut entry = entry(record)?;
    if let Event::Alert(alert) = &record.event {
        entry.text = format!("Alert: {}", alert.kind.name());
    }
    Some(entry)
}

/// Unless `every_page` is set, a page has a tab only once there is something on it.
pub(in crate::app::arena) fn show(ui: &mut Ui, stage: &mut Stage, every_page: bool) {
    let is_alert = |record: &&Record| matches!(record.event, Event::Alert(_));
    let alerts = stage.stream.events().iter().filter(is_alert).count();
    let tabs = [
        (Page::Reasons, "Reasons".to_owned(), true),
        (
            Page::Alerts,
            format!("Alerts ({alerts})"),
            every_page || alerts > 0,
        ),
        (
            Page::Console,
            "Console".to_owned(),
            every_page || !stage.stream.log.is_empty(),
        ),
    ];
    // A program that gives no reasons speaks through what it prints.
    let is_mute = !stage.stream.log.is_empty()
        && !stage
            .stream
            .events()
            .iter()
            .any(|record| matches!(record.event, Event::Reason(_)));
    if is_mute && !every_page && !std::mem::replace(&mut stage.look.has_turned_to_console, true) {
        stage.look.page = Page::Console;
    }
    if !tabs.iter().any(|tab| tab.0 == stage.look.page && tab.2) {
        stage.look.page = Page::Reasons;
    }
    ui.horizontal(|ui| {
        for (page, name, _) in tabs.into_iter().filter(|tab| tab.2) {
            if widgets::tab(ui, stage.look.page == page, &name).clicked() {
                stage.look.page = page;
            }
        }
    });

    let newest_first: Vec<Entry> = match stage.look.page {
        Page::Console => {
            return console(ui, stage, "Any line that holds no sample will appear here.");
        }
        Page::Reasons => {
            let past = stage.stream.events_until(stage.now()).iter().rev();
            past.filter_map(brief_entry).take(ENTRIES_SHOWN).collect()
        }
        Page::Alerts => {
            let alerts = stage.stream.events().iter().rev().filter(is_alert);
            alerts.filter_map(entry).take(ENTRIES_SHOWN).collect()
        }
    };
    if let Some(t) = list(ui, stage.look.page, &newest_first) {
        stage.playback.pause_at(t);
    }
}

/// The latest thought stays in one place, at the top and in large type. Returns the time of an entry that was clicked.
fn list(ui: &mut Ui, page: Page, newest_first: &[Entry]) -> Option<f64> {
    let mut clicked = None;
    ScrollArea::vertical()
        .id_salt(page)
        .auto_shrink(false)
        .show(ui, |ui| {
            if newest_first.is_empty() {
                muted(
                    ui,
                    if page == Page::Alerts {
                        "No alerts so far."
                    } else {
                        "What the robot can work out will appear here."
                    },
                );
            }
            for (index, together) in newest_first
                .chunk_by(|later, earlier| later.t - earlier.t < ONE_THOUGHT_SECONDS)
                .enumerate()
            {
                let latest = index == 0 && page == Page::Reasons;
                let response = thought(ui, together, latest).interact(Sense::click());
                if response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
                    clicked = Some(together[0].t);
                }
            }
        });
    clicked
}

/// Entries from one instant, which read in their own order.
fn thought(ui: &mut Ui, newest_first: &[Entry], latest: bool) -> Response {
    let frame = if latest {
        theme::card()
    } else {
        Frame::new().inner_margin(Margin::symmetric(10, 2))
    };
    let shown = frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = if latest { 6.0 } else { 2.0 };
        let time = RichText::new(format!("{:.1} s", newest_first[0].t))
            .monospace()
            .size(12.0);
        ui.label(time.color(if latest {
            theme::ACCENT
        } else {
            theme::MUTED.gamma_multiply(0.7)
        }));
        for entry in newest_first.iter().rev() {
            if latest {
                widgets::bold(ui, &entry.text, 18.0, entry.colour.unwrap_or(theme::TEXT));
            } else {
                ui.label(
                    RichText::new(&entry.text)
                        .size(15.0)
                        .color(entry.colour.unwrap_or(theme::MUTED)),
                );
            }
        }
    });
    shown.response
}

pub(in crate::app::arena) fn console(ui: &mut Ui, stage: &Stage, if_empty: &str) {
    let log = &stage.stream.log;
    let printed = log.partition_point(|line| line.t <= stage.now());
    if printed == 0 {
        muted(ui, if_empty);
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    let height = ui.text_style_height(&TextStyle::Monospace);
    let area = ScrollArea::both()
        .id_salt(Page::Console)
        .min_scrolled_height(2.5 * height)
        .auto_shrink(false)
        .stick_to_bottom(true);
    area.show_rows(ui, height, printed, |ui, rows| {
        for line in log.range(rows) {
            let (t, text) = (line.t, &line.text);
            let times = if line.times > 1 {
                format!("  ×{}", line.times)
            } else {
                String::new()
            };
            ui.add(
                Label::new(RichText::new(format!("{t:6.1}  {text}{times}")).monospace()).extend(),
            );
        }
    });
}
