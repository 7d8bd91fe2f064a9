//! Painting the map, from back to front.

use bevy_egui::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use crate::app::cave::chart::{Chart, Known};
use crate::app::cave::play::Mark;
use crate::app::cave::themes::Theme;
use crate::app::cave::{Play, layout};
use crate::app::kit::icons::{self, Icon};
use crate::app::kit::{theme, widgets};
use crate::cave::{Happening, Hazard, LONGEST_SHOT, Room, solid};
use crate::text::percent;

struct Sheet<'a> {
    painter: &'a Painter,
    rect: Rect,
    chart: &'a Chart,
    play: &'a Play,
    /// The radius of a near room, by which everything is measured.
    unit: f32,
}

pub(super) fn draw(painter: &Painter, rect: Rect, chart: &Chart, play: &Play) {
    let unit = rect.size().min_elem() * 0.034;
    let sheet = Sheet {
        painter,
        rect,
        chart,
        play,
        unit,
    };
    sheet.faces();
    sheet.tunnels();
    let over = play.hunt().outcome().is_some();
    if over {
        sheet.route();
    } else {
        sheet.flight(play.room, play.aim.iter().copied());
    }
    let mut rooms: Vec<Room> = play.hunt().map().rooms().collect();
    rooms.sort_by(|&a, &b| sheet.place(a).1.total_cmp(&sheet.place(b).1));
    for room in rooms {
        sheet.room(room, over);
    }
    if !over && play.aim.len() < LONGEST_SHOT {
        for (key, room) in (1..).zip(play.next_hops()) {
            let corner = vec2(-0.85, -0.7) * (sheet.radius(room) + 9.0);
            key_badge(painter, sheet.place(room).0 + corner, key);
        }
    }
}

/// The key that picks something.
pub(in crate::app::cave::ui) fn key_badge(painter: &Painter, centre: Pos2, key: u8) {
    painter.rect_filled(
        Rect::from_center_size(centre, Vec2::splat(18.0)),
        4,
        theme::GOLD,
    );
    widgets::paint_bold(
        painter,
        (centre, Align2::CENTER_CENTER),
        &key.to_string(),
        14.0,
        theme::BACKDROP,
    );
}

/// Dimmer towards the back of the solid.
fn faded(colour: Color32, nearness: f32) -> Color32 {
    theme::BACKDROP.lerp_to_gamma(colour, (0.45 + 0.8 * nearness).min(1.0))
}

