//! Painting the map, from back to front. What is known has a solid rim, and what is guessed a broken one.

mod hindsight;
mod signs;

use bevy::math::Vec3;
use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use super::View;
use super::spots::Spots;
use crate::app::cave::Play;
use crate::app::cave::chart::Chart;
use crate::app::kit::icons::{self, Icon};
use crate::app::kit::{theme, widgets};
use crate::cave::{Known, LONGEST_SHOT, Mark, Notebook, Room, solid};

/// A room that is drawn again at the edge of a map that wraps is this much smaller.
const ECHO: f32 = 0.72;

/// With its nearness, from 0 to 1.
type Place = (Pos2, f32);

pub(super) struct Sheet<'a> {
    painter: &'a Painter,
    rect: Rect,
    chart: &'a Chart,
    play: &'a Play,
    view: &'a View,
    /// What is known in that view.
    book: Notebook,
    /// The radius of a near room, by which everything is measured.
    unit: f32,
    spots: Spots,
}

/// The key that picks something.
pub(in crate::app::cave::ui) fn key_badge(
    painter: &Painter,
    (place, anchor): (Pos2, Align2),
    key: &str,
) -> Rect {
    let rect = anchor.anchor_size(place, vec2(10.0 + 8.0 * key.chars().count() as f32, 18.0));
    painter.rect_filled(rect, 4, theme::GOLD);
    widgets::paint_bold(
        painter,
        (rect.center(), Align2::CENTER_CENTER),
        key,
        14.0,
        theme::BACKDROP,
    );
    rect
}

/// Dimmer towards the back of the solid.
fn faded(colour: Color32, nearness: f32) -> Color32 {
    theme::BACKDROP.lerp_to_gamma(colour, (0.35 + 0.9 * nearness).min(1.0))
}

impl<'a> Sheet<'a> {
    pub fn new(
        painter: &'a Painter,
        rect: Rect,
        chart: &'a Chart,
        play: &'a Play,
        view: &'a View,
    ) -> Self {
        let crowding = (20.0 / play.hunt().map().size() as f32).sqrt().min(1.0);
        let (hunt, review) = (play.hunt(), play.session.review());
        let book = match (view, review) {
            (&View::Proof(step), Some(review)) => {
                review.proof.notebook(hunt.map(), hunt.start(), step)
            }
            _ => play.lore.book.clone(),
        };
        Self {
            view,
            book,
            painter,
            rect,
            chart,
            play,
            unit: (rect.size().min_elem() * 0.031 * crowding).max(9.0),
            spots: Spots::on(rect),
        }
    }

    pub fn draw(&self, facing: Vec3) {
        let hunt = self.play.hunt();
        let over = hunt.outcome().is_some();
        self.faces();
        self.tunnels();
        for miss in &self.book.misses {
            miss.windows(2)
                .for_each(|pair| self.leg([pair[0], pair[1]], theme::MUTED, true, 0.42));
        }
        match over {
            true => self.trails(),
            false => self.flight(self.play.room, &self.play.aim, theme::GOLD),
        }
        for (room, place) in self.echoes() {
            self.room(room, place, ECHO);
            self.warnings(room, place, ECHO);
        }
        let mut rooms: Vec<Room> = hunt.map().rooms().collect();
        rooms.sort_by(|&a, &b| self.place(a).1.total_cmp(&self.place(b).1));
        rooms
            .iter()
            .for_each(|&room| self.room(room, self.place(room), 1.0));
        match self.view {
            View::Hunt => self.player(self.play.room, (!over).then_some(facing)),
            View::Gamble(gamble) => self.player(gamble.from, None),
            &View::Proof(step) => self.rings(step),
        }
        rooms
            .iter()
            .for_each(|&room| self.warnings(room, self.place(room), 1.0));
        match self.view {
            View::Proof(_) => rooms.iter().for_each(|&room| self.held(room)),
            _ if over => self.truth(),
            _ => {
                rooms.iter().for_each(|&room| self.notes(room));
                rooms.iter().for_each(|&room| self.odds(room));
            }
        }
    }

    /// The keys that aim on from the arrow's last room.
    pub fn keys(&self, names: [String; 3]) {
        let just_left = self.play.aim.iter().nth_back(1).copied();
        let hops = names.iter().zip(self.play.next_hops());
        for (name, room) in
            hops.filter(|&(_, room)| self.play.aim.len() < LONGEST_SHOT && Some(room) != just_left)
        {
            let place = self.spot_by(room, vec2(18.0, 18.0));
            key_badge(self.painter, (place, Align2::CENTER_CENTER), name);
        }
    }

