//! `--benchmark`: a walk through the cave with every warning showing, and what its frames cost.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use super::frame::Touring;
use super::walker::Walker;
use super::{Frame, Play, Settings};
use crate::app::shell::Pace;
use crate::cave::{Benchmark, FrameCost, Hazard};

pub(super) fn plugin(benchmark: Option<Benchmark>) -> impl Plugin {
    move |app: &mut App| {
        if let Some(benchmark) = benchmark {
            app.insert_resource(Tour {
                benchmark,
                frames_ms: Vec::new(),
                triangles: 0,
                draw_calls: 0,
            })
            .insert_resource(Touring)
            .add_systems(Update, (wander, measure).in_set(Frame::Dress));
        }
    }
}

#[derive(Resource)]
struct Tour {
    benchmark: Benchmark,
    frames_ms: Vec<f64>,
    triangles: usize,
    draw_calls: usize,
}

fn wander(
    mut play: ResMut<Play>,
    walker: Single<(&mut Walker, &Transform)>,
    mut turns: Local<u32>,
) {
    let (mut walker, body) = walker.into_inner();
    let here = play.layout.locate(body.translation).lane.from;
    play.room = play.layout.map.room(here);
    play.warnings = Hazard::ALL.into();
    if walker.errand.is_none() {
        *turns += 1;
        let side = if turns.is_multiple_of(2) { 0 } else { 2 };
        walker.errand = Some([
            here,
            play.layout.left_to_right(here, walker.facing)[side].to,
        ]);
    }
}

fn measure(
    (time, pace, settings): (Res<Time<Real>>, Res<Pace>, Res<Settings>),
    meshes: Res<Assets<Mesh>>,
    window: Single<&Window, With<PrimaryWindow>>,
    drawn: Query<(&Mesh3d, &ViewVisibility)>,
    mut tour: ResMut<Tour>,
    mut exit: MessageWriter<AppExit>,
) {
    let budget_ms = tour.benchmark.seconds * 1000.0;
    if !pace.has_appeared() || tour.frames_ms.iter().sum::<f64>() >= budget_ms {
        return;
    }
    let in_view = drawn.iter().filter(|(_, visibility)| visibility.get());
    let corners: Vec<usize> = in_view
        .filter_map(|(mesh, _)| meshes.get(mesh))
        .map(Mesh::count_vertices)
        .collect();
    tour.triangles = tour.triangles.max(corners.iter().sum::<usize>() / 3);
    tour.draw_calls = tour.draw_calls.max(corners.len());
    tour.frames_ms.push(time.delta_secs_f64() * 1000.0);

    let total_ms: f64 = tour.frames_ms.iter().sum();
    if total_ms >= budget_ms {
        (tour.benchmark.report)(&FrameCost {
            quality: settings.quality,
            size: window.physical_size().into(),
            frames: tour.frames_ms.len(),
            mean_frame_ms: total_ms / tour.frames_ms.len() as f64,
            worst_frame_ms: tour.frames_ms.iter().copied().fold(0.0, f64::max),
            triangles: tour.triangles,
            draw_calls: tour.draw_calls,
        });
        exit.write(AppExit::Success);
    }
}