impl Sheet<'_> {
    fn place(&self, room: Room) -> (Pos2, f32) {
        self.chart.project(self.play.vertex_of(room), self.rect)
    }

    fn radius(&self, room: Room) -> f32 {
        let is_known = self.chart.known.contains_key(&room);
        self.unit * (0.6 + 0.45 * self.place(room).1) * if is_known { 1.0 } else { 0.6 }
    }

    fn is_visited(&self, room: Room) -> bool {
        matches!(self.chart.known.get(&room), Some(Known::Visited(_)))
    }

    fn faces(&self) {
        for face in solid::faces() {
            let corners = face.map(|vertex| self.chart.project(vertex, self.rect));
            let nearness = corners.iter().map(|corner| corner.1).sum::<f32>() / 5.0;
            let middle = corners.iter().fold(Vec2::ZERO, |sum, corner| {
                sum + (corner.0 - self.rect.center()) / 5.0
            });
            let light = 0.5 - (middle.x + middle.y) / self.rect.height();
            let opacity = (0.04 + 1.1 * (nearness - 0.5).max(0.0) * light)
                * (1.0 - 0.6 * self.chart.flatness);
            let fill = Color32::from_rgb(110, 110, 235).gamma_multiply(opacity.clamp(0.0, 1.0));
            self.painter.add(Shape::convex_polygon(
                corners.map(|corner| corner.0).to_vec(),
                fill,
                Stroke::NONE,
            ));
        }
    }

    fn tunnels(&self) {
        for edge in solid::edges() {
            let rooms = edge.map(|vertex| layout::room_at(self.play.hunt().map(), vertex));
            let [(from, near), (to, far)] = rooms.map(|room| self.place(room));
            let (width, colour) = match rooms.map(|room| self.is_visited(room)) {
                [true, true] => (0.26, theme::TEXT),
                [false, false] => (0.13, Color32::from_rgb(112, 124, 176)),
                _ => (0.16, theme::MUTED),
            };
            let nearness = (near + far) / 2.0;
            let stroke = Stroke::new(
                width * self.unit * (0.5 + 0.6 * nearness),
                faded(colour, nearness),
            );
            self.painter.line_segment([from, to], stroke);
        }
    }

    /// From room to room, with an arrowhead on the way.
    fn leg(&self, [from, to]: [Room; 2], colour: Color32, dashed: bool) {
        let (from, to) = (self.place(from).0, self.place(to).0);
        let stroke = Stroke::new(0.24 * self.unit, colour);
        if dashed {
            self.painter.extend(Shape::dashed_line(
                &[from, to],
                stroke,
                self.unit * 0.5,
                self.unit * 0.4,
            ));
        } else {
            self.painter.line_segment([from, to], stroke);
        }
        icons::pointer(
            self.painter,
            from.lerp(to, 0.58),
            (to - from).normalized() * 0.6 * self.unit,
            colour,
        );
    }

    fn flight(&self, mut from: Room, rooms: impl Iterator<Item = Room>) {
        for to in rooms {
            let astray = !self.play.hunt().map().joins(from, to);
            self.leg(
                [from, to],
                if astray { theme::DANGER } else { theme::GOLD },
                astray,
            );
            from = to;
        }
    }

    /// Where the player went, and the arrow that ended the hunt, if one did.
    fn route(&self) {
        for pair in self.play.hunt().route().windows(2) {
            self.leg([pair[0].0, pair[1].0], theme::ACCENT, pair[1].1);
        }
        if let [.., Happening::Shot(hops), _] = self.play.hunt().journal() {
            self.flight(self.play.room, hops.iter().map(|hop| hop.room));
        }
    }

    fn room(&self, room: Room, revealed: bool) {
        let (painter, (centre, nearness)) = (self.painter, self.place(room));
        let known = self.chart.known.get(&room);
        let radius = self.radius(room);
        let [_, red, green, blue] = Theme::of(self.play.vertex_of(room)).glow.to_be_bytes();
        let (fill, ink) = match known {
            Some(Known::Visited(_)) => (
                Color32::from_rgb(red, green, blue).lerp_to_gamma(Color32::WHITE, 0.35),
                theme::BACKDROP,
            ),
            _ => (theme::RAISED, theme::TEXT),
        };
        let truth = self.play.hunt().truth().hazards();
        let lurking: Vec<Hazard> = truth
            .iter()
            .filter(|&&(_, lair)| revealed && lair == room)
            .map(|&(hazard, _)| hazard)
            .collect();
        let rim = if let Some(&hazard) = lurking.first() {
            Stroke::new(3.0, Icon::from(hazard).colour())
        } else if self.chart.pointed_at == Some(room) || self.play.aim.contains(&room) {
            Stroke::new(2.5, theme::GOLD)
        } else {
            Stroke::new(1.2, faded(theme::MUTED, nearness))
        };
        painter.circle(centre, radius, faded(fill, nearness + 0.2), rim);
        if known.is_some() {
            let name = room.to_string();
            // In steps, since each new size draws the glyphs afresh.
            let size = (radius * (2.5 / name.len() as f32).min(1.15)).round();
            widgets::paint_bold(
                painter,
                (centre, Align2::CENTER_CENTER),
                &name,
                size,
                faded(ink, nearness + 0.3),
            );
        }
        if room == self.play.room {
            painter.circle_stroke(centre, radius + 4.0, Stroke::new(3.0, theme::ACCENT));
            self.tag(centre - vec2(0.0, radius + 16.0), "YOU", theme::ACCENT);
        }

        let beside = centre + vec2(0.85, -0.53) * (radius + 0.7 * self.unit);
        for (index, &hazard) in lurking.iter().enumerate() {
            self.token(
                hazard,
                beside + vec2(index as f32 * 1.9 * self.unit, 0.0),
                0.9,
            );
        }
        if !revealed {
            self.notes(room, centre + vec2(0.0, radius + 0.55 * self.unit), beside);
        }
    }

    /// The warnings had in a room or its odds, and the player's mark.
    fn notes(&self, room: Room, under: Pos2, beside: Pos2) {
        let known = self.chart.known.get(&room);
        if let Some(Known::Visited(warnings)) = known {
            for (index, &hazard) in warnings.iter().enumerate() {
                let across = index as f32 - (warnings.len() - 1) as f32 / 2.0;
                self.token(hazard, under + vec2(across * 1.1 * self.unit, 0.0), 0.55);
            }
        }
        match (known, self.play.marks.get(&room)) {
            (Some(Known::Roost), _) => self.token(Hazard::Bats, beside, 0.85),
            (_, Some(&Mark::Suspect(hazard))) => self.token(hazard, beside, 0.85),
            (_, Some(Mark::Safe)) => {
                let tick = [(-0.4, 0.0), (-0.1, 0.35), (0.5, -0.45)]
                    .map(|(x, y)| beside + vec2(x, y) * self.unit);
                self.painter
                    .line(tick.to_vec(), Stroke::new(0.2 * self.unit, theme::GOOD));
            }
            _ => {}
        }
        if self.chart.hints && !self.is_visited(room) {
            self.odds(room, under, known.is_some());
        }
    }

    /// Every danger of a known room; of the others, only what stands out.
    fn odds(&self, room: Room, mut place: Pos2, is_known: bool) {
        let odds = Hazard::ALL.map(|hazard| self.play.hints.odds(room, hazard));
        if odds == [0.0; 3] {
            self.tag(place, "safe", theme::GOOD);
        }
        for (hazard, odds) in Hazard::ALL.into_iter().zip(odds) {
            if odds > if is_known { 0.0 } else { 0.3 } {
                self.tag(
                    place,
                    &format!("{} {}", percent(odds), hazard.name()),
                    Icon::from(hazard).colour(),
                );
                place.y += 17.0;
            }
        }
    }

    fn token(&self, hazard: Hazard, centre: Pos2, size: f32) {
        let rim = Stroke::new(size * 1.5, Icon::from(hazard).colour());
        self.painter
            .circle(centre, size * self.unit, theme::BACKDROP, rim);
        Icon::from(hazard).paint(self.painter, centre, 0.72 * size * self.unit);
    }

    fn tag(&self, centre: Pos2, text: &str, colour: Color32) {
        let galley =
            self.painter
                .layout_no_wrap(text.to_owned(), FontId::proportional(13.0), colour);
        let rect = Rect::from_center_size(centre, galley.size());
        self.painter
            .rect_filled(rect.expand2(vec2(4.0, 1.0)), 5, theme::BACKDROP);
        self.painter.galley(rect.min, galley, colour);
    }
}
