//! The signs beside rooms: warnings, marks and odds.

use std::f32::consts::TAU;

use bevy_egui::egui::{Color32, FontId, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use super::{Place, Sheet};
use crate::app::cave::ui::pencils;
use crate::app::kit::icons::Icon;
use crate::app::kit::theme;
use crate::cave::{Hazard, Known, Room};
use crate::text::percent;

impl Sheet<'_> {
    /// What was sensed in a room.
    pub(super) fn warnings(&self, room: Room, place: Place, scale: f32) {
        let Some(Known::Visited {
            warnings,
            glitter,
            stale,
        }) = self.book.rooms.get(&room)
        else {
            return;
        };
        let signs: Vec<Icon> = warnings
            .iter()
            .map(|&hazard| Icon::from(hazard))
            .chain(glitter.then_some(Icon::Glitter))
            .collect();
        let unit = self.unit * scale;
        let under = place.0 + vec2(0.0, self.radius_at(place) * scale + 0.5 * unit);
        for (index, &icon) in signs.iter().enumerate() {
            let place = under
                + vec2(
                    (index as f32 - (signs.len() - 1) as f32 / 2.0) * 1.15 * unit,
                    0.0,
                );
            (self.spots).take(Rect::from_center_size(place, Vec2::splat(1.1 * unit)));
            let is_old_news =
                *stale && icon == Icon::Wumpus && self.play.hunt().outcome().is_none();
            self.token(
                icon,
                place,
                0.55 * scale,
                if is_old_news {
                    Color32::from_gray(125)
                } else {
                    icon.colour()
                },
            );
            if is_old_news {
                let slash = vec2(0.4, -0.4) * self.unit;
                self.painter.line_segment(
                    [place - slash, place + slash],
                    Stroke::new(1.5, theme::TEXT),
                );
            }
        }
    }

    /// What a room is known to hold, or else the player's guess.
    pub(super) fn notes(&self, room: Room) {
        if matches!(self.book.rooms.get(&room), Some(Known::Holds(_))) {
            self.held(room);
        } else if self.play.is_ticked(room) && !self.book.has_visited(room) {
            self.token(Icon::Tick, self.beside(room, 0.55), 0.55, theme::GOOD);
        } else {
            self.guess(room);
        }
    }

    pub(super) fn held(&self, room: Room) {
        if let Some(&Known::Holds(hazard)) = self.book.rooms.get(&room) {
            let icon = Icon::from(hazard);
            self.token(icon, self.beside(room, 0.8), 0.8, icon.colour());
        }
    }

    /// If they were asked for: every danger of a room that has been seen, and of the others, only what stands out.
    pub(super) fn odds(&self, room: Room) {
        let lore = &self.play.lore;
        let least = if lore.book.rooms.contains_key(&room) {
            0.0
        } else {
            0.3
        };
        let line = |hazard: Hazard| {
            let (odds, icon) = (lore.hints.odds(room, hazard), Icon::from(hazard));
            let font = FontId::proportional(13.0);
            (odds > least).then(|| {
                (
                    icon,
                    self.painter
                        .layout_no_wrap(percent(odds), font, icon.colour()),
                )
            })
        };
        let asked = Hazard::ALL.into_iter().filter(|_| self.play.asks);
        let lines: Vec<_> = asked.filter_map(line).collect();
        let Some(width) = lines.iter().map(|line| line.1.size().x).reduce(f32::max) else {
            return;
        };
        let size = vec2(width + 20.0, 15.0 * lines.len() as f32);
        let rect = Rect::from_center_size(self.spot_by(room, size + vec2(4.0, 6.0)), size);
        self.painter.rect_filled(rect, 5, theme::BACKDROP);
        for (index, (icon, galley)) in lines.into_iter().enumerate() {
            let corner = rect.min + vec2(0.0, 15.0 * index as f32);
            icon.paint(self.painter, corner + vec2(8.0, 7.5), 6.0);
            self.painter
                .galley(corner + vec2(17.0, 0.0), galley, icon.colour());
        }
    }

    pub(super) fn token(&self, icon: Icon, centre: Pos2, size: f32, colour: Color32) {
        self.painter.circle(
            centre,
            size * self.unit,
            theme::BACKDROP,
            Stroke::new(size * 2.0, colour),
        );
        self.painter
            .extend(icon.shapes(centre, 0.68 * size * self.unit, colour));
    }

    pub(super) fn faint_token(&self, icon: Icon, centre: Pos2) {
        let (radius, ink) = (
            0.7 * self.unit,
            theme::BACKDROP.lerp_to_gamma(icon.colour(), 0.9),
        );
        self.painter.circle_filled(centre, radius, theme::BACKDROP);
        let rim: Vec<Pos2> = (0..=24)
            .map(|step| centre + Vec2::angled(TAU * step as f32 / 24.0) * radius)
            .collect();
        self.painter.extend(Shape::dashed_line(
            &rim,
            Stroke::new(1.2, theme::MUTED),
            3.0,
            3.0,
        ));
        self.painter.extend(icon.shapes(centre, 0.6 * radius, ink));
    }

    /// The player's mark, if there is one, and where it is drawn.
    pub(super) fn guess(&self, room: Room) -> Option<Pos2> {
        let (mark, centre) = (self.play.mark_on(room)?, self.beside(room, 0.7));
        self.faint_token(pencils::icon(mark), centre);
        Some(centre)
    }
}
