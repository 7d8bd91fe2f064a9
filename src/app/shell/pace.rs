//! When frames are drawn: only while something moves, so that an idle window sleeps.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use std::time::Duration;

use bevy::material::descriptor::PipelineDescriptor::ComputePipelineDescriptor;
use bevy::prelude::*;
use bevy::render::render_resource::{CachedPipeline, PipelineCache};
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy::window::{RequestRedraw, WindowEvent};
use bevy::winit::{
    EventLoopProxy, EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent,
};

use bevy_egui::{EguiContext, EguiInput, EguiPreUpdateSet, egui};

use super::Screen;
use crate::host::{self, interrupted, on_interrupt};

/// A click takes this many frames to pass from the panels to the scene and onto the screen.
const SETTLING_FRAMES: u32 = 4;
const LONGEST_SLEEP: Duration = Duration::from_secs(60);
const SHORT_SLEEP: Duration = Duration::from_secs(1);
const NAP: Duration = Duration::from_millis(150);

pub(super) fn plugin(app: &mut App) {
    let waker = Waker(EventLoopProxy::clone(
        app.world().resource::<EventLoopProxyWrapper>(),
    ));
    let pace = Pace::default();

    let compiling = pace.compiling.clone();
    let note_compiling = move |pipelines: Res<PipelineCache>| {
        // Under WebGL2, Bevy queues a compute pipeline with no shader, which waits for ever.
        let is_hopeless = |pipeline: &&CachedPipeline| match &pipeline.descriptor {
            ComputePipelineDescriptor(compute) => compute.shader == Handle::default(),
            _ => false,
        };
        let waiting = pipelines.waiting_pipelines().count()
            > pipelines.pipelines().filter(is_hopeless).count();
        compiling.store(waiting, Ordering::Relaxed);
    };
    app.sub_app_mut(RenderApp)
        .add_systems(Render, note_compiling.in_set(RenderSystems::Cleanup));

    let on_hand = waker.clone();
    on_interrupt(move || on_hand.wake());
    app.insert_resource(pace)
        .insert_resource(waker)
        .add_systems(
            PreUpdate,
            drop_idle_panel_input.after(EguiPreUpdateSet::ProcessInput),
        )
        .add_systems(Update, close_on_interrupt)
        .add_systems(Last, request_frames);
}

/// Lets another thread ask a sleeping window for a frame.
#[derive(Resource, Clone)]
pub(crate) struct Waker(EventLoopProxy<WinitUserEvent>);

impl Waker {
    pub fn wake(&self) {
        // This fails only once the window has closed.
        let _ = self.0.send_event(WinitUserEvent::WakeUp);
    }
}

/// Decides whether another frame follows this one.
#[derive(Resource, Default)]
pub(crate) struct Pace {
    still_frames: u32,
    /// Frames in a row, on this screen, for which no shader was missing.
    complete_frames: u32,
    has_appeared: bool,
    /// How long the next sleep may last, if news is expected.
    patience: Option<Duration>,
    compiling: Arc<AtomicBool>,
}

impl Pace {
    /// Something is moving. Call it on every such frame; without it the window sleeps until the next input.
    pub fn animate(&mut self) {
        self.still_frames = 0;
    }

    /// Nothing is moving, but news may come without any input: draw again within a second.
    pub fn check_back(&mut self) {
        self.patience.get_or_insert(SHORT_SLEEP);
    }

    /// The same for progress, which should show without taking the processor from the work.
    pub fn check_soon(&mut self) {
        self.patience = Some(NAP);
    }

    /// Whether this screen has been drawn in full yet. Compiling its shaders can take seconds.
    pub fn has_appeared(&self) -> bool {
        self.has_appeared
    }

    pub(super) fn complete_frames(&self) -> u32 {
        self.complete_frames
    }
}

fn request_frames(
    mut pace: ResMut<Pace>,
    screen: Res<State<Screen>>,
    mut input: MessageReader<WindowEvent>,
    mut redraw: MessageWriter<RequestRedraw>,
    mut settings: ResMut<WinitSettings>,
) {
    let asleep = UpdateMode::reactive_low_power(pace.patience.take().unwrap_or(LONGEST_SLEEP));
    (settings.focused_mode, settings.unfocused_mode) = (asleep, asleep);

    if screen.is_changed() {
        pace.has_appeared = false;
    }
    if screen.is_changed() || pace.compiling.load(Ordering::Relaxed) {
        pace.complete_frames = 0;
        pace.animate();
    } else {
        pace.complete_frames = pace.complete_frames.saturating_add(1);
        if !pace.has_appeared && pace.complete_frames >= SETTLING_FRAMES {
            pace.has_appeared = true;
            host::page().inspect(|page| page.reveal());
        }
    }
    // Raw mouse motion is reported even when the pointer is over another program.
    let is_ours = |event: &&WindowEvent| !matches!(event, WindowEvent::MouseMotion(_));
    if input.read().filter(is_ours).count() > 0 {
        pace.animate();
    }
    if pace.still_frames <= SETTLING_FRAMES {
        pace.still_frames += 1;
        redraw.write(RequestRedraw);
    }
}

/// bevy_egui reports the modifier keys on every frame, and egui answers any event by asking for another frame.
fn drop_idle_panel_input(mut panels: Query<(&mut EguiContext, &mut EguiInput)>) {
    for (mut context, mut input) in &mut panels {
        let held = context.get_mut().input(|state| state.modifiers);
        if input.events == [egui::Event::ModifiersChanged(held)] {
            input.events.clear();
        }
    }
}

fn close_on_interrupt(mut exit: MessageWriter<AppExit>) {
    if interrupted() {
        exit.write(AppExit::Success);
    }
}
