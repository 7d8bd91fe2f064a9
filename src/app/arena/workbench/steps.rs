//! The five steps along the top, each with how it stands.

use bevy_egui::egui::{
    Align2, Color32, CursorIcon, Margin, Panel, Rect, Response, Sense, StrokeKind, Ui, vec2,
};

use super::project::Standing;
use super::{Tab, Workbench, parts};
use crate::app::kit::{theme, widgets};
use crate::text::printable;

const NAMES: [&str; 5] = ["Program", "Robot", "Floor", "Watch", "Odds"];
const HEIGHT: f32 = 46.0;
const GAP: f32 = 8.0;

impl Workbench {
    pub(super) fn show_steps(&mut self, ui: &mut Ui) {
        let margin = Margin {
            top: 6,
            ..Margin::symmetric(14, 8)
        };
        let panel = Panel::top("steps").frame(theme::panel().inner_margin(margin));
        panel.resizable(false).show(ui, |ui| {
            let (row, _) =
                ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
            let pitch = (row.width() + GAP) / NAMES.len() as f32;
            for tab in Tab::ALL {
                let corner = row.min + vec2(pitch * tab as usize as f32, 0.0);
                let rect = Rect::from_min_size(corner, vec2(pitch - GAP, HEIGHT));
                let response = ui.interact(rect, ui.id().with(tab), Sense::click());
                paint_step(ui, &response, tab, tab == self.tab, self.standing_of(tab));
                if response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
                    self.tab = tab;
                }
            }
        });
    }

    fn standing_of(&self, tab: Tab) -> (String, Color32) {
        let named = |title: &str, is_unsaved| match is_unsaved {
            true => (format!("{title}, not saved"), theme::GOLD),
            false => (title.to_owned(), theme::MUTED),
        };
        let of = |standing: &Standing| match self.drafting.is_some() && !standing.is_chosen {
            true => named("Working it out…", false),
            false => named(&standing.title, standing.is_unsaved),
        };
        let is_edited = self.project.edits.all().next().is_some();
        match (tab, &self.source) {
            (Tab::Program, None) => named("Open yours", false),
            (Tab::Program, Some(source)) => named(source.name(), is_edited),
            (Tab::Robot, _) => of(&self.project.robot),
            (Tab::Floor, _) => of(&self.project.floor),
            (Tab::Watch, _) => self.status(),
            (Tab::Odds, _) => self.odds_in_brief(),
        }
    }
}

fn paint_step(
    ui: &Ui,
    place: &Response,
    tab: Tab,
    is_chosen: bool,
    (words, ink): (String, Color32),
) {
    let (rect, painter, name) = (place.rect, ui.painter(), NAMES[tab as usize]);
    let is_lit = is_chosen || place.hovered() || place.has_focus();
    let fill = if is_lit { theme::RAISED } else { theme::PANEL };
    let (edge, disc, figure) = match is_chosen {
        true => ((1.5, theme::ACCENT), theme::ACCENT, theme::BACKDROP),
        false => ((1.0, theme::OUTLINE), theme::OUTLINE, theme::TEXT),
    };
    painter.rect(rect, 9, fill, edge, StrokeKind::Inside);
    if rect.width() < 130.0 {
        let ink = if ink == theme::MUTED {
            theme::TEXT
        } else {
            ink
        };
        return widgets::paint_bold(
            painter,
            (rect.center(), Align2::CENTER_CENTER),
            name,
            14.0,
            ink,
        );
    }
    let (centre, number) = (rect.left_center() + vec2(24.0, 0.0), tab as usize + 1);
    painter.circle_filled(centre, 13.0, disc);
    let middle = (centre, Align2::CENTER_CENTER);
    widgets::paint_bold(painter, middle, &number.to_string(), 15.0, figure);
    let corner = rect.min + vec2(46.0, 5.0);
    widgets::paint_bold(painter, (corner, Align2::LEFT_TOP), name, 16.0, theme::TEXT);
    let line = (&*printable(&words), 13.5, ink);
    parts::paint_line(painter, corner + vec2(0.0, 20.0), rect.width() - 52.0, line);
}
