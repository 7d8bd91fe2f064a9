//! What taps and drags do to a course. `reach_mm` is how near the pointer must be to a thing to mean it.

use super::layout::{Layout, Material, Stroke, apart, off_line};
use crate::robot::{Point, Pose};

/// From the start to the tip of its arrow, which turns it, in reaches.
const ARROW_REACHES: f64 = 3.2;
/// A curve that is drawn freehand gains a point this often, in reaches.
const FREEHAND_REACHES: f64 = 4.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tool {
    Lay(Material),
    Waypoint,
    Start,
    Erase,
}

#[derive(Clone, Copy, PartialEq)]
enum Grip {
    /// A stroke, and one of its points.
    Point(usize, usize),
    /// The end of the stroke that this drag is drawing.
    Nib,
    Waypoint(usize),
    Start,
    Heading,
}

pub(crate) struct Pen {
    tool: Tool,
    /// The stroke that the next tap adds to.
    open: Option<usize>,
    held: Option<Grip>,
}

impl Pen {
    pub fn new(tool: Tool) -> Self {
        let (open, held) = (None, None);
        Self { tool, open, held }
    }

    pub fn tool(&self) -> Tool {
        self.tool
    }

    /// The stroke under way.
    pub fn open<'a>(&self, layout: &'a Layout) -> Option<&'a Stroke> {
        layout.strokes.get(self.open?)
    }

    pub fn arrow_tip(layout: &Layout, reach_mm: f64) -> Point {
        layout.start.offset(ARROW_REACHES * reach_mm, 0.0).into()
    }

    pub fn can_grab(&self, layout: &Layout, at: Point, reach_mm: f64) -> bool {
        self.grip(layout, at, reach_mm).is_some()
    }

    /// Whether this tool moves the points of such a stroke.
    pub fn works_on(&self, stroke: &Stroke) -> bool {
        self.tool == Tool::Lay(stroke.material) || self.tool == Tool::Erase
    }

    /// On the floor, and on a round number.
    pub fn snap(&self, layout: &Layout, at: Point) -> Point {
        let is_ruled = matches!(self.tool, Tool::Lay(Material::Straight | Material::Wall));
        let is_of_a_stroke = matches!(self.held, None | Some(Grip::Point(..) | Grip::Nib));
        let step = if is_ruled && is_of_a_stroke {
            50.0
        } else {
            10.0
        };
        [0, 1]
            .map(|axis| ((at[axis] / step).round() * step).clamp(0.0, layout.size_mm[axis].floor()))
    }

    pub fn tap(&mut self, layout: &mut Layout, at: Point, reach_mm: f64) {
        let place = self.snap(layout, at);
        match (self.tool, self.open) {
            (Tool::Lay(material), None) => self.begin(layout, material, place),
            (Tool::Lay(_), Some(open)) => {
                let points = &mut layout.strokes[open].points;
                let is_the_last = |&last: &Point| last == place || apart(last, at) < reach_mm;
                let is_done = points.last().is_some_and(is_the_last);
                if !is_done {
                    points.push(place);
                }
                if is_done || close(points, at, reach_mm) {
                    self.lift(layout);
                }
            }
            (Tool::Waypoint, _) => {
                layout.waypoints.push(place);
                layout.is_a_roam = false;
            }
            (Tool::Start, _) => [layout.start.x, layout.start.y] = place,
            (Tool::Erase, _) => self.erase(layout, at, reach_mm),
        }
    }

    /// A drag begins.
    pub fn grab(&mut self, layout: &mut Layout, at: Point, reach_mm: f64) {
        self.held = self.grip(layout, at, reach_mm);
        if self.held.is_some() {
            return;
        }
        let place = self.snap(layout, at);
        let is_a_curve =
            |stroke: &Stroke| stroke.material == Material::Curve && self.works_on(stroke);
        self.held = match (self.tool, span_at(layout, at, reach_mm, is_a_curve)) {
            (Tool::Lay(_), Some((stroke, next))) => {
                layout.strokes[stroke].points.insert(next, place);
                Some(Grip::Point(stroke, next))
            }
            (Tool::Lay(material), None) => {
                self.lift(layout);
                self.begin(layout, material, place);
                layout.strokes.last_mut().map(|stroke| {
                    stroke.points.push(place);
                    Grip::Nib
                })
            }
            (Tool::Start, _) => {
                [layout.start.x, layout.start.y] = place;
                Some(Grip::Heading)
            }
            (Tool::Waypoint | Tool::Erase, _) => None,
        };
    }

    pub fn drag(&mut self, layout: &mut Layout, at: Point, reach_mm: f64) {
        let place = self.snap(layout, at);
        match (self.held, self.open) {
            (Some(Grip::Point(stroke, index)), _) => {
                let stroke = &mut layout.strokes[stroke];
                let last = stroke.points.len() - 1;
                if stroke.is_closed() && index % last == 0 {
                    stroke.points[last - index] = place;
                }
                stroke.points[index] = place;
            }
            (Some(Grip::Nib), Some(open)) => {
                let Stroke { material, points } = &mut layout.strokes[open];
                points.pop();
                let is_far = |&last: &Point| apart(last, place) > FREEHAND_REACHES * reach_mm;
                if *material == Material::Curve && points.last().is_some_and(is_far) {
                    points.push(place);
                }
                points.push(place);
            }
            (Some(Grip::Waypoint(index)), _) => layout.waypoints[index] = place,
            (Some(Grip::Start), _) => [layout.start.x, layout.start.y] = place,
            (Some(Grip::Heading), _) => {
                let Pose { x, y, .. } = layout.start;
                let degrees = (at[1] - y).atan2(at[0] - x).to_degrees();
                layout.start.h = (degrees / 5.0).round() * 5.0;
            }
            _ => {}
        }
    }

    pub fn release(&mut self, layout: &mut Layout, reach_mm: f64) {
        if let (Some(Grip::Nib), Some(open)) = (self.held.take(), self.open) {
            let points = &mut layout.strokes[open].points;
            // A stub at the end would kink a curve.
            if let [_, .., before, last] = points[..]
                && apart(before, last) < FREEHAND_REACHES * reach_mm / 2.0
            {
                points.remove(points.len() - 2);
            }
            let end = points[points.len() - 1];
            close(points, end, 2.0 * reach_mm);
            self.lift(layout);
        }
    }

    /// Ends the stroke under way. The first track of a course is given its start and its waypoints.
    pub fn lift(&mut self, layout: &mut Layout) {
        if let Some(open) = self.open.take() {
            layout.strokes[open].points.dedup();
            layout.strokes.retain(|stroke| stroke.points.len() > 1);
            if layout.waypoints.is_empty() && !layout.is_a_roam {
                layout.follow_the_tape();
            }
        }
    }

    fn begin(&mut self, layout: &mut Layout, material: Material, place: Point) {
        self.open = Some(layout.strokes.len());
        let points = vec![place];
        layout.strokes.push(Stroke { material, points });
    }

    fn erase(&mut self, layout: &mut Layout, at: Point, reach_mm: f64) {
        match self.grip(layout, at, reach_mm) {
            Some(Grip::Waypoint(index)) => _ = layout.waypoints.remove(index),
            Some(Grip::Point(stroke, index)) => {
                let was_closed = layout.strokes[stroke].is_closed();
                let points = &mut layout.strokes[stroke].points;
                points.truncate(points.len() - usize::from(was_closed));
                points.remove(index % points.len());
                if was_closed && points.len() > 2 {
                    points.push(points[0]);
                }
                layout.strokes.retain(|stroke| stroke.points.len() > 1);
            }
            _ => {
                if let Some((stroke, _)) = span_at(layout, at, reach_mm, |_| true) {
                    layout.strokes.remove(stroke);
                }
            }
        }
    }

    /// The nearest thing in reach. Of two in one place, it is the one that the tool is for.
    fn grip(&self, layout: &Layout, at: Point, reach_mm: f64) -> Option<Grip> {
        let strokes = layout
            .strokes
            .iter()
            .enumerate()
            .filter(|(_, stroke)| self.works_on(stroke));
        let points = strokes.flat_map(|(stroke, Stroke { points, .. })| {
            let grip = move |(index, &point)| (Grip::Point(stroke, index), point);
            points.iter().enumerate().map(grip)
        });
        let waypoints = layout.waypoints.iter().enumerate();
        let waypoints = waypoints.map(|(index, &point)| (Grip::Waypoint(index), point));
        let start = [
            (Grip::Start, [layout.start.x, layout.start.y]),
            (Grip::Heading, Self::arrow_tip(layout, reach_mm)),
        ];
        let is_the_tools = |grip| match grip {
            Grip::Point(..) | Grip::Nib => self.tool != Tool::Erase,
            Grip::Waypoint(_) => matches!(self.tool, Tool::Waypoint | Tool::Erase),
            Grip::Start | Grip::Heading => self.tool == Tool::Start,
        };
        (points.chain(waypoints).chain(start))
            .filter(|&(_, point)| apart(point, at) < reach_mm)
            .min_by_key(|&(grip, point)| (!is_the_tools(grip), apart(point, at) as u32))
            .map(|(grip, _)| grip)
    }
}

/// Joins a stroke's end to its beginning, if `end` is near that.
fn close(points: &mut [Point], end: Point, reach_mm: f64) -> bool {
    match points {
        [first, _, _, .., last] if apart(*first, end) < reach_mm => {
            *last = *first;
            true
        }
        _ => false,
    }
}

/// The topmost stroke that passes there, and the next of its points.
fn span_at(
    layout: &Layout,
    at: Point,
    reach_mm: f64,
    is_wanted: impl Fn(&Stroke) -> bool,
) -> Option<(usize, usize)> {
    let mut strokes = layout.strokes.iter().enumerate().rev();
    strokes.find_map(|(index, stroke)| {
        let mut next = 0;
        let passes = |&[from, to]: &[Point; 2]| {
            next += usize::from(stroke.points.get(next) == Some(&from));
            off_line(at, [from, to]) < reach_mm * 0.7
        };
        (is_wanted(stroke) && stroke.path().array_windows().any(passes)).then_some((index, next))
    })
}
