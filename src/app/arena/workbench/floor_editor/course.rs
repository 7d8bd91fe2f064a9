//! A course under the pen: its tools, its fields and its drawing.

use bevy_egui::egui::{Color32, CursorIcon, Key, Shape, Stroke, Ui};
use image::GrayImage;

use super::plan::{self, INK, PAPER, TIMBER};
use crate::app::arena::workbench::editing::{Gesture, View, fields};
use crate::app::kit::{theme, widgets};
use crate::robot::{Hull, Point, Wall};
use crate::text::counted;
use crate::workbench::floor::{Drawing, FloorSource, Layout, Material, Pen, Survey, Tool};

#[rustfmt::skip]
const TOOLS: [(Tool, &str, &str); 6] = [
    (Tool::Lay(Material::Curve), "Curve", "Draw the tape in one stroke, or click point by point. Drag it to reshape it."),
    (Tool::Lay(Material::Straight), "Straight", "Click each corner of the tape, and the last one again. Or drag out one length."),
    (Tool::Lay(Material::Wall), "Wall", "Click each corner of the wall, and the last one again. Or drag out one length."),
    (Tool::Waypoint, "Waypoint", "Click each place that it must pass, in order. End at the start for a lap."),
    (Tool::Start, "Start", "Click where it starts, or drag from there the way that it faces."),
    (Tool::Erase, "Erase", "Click a point, a waypoint, a tape or a wall."),
];
const RULED_MM: f64 = 100.0;
const HANDLE: Color32 = Color32::from_rgb(36, 120, 232);

/// The tools and the fields. Returns the course as they have changed it.
pub(super) fn panel(ui: &mut Ui, survey: &mut Survey, pen: &mut Pen) -> Option<FloorSource> {
    let Drawing::Course(layout) = &mut survey.drawing else {
        return None;
    };
    let before = layout.clone();
    if let Some(tool) = fields::tool_row(ui, pen.tool(), TOOLS.map(|(tool, name, _)| (tool, name)))
    {
        pen.lift(layout);
        *pen = Pen::new(tool);
    }
    ui.separator();
    let goal = match layout.waypoints.len() {
        0 if layout.is_a_roam || survey.task.is_some() => {
            "It must keep driving, and touch nothing.".to_owned()
        }
        0 => "It needs a goal: draw a track, or place waypoints.".to_owned(),
        count => format!("It must pass {}.", counted(count, "waypoint")),
    };
    ui.label(goal);
    let mut must_roam = false;
    ui.horizontal_wrapped(|ui| {
        if layout.has_tape()
            && ui
                .button("Follow the tape")
                .on_hover_text("Lays the start and the waypoints along it")
                .clicked()
        {
            layout.follow_the_tape();
        }
        must_roam = !layout.is_a_roam && ui.button("Just roam").clicked();
    });
    ui.separator();
    let mut changed = match (must_roam, *layout != before) {
        (true, _) => Some(survey.roaming()),
        (_, true) => survey.redrawn(),
        _ => None,
    };
    for field in survey.fields() {
        let control = |ui: &mut Ui| fields::control(ui, &field, &survey.course);
        let answer = fields::row(ui, [&field.label, field.about], control);
        if let Some(mistake) = survey
            .mistake
            .as_ref()
            .filter(|mistake| mistake.is_at(&field))
        {
            fields::complain(ui, &mistake.error);
        }
        changed = (answer.map(|answer| survey.answered(&field.path, &answer))).or(changed);
    }
    changed
}

/// Whether the layout may have changed.
pub(super) fn work(view: &View, layout: &mut Layout, pen: &mut Pen) -> bool {
    let (before, reach_mm) = (layout.clone(), view.reach_mm);
    for &gesture in &view.gestures {
        match gesture {
            Gesture::Tap(at) => pen.tap(layout, at, reach_mm),
            Gesture::Grab(at) => pen.grab(layout, at, reach_mm),
            Gesture::Drag([_, at]) => pen.drag(layout, at, reach_mm),
            Gesture::Release => pen.release(layout, reach_mm),
        }
    }
    let keys = widgets::pressed_keys(&view.response.ctx);
    if view.response.secondary_clicked()
        || keys
            .iter()
            .any(|key| matches!(key, Key::Enter | Key::Escape))
    {
        pen.lift(layout);
    }
    if let Some(at) = view.pointer() {
        let can_grab = pen.can_grab(layout, at, reach_mm) && pen.tool() != Tool::Erase;
        (view.response.ctx).set_cursor_icon(if can_grab {
            CursorIcon::Grab
        } else {
            CursorIcon::Crosshair
        });
    }
    *layout != before
}

