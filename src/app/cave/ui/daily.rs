//! The daily hunt's page, with its statistics and its result.

use bevy_egui::egui::{Align2, FontId, Rect, Sense, Stroke, StrokeKind, Ui, vec2};

use super::Desk;
use super::rows::row;
use crate::app::cave::Mode;
use crate::app::cave::intents::Intent;
use crate::app::kit::{theme, widgets};
use crate::app::shell::to_share;
use crate::cave::{Day, Game, Session};
use crate::host;
use crate::text::Invocation;

const DAYS_SHOWN: usize = 14;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let session = &desk.play.session;
    let today = session.today();
    let is_played = session.save().daily.0.contains_key(&today);
    let result = session
        .save()
        .daily_result
        .clone()
        .filter(|result| result.0 == today);
    widgets::bold(ui, "Daily hunt", 32.0, theme::GOLD);
    widgets::muted(
        ui,
        "One fair hunt a day, the same for everyone. It grows harder from Monday to the weekend. The first try counts, and the day turns at midnight UTC.",
    );
    statistics(ui, session);
    fortnight(ui, session, today);
    let unfinished = today.before().filter(|&day| session.save().is_begun(day));
    let title = if is_played {
        "Practise today's hunt"
    } else if session.save().is_begun(today) {
        "Carry on with today's hunt"
    } else {
        "Play today's hunt"
    };
    let grade = session.save().grade_of(today);
    desk.offer(
        ui,
        row(title).note(&format!("{today}, {}", grade.name())),
        Intent::Begin(Game::Daily(today)),
    );
    if let Some(day) = unfinished {
        let row = row("Finish yesterday's hunt").note("it still counts");
        desk.offer(ui, row, Intent::Begin(Game::Daily(day)));
    }
    if let Some((_, result)) = result {
        offer_result(ui, desk, &result);
    }
    if let Some(link) = link() {
        desk.offer_to_copy(
            ui,
            row("Copy a link to the daily hunt").code(&link),
            &link,
            "the link",
        );
    }
    desk.offer(
        ui,
        row("All the games").note(desk.menu_key()),
        Intent::Open(Mode::Title),
    );
}

/// To the hunt of whichever day it is opened on.
fn link() -> Option<String> {
    host::page().map(|_| to_share(&Invocation::of("cave").with("daily", Some(""))))
}

pub(super) fn offer_result(ui: &mut Ui, desk: &mut Desk, result: &str) {
    // The panels' fonts lack the coloured squares of its middle line.
    let words: Vec<&str> = result.lines().step_by(2).collect();
    desk.offer_to_copy(
        ui,
        row("Copy the result").about(&format!("{}\nIt gives away no room.", words.join("\n"))),
        &link().map_or_else(|| result.to_owned(), |link| format!("{result}\n{link}")),
        "the result",
    );
}

pub(super) fn statistics(ui: &mut Ui, session: &Session) {
    let figures = session.save().daily.statistics(session.today());
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 58.0), Sense::hover());
    for (column, (name, count)) in figures.into_iter().enumerate() {
        let middle = rect.min
            + vec2(
                rect.width() * (column as f32 + 0.5) / figures.len() as f32,
                20.0,
            );
        widgets::paint_bold(
            ui.painter(),
            (middle, Align2::CENTER_CENTER),
            &count.to_string(),
            30.0,
            theme::TEXT,
        );
        ui.painter().text(
            middle + vec2(0.0, 25.0),
            Align2::CENTER_CENTER,
            name,
            FontId::proportional(13.0),
            theme::MUTED,
        );
    }
}

/// A square for each day, with today's last.
fn fortnight(ui: &mut Ui, session: &Session, today: Day) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 44.0), Sense::hover());
    let pitch = rect.width() / DAYS_SHOWN as f32;
    for (ago, day) in std::iter::successors(Some(today), |day| day.before())
        .take(DAYS_SHOWN)
        .enumerate()
    {
        let square = Rect::from_center_size(
            rect.right_center() - vec2(pitch * (ago as f32 + 0.5), 3.0),
            vec2(pitch - 4.0, 30.0),
        );
        let (fill, ink) = match session.save().daily.0.get(&day).map(|score| score.stars) {
            None => (theme::RAISED, theme::MUTED),
            Some(0) => (theme::DANGER, theme::BACKDROP),
            Some(1 | 2) => (theme::GOOD, theme::BACKDROP),
            Some(_) => (theme::GOLD, theme::BACKDROP),
        };
        let edge = if ago == 0 {
            Stroke::new(2.0, theme::TEXT)
        } else {
            Stroke::NONE
        };
        ui.painter().rect(square, 5, fill, edge, StrokeKind::Inside);
        ui.painter().text(
            square.center(),
            Align2::CENTER_CENTER,
            &day.to_string()[8..],
            FontId::proportional(13.0),
            ink,
        );
    }
}
