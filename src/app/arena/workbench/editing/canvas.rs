//! A drawing in millimetres that a mouse or a finger can work on, zoom and slide.

use bevy_egui::egui::{
    Align2, FontId, Painter, PointerButton, Pos2, Rect, Response, Sense, Ui, Vec2, pos2, vec2,
};

use crate::app::kit::{theme, widgets};
use crate::robot::Point;

const MOST_ZOOM: f32 = 12.0;
const ZOOM_PER_POINT: f32 = 0.003;

/// From millimetres, with north up, to the window.
#[derive(Clone, Copy)]
pub(in crate::app::arena) struct Plan {
    origin: Pos2,
    points_per_mm: f32,
}

impl Plan {
    /// The largest that shows all from the south-west corner to the north-east one.
    pub fn fitting([from, to]: [Point; 2], rect: Rect) -> Self {
        let size = vec2((to[0] - from[0]) as f32, (to[1] - from[1]) as f32);
        let points_per_mm = (rect.size() / size.max(Vec2::splat(1.0)))
            .min_elem()
            .max(1e-3);
        let centre = vec2((from[0] + to[0]) as f32, -(from[1] + to[1]) as f32) / 2.0;
        Self {
            origin: rect.center() - centre * points_per_mm,
            points_per_mm,
        }
    }

    pub fn at(&self, [x, y]: Point) -> Pos2 {
        self.origin + vec2(x as f32, -y as f32) * self.points_per_mm
    }

    pub fn place(&self, position: Pos2) -> Point {
        let mm = (position - self.origin) / self.points_per_mm;
        [f64::from(mm.x), f64::from(-mm.y)]
    }

    pub fn length(&self, mm: f64) -> f32 {
        mm as f32 * self.points_per_mm
    }

    pub fn rect(&self, [from, to]: [Point; 2]) -> Rect {
        Rect::from_two_pos(self.at(from), self.at(to))
    }
}

#[derive(Clone, Copy)]
pub(in crate::app::arena) enum Gesture {
    Tap(Point),
    Grab(Point),
    /// From where the pointer last was, to where it is.
    Drag([Point; 2]),
    Release,
}

#[derive(Default)]
pub(in crate::app::arena) struct Canvas {
    /// The logarithm of the magnification.
    zoom: f32,
    slid: Vec2,
    /// During a drag: where the pointer last was, and the bounds, which must not shift under it.
    drag: Option<(Point, [Point; 2])>,
}

/// One frame of a canvas.
pub(in crate::app::arena) struct View {
    pub painter: Painter,
    pub plan: Plan,
    pub response: Response,
    pub gestures: Vec<Gesture>,
    /// How near the pointer must come to a thing.
    pub reach_mm: f64,
}

impl Canvas {
    /// Takes what is left of `ui`. `bounds` fit in it, with so much room at the sides, above and below.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        bounds: [Point; 2],
        [aside, above, below]: [f32; 3],
    ) -> View {
        let rect = ui.available_rect_before_wrap();
        let response = ui.interact(rect, "canvas".into(), Sense::CLICK | Sense::DRAG);
        let pinch = ui.input(|input| input.multi_touch());
        if let Some(centre) = pinch.map(|pinch| pinch.center_pos).or(response.hover_pos()) {
            let (wheel, spread) =
                ui.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
            let zoom =
                (self.zoom + wheel * ZOOM_PER_POINT + spread.ln()).clamp(0.0, MOST_ZOOM.ln());
            let off_centre = centre - rect.center() - vec2(0.0, above - below) / 2.0;
            self.slid = off_centre + (self.slid - off_centre) * (zoom - self.zoom).exp();
            self.zoom = zoom;
        }
        let draws = pinch.is_none() && response.dragged_by(PointerButton::Primary);
        if !draws {
            self.slid += pinch.map_or(response.drag_delta(), |pinch| pinch.translation_delta);
        }
        let leeway = rect.size().max(Vec2::ZERO) * self.zoom.exp_m1() / 2.0;
        self.slid = self.slid.clamp(-leeway, leeway);

        let bounds = self.drag.map_or(bounds, |(_, held)| held);
        let room = Rect::from_min_max(rect.min + vec2(aside, above), rect.max - vec2(aside, below));
        let room = room.scale_from_center(self.zoom.exp());
        let plan = Plan::fitting(bounds, room.translate(self.slid));
        let mut gestures = Vec::new();
        let pointer = response
            .interact_pointer_pos()
            .map(|position| plan.place(position));
        if draws && response.drag_started() {
            let origin = ui.input(|input| input.pointer.press_origin());
            let origin = origin.map(|origin| plan.place(origin)).or(pointer);
            self.drag = origin.map(|origin| (origin, bounds));
            gestures.extend(origin.map(Gesture::Grab));
        }
        if let (Some((last, _)), Some(pointer), None) = (&mut self.drag, pointer, pinch)
            && *last != pointer
        {
            gestures.push(Gesture::Drag([std::mem::replace(last, pointer), pointer]));
        }
        gestures.extend(self.drag.take_if(|_| !draws).map(|_| Gesture::Release));
        gestures.extend(pointer.filter(|_| response.clicked()).map(Gesture::Tap));

        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0, theme::BACKDROP);
        let reach: f32 = if widgets::has_keys(ui.ctx()) {
            13.0
        } else {
            20.0
        };
        View {
            painter,
            plan,
            response,
            gestures,
            reach_mm: f64::from(reach / plan.points_per_mm),
        }
    }
}

impl View {
    pub fn pointer(&self) -> Option<Point> {
        Some(self.plan.place(self.response.hover_pos()?))
    }

    /// A line of help along the foot.
    pub fn caption(&self, words: &str) {
        let rect = self.response.rect;
        let font = FontId::proportional(13.0);
        let galley =
            (self.painter).layout(words.to_owned(), font, theme::MUTED, rect.width() - 24.0);
        let place = Align2::CENTER_BOTTOM
            .anchor_size(pos2(rect.center().x, rect.bottom() - 6.0), galley.size());
        (self.painter).rect_filled(place.expand2(vec2(6.0, 2.0)), 4, theme::BACKDROP);
        self.painter.galley(place.min, galley, theme::MUTED);
    }
}