pub(super) fn paint(
    view: &View,
    survey: &Survey,
    layout: &Layout,
    pen: &Pen,
    picture: Option<&GrayImage>,
    hull: Hull,
) {
    let (painter, plan, [width, height]) = (&view.painter, &view.plan, layout.size_mm);
    let paper = plan.rect([[0.0; 2], layout.size_mm]);
    match picture {
        Some(picture) => plan::picture(painter, paper, picture),
        None => _ = painter.rect_filled(paper, 0, PAPER),
    }
    for axis in (0..2).filter(|_| plan.length(RULED_MM) > 5.0) {
        for line in 1..(layout.size_mm[axis] / RULED_MM).ceil() as u32 {
            let (mut from, mut to) = ([0.0; 2], layout.size_mm);
            (from[axis], to[axis]) = (RULED_MM * f64::from(line), RULED_MM * f64::from(line));
            let ink = HANDLE.gamma_multiply(if line % 5 == 0 { 0.22 } else { 0.08 });
            painter.line_segment([plan.at(from), plan.at(to)], (1.0, ink));
        }
    }

    let tape = plan
        .length(
            survey
                .figure("line_mm", |usual| usual.line_mm)
                .clamp(1.0, 200.0),
        )
        .max(1.5);
    let thickness_mm = survey
        .figure("wall_mm", |usual| usual.wall_mm)
        .clamp(1.0, 500.0);
    let build = |path: &[Point]| {
        let walls = path.array_windows().map(|&[from, to]| Wall {
            from,
            to,
            thickness_mm,
        });
        plan::walls(painter, plan, walls, TIMBER);
    };
    for stroke in &layout.strokes {
        let on_screen = |point: &Point| plan.at(*point);
        match stroke.material {
            Material::Wall => build(&stroke.points),
            Material::Curve => {
                painter.line(stroke.path().iter().map(on_screen).collect(), (tape, INK));
            }
            Material::Straight => {
                for ends in stroke.points.array_windows::<2>() {
                    painter.line_segment(ends.each_ref().map(on_screen), (tape, INK));
                }
                painter.extend(
                    stroke
                        .points
                        .iter()
                        .map(|point| Shape::circle_filled(on_screen(point), tape / 2.0, INK)),
                );
            }
        }
    }
    if survey.course.is_true("fence") {
        build(&[
            [0.0; 2],
            [width, 0.0],
            [width, height],
            [0.0, height],
            [0.0; 2],
        ]);
    }
    plan::waypoints(
        painter,
        plan,
        &layout.waypoints,
        survey.figure("radius_mm", |usual| usual.radius_mm),
    );
    let walls = survey.task.as_ref().map(|task| task.floor().walls());
    let is_in_a_wall = walls.is_some_and(|walls| {
        walls
            .closest(hull, layout.start, 0.0)
            .is_some_and(|near| near.gap_mm < 0.0)
    });
    let ink = if is_in_a_wall {
        theme::DANGER
    } else {
        plan::START
    };
    let outline = hull
        .outline(layout.start)
        .into_iter()
        .map(|point| plan.at(point));
    painter.add(Shape::convex_polygon(
        outline.collect(),
        ink.gamma_multiply(0.2),
        (1.5, ink),
    ));
    handles(view, layout, pen);

    let help = TOOLS
        .iter()
        .find(|(tool, ..)| *tool == pen.tool())
        .map_or("", |tool| tool.2);
    view.caption(&match view.pointer().map(|at| pen.snap(layout, at)) {
        Some([x, y]) if view.response.dragged() || pen.open(layout).is_some() => {
            format!("{x}, {y} mm")
        }
        _ if is_in_a_wall => "The robot would start in a wall. Drag it clear.".to_owned(),
        _ => help.to_owned(),
    });
}

/// What can be dragged, and where the next click would lead.
fn handles(view: &View, layout: &Layout, pen: &Pen) {
    let (painter, plan) = (&view.painter, &view.plan);
    let handle = |place, colour| {
        painter.circle(
            plan.at(place),
            4.0,
            Color32::WHITE,
            Stroke::new(1.5, colour),
        )
    };
    let last = pen.open(layout).and_then(|stroke| stroke.points.last());
    if let (Some(&last), Some(at)) = (last, view.pointer()) {
        let ends = [plan.at(last), plan.at(pen.snap(layout, at))];
        painter.extend(Shape::dashed_line(&ends, (1.5, HANDLE), 6.0, 4.0));
    }
    for stroke in layout.strokes.iter().filter(|stroke| pen.works_on(stroke)) {
        for &point in &stroke.points {
            handle(point, HANDLE);
        }
    }
    for &waypoint in &layout.waypoints {
        painter.circle_filled(plan.at(waypoint), 3.5, theme::GOLD);
    }
    let tip = Pen::arrow_tip(layout, view.reach_mm);
    painter.line_segment(
        [plan.at([layout.start.x, layout.start.y]), plan.at(tip)],
        (2.0, plan::START),
    );
    handle(tip, plan::START);
    plan::start(painter, plan, layout.start, 10.0);
}