    pub fn room_at(&self, pointer: Pos2) -> Option<Room> {
        let rooms = self.play.hunt().map().rooms();
        let places = rooms
            .map(|room| (room, self.place(room)))
            .chain(self.echoes());
        let misses = places.map(|(room, place)| (place.0.distance(pointer), room));
        let (miss, room) = misses.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (miss < 1.7 * self.unit).then_some(room)
    }

    fn place(&self, room: Room) -> Place {
        let layout = &self.play.layout;
        self.on_sheet(self.chart.project(layout, layout.node(room)))
    }

    /// Of the tunnel between two rooms.
    fn end(&self, from: Room, to: Room) -> Place {
        let layout = &self.play.layout;
        self.on_sheet((self.chart).project_end(layout, layout.node(from), layout.node(to)))
    }

    fn on_sheet(&self, point: Vec3) -> Place {
        let reach = self.rect.size().min_elem() / 2.0 - 2.2 * self.unit;
        (
            self.rect.center() + vec2(point.x, -point.y) * reach,
            point.z,
        )
    }

    /// The rooms that are drawn again where tunnels leave the flat map.
    fn echoes(&self) -> impl Iterator<Item = (Room, Place)> {
        let (map, wraps) = (self.play.hunt().map(), &self.play.layout.flat.wraps);
        let ends = wraps
            .iter()
            .map(|wrap| [wrap.from, wrap.to].map(|end| map.room(end)));
        (ends.filter(|_| self.chart.flatness > 0.5)).map(|[from, to]| (to, self.end(from, to)))
    }

    /// A tunnel's line, or two if it leaves by one edge and comes back by another.
    fn lines(&self, [from, to]: [Room; 2]) -> Vec<[Place; 2]> {
        let mut lines = vec![
            [self.place(from), self.end(from, to)],
            [self.end(to, from), self.place(to)],
        ];
        lines.dedup();
        lines
    }

    fn radius(&self, room: Room) -> f32 {
        self.radius_at(self.place(room))
    }

    fn radius_at(&self, (_, nearness): Place) -> f32 {
        self.unit * (0.6 + 0.45 * nearness)
    }

    fn spot_by(&self, room: Room, size: Vec2) -> Pos2 {
        (self.spots).beside(self.place(room).0, self.radius(room), size)
    }

    /// For a token whose radius is this many units.
    fn beside(&self, room: Room, size: f32) -> Pos2 {
        self.spot_by(room, Vec2::splat(1.8 * size * self.unit))
    }

    /// Of a dodecahedron.
    fn faces(&self) {
        let map = self.play.hunt().map();
        for face in solid::faces() {
            let corner = |vertex| {
                map.rooms()
                    .find(|&room| map.vertex(room) == Some(vertex))
                    .map(|room| self.place(room))
            };
            let Some(corners) = face.into_iter().map(corner).collect::<Option<Vec<_>>>() else {
                return;
            };
            let nearness = corners.iter().map(|corner| corner.1).sum::<f32>() / 5.0;
            let middle = corners.iter().fold(Vec2::ZERO, |sum, corner| {
                sum + (corner.0 - self.rect.center()) / 5.0
            });
            let light = 0.5 - (middle.x + middle.y) / self.rect.height();
            let opacity = (0.04 + 1.1 * (nearness - 0.5).max(0.0) * light)
                * (1.0 - 0.6 * self.chart.flatness);
            let fill = Color32::from_rgb(110, 110, 235).gamma_multiply(opacity.clamp(0.0, 1.0));
            self.painter.add(Shape::convex_polygon(
                corners.iter().map(|corner| corner.0).collect(),
                fill,
                Stroke::NONE,
            ));
        }
    }

    fn tunnels(&self) {
        for lane in self.play.layout.tunnels() {
            let rooms = [lane.from, lane.to].map(|end| self.play.layout.map.room(end));
            let (width, colour) = match rooms.map(|room| self.book.has_visited(room)) {
                [true, true] => (0.26, theme::TEXT),
                [false, false] => (0.12, Color32::from_rgb(96, 106, 156)),
                _ => (0.16, theme::MUTED),
            };
            for [(from, near), (to, far)] in self.lines(rooms) {
                let nearness = (near + far) / 2.0;
                let width = width * self.unit * (0.5 + 0.6 * nearness);
                (self.painter)
                    .line_segment([from, to], Stroke::new(width, faded(colour, nearness)));
            }
        }
    }

    /// From room to room, with an arrowhead on the way, and this many units to one side of the tunnel.
    fn leg(&self, rooms: [Room; 2], colour: Color32, dashed: bool, aside: f32) {
        for line in self.lines(rooms) {
            self.arrow(line.map(|end| end.0), colour, dashed, aside);
        }
    }

    fn arrow(&self, [from, to]: [Pos2; 2], colour: Color32, dashed: bool, aside: f32) {
        let way = (to - from).normalized() * self.unit;
        let line = [from, to].map(|end| end + way.rot90() * aside);
        let stroke = Stroke::new(if dashed { 0.14 } else { 0.24 } * self.unit, colour);
        if dashed {
            self.painter.extend(Shape::dashed_line(
                &line,
                stroke,
                self.unit * 0.4,
                self.unit * 0.3,
            ));
        } else {
            self.painter.line_segment(line, stroke);
        }
        let head = line[0].lerp(line[1], 0.56);
        (self.spots).take(Rect::from_center_size(head, Vec2::splat(0.6 * self.unit)));
        icons::pointer(
            self.painter,
            head,
            way * if dashed { 0.4 } else { 0.55 },
            colour,
        );
    }

    fn flight(&self, from: Room, rooms: &[Room], colour: Color32) {
        for (&from, &to) in [from].iter().chain(rooms).zip(rooms) {
            self.leg(
                [from, to],
                colour,
                !self.play.hunt().map().joins(from, to),
                0.0,
            );
        }
    }

    fn room(&self, room: Room, place @ (centre, nearness): Place, scale: f32) {
        let radius = self.radius_at(place) * scale;
        let [_, red, green, blue] = self
            .play
            .layout
            .theme(self.play.layout.node(room))
            .glow
            .to_be_bytes();
        let (fill, ink) = match self.book.rooms.get(&room) {
            Some(Known::Visited { .. }) => (
                Color32::from_rgb(red, green, blue).lerp_to_gamma(Color32::WHITE, 0.35),
                theme::BACKDROP,
            ),
            Some(_) => (theme::RAISED, theme::TEXT),
            None => (theme::PANEL, theme::MUTED),
        };
        let is_proof = matches!(self.view, View::Proof(_));
        let tint = match (self.book.rooms.get(&room), self.play.mark_on(room)) {
            (Some(&Known::Holds(hazard)), _) => Some(Icon::from(hazard).colour()),
            (_, Some(Mark::Suspect(hazard))) if !is_proof => Some(Icon::from(hazard).colour()),
            _ => None,
        };
        let rim = match tint {
            _ if self.play.aim.contains(&room) => Stroke::new(2.5, theme::GOLD),
            Some(tint) => Stroke::new(2.0, tint),
            None => Stroke::new(1.2, faded(theme::MUTED, nearness - 0.3)),
        };
        let (fill, ink) = tint.map_or((fill, ink), |tint| {
            (theme::BACKDROP.lerp_to_gamma(tint, 0.3), theme::TEXT)
        });
        let depth = if scale < 1.0 { 0.42 } else { nearness + 0.2 };
        self.painter.circle(centre, radius, faded(fill, depth), rim);
        (self.spots).take(Rect::from_center_size(centre, Vec2::splat(2.0 * radius)));
        let name = room.to_string();
        // In steps, since each new size draws the glyphs afresh.
        let size = (radius * (2.5 / name.len() as f32).min(1.15)).round();
        widgets::paint_bold(
            self.painter,
            (centre, Align2::CENTER_CENTER),
            &name,
            size,
            faded(ink, nearness + 0.3),
        );
        if self.chart.pointed_at == Some(room) {
            self.painter
                .circle_stroke(centre, radius + 7.0, Stroke::new(2.0, theme::TEXT));
        }
    }

    /// A ring, with a beak that points the way that the player faces.
    fn player(&self, room: Room, facing: Option<Vec3>) {
        let (centre, radius, layout) = (self.place(room).0, self.radius(room), &self.play.layout);
        self.painter
            .circle_stroke(centre, radius + 3.0, Stroke::new(3.5, theme::ACCENT));
        let Some(facing) = facing else { return };
        let way = layout
            .lanes(layout.node(room))
            .into_iter()
            .fold(Vec2::ZERO, |sum, lane| {
                sum + (self.end(room, layout.map.room(lane.to)).0 - centre).normalized()
                    * lane.onward().dot(facing)
            });
        icons::pointer(
            self.painter,
            centre + way.normalized() * (radius + 0.55 * self.unit),
            way.normalized() * 0.55 * self.unit,
            theme::ACCENT,
        );
    }
}
