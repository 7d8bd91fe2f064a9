//! Where robots' bodies are, while their runs last.
//!
//! Those on open floors share one world of physics. One among walls has a pen: a world to itself, with its walls.

mod pen;
mod physics;

use super::Mission;
use super::motors::Motors;
use super::placing::first_pose;
use crate::robot::{Body, Pose};
use pen::Pen;
use physics::{Handles, Physics, Sets};

#[derive(Default)]
pub(crate) struct Rink {
    open: Physics,
    robots_in_the_open: usize,
    pens: Vec<Option<Pen>>,
}

/// One robot's place on a rink.
pub(super) struct Berth {
    handles: Handles,
    pen: Option<usize>,
    pub motors: Motors,
    /// Where a hand has the robot. Meanwhile its body here only tells how the wheels turn.
    pub held_at: Option<Pose>,
}

/// A rink, borrowed for a tick.
pub(super) struct Turn<'a> {
    open: Sets<'a>,
    is_open_in_use: bool,
    pens: &'a mut [Option<Pen>],
}

impl Rink {
    /// At one time. More would gain little.
    pub const MOST_ROBOTS: usize = 8;

    pub(super) fn admit(&mut self, mission: &Mission) -> Berth {
        self.admit_at(mission, first_pose(mission))
    }

    fn admit_at(&mut self, mission: &Mission, pose: Pose) -> Berth {
        let pen = (!mission.task.floor().walls().is_empty()).then(|| self.build_pen(mission));
        self.robots_in_the_open += usize::from(pen.is_none());
        let (handles, motors) = self.physics_of(pen).add(mission, pose);
        Berth {
            handles,
            pen,
            motors,
            held_at: None,
        }
    }

    fn build_pen(&mut self, mission: &Mission) -> usize {
        let place = (self.pens.iter().position(Option::is_none)).unwrap_or_else(|| {
            self.pens.push(None);
            self.pens.len() - 1
        });
        self.pens[place] = Some(Pen::new(mission));
        place
    }

    fn physics_of(&mut self, pen: Option<usize>) -> &mut Physics {
        pen_at(&mut self.pens, pen).map_or(&mut self.open, |pen| &mut pen.physics)
    }

    /// From now on only its motors turn its wheels, and no slope or wall.
    pub(super) fn pick_up(&mut self, berth: &mut Berth, pose: Pose) {
        self.physics_of(berth.pen).lift(&berth.handles);
        berth.held_at = Some(pose);
    }

    /// At rest.
    pub(super) fn set_down(&mut self, berth: &mut Berth, mission: &Mission, pose: Pose) {
        // It leaves first, as a full rink has no room for another.
        self.vacate(berth);
        *berth = self.admit_at(mission, pose);
    }

    pub(super) fn release(&mut self, berth: Berth) {
        self.vacate(&berth);
    }

    fn vacate(&mut self, berth: &Berth) {
        match berth.pen {
            Some(place) => self.pens[place] = None,
            None => {
                self.open.remove(&berth.handles);
                self.robots_in_the_open -= 1;
            }
        }
    }

    pub(super) fn physics(&mut self) -> Turn<'_> {
        Turn {
            open: self.open.sets(),
            is_open_in_use: self.robots_in_the_open > 0,
            pens: &mut self.pens,
        }
    }
}

fn pen_at(pens: &mut [Option<Pen>], place: Option<usize>) -> Option<&mut Pen> {
    pens[place?].as_mut()
}

impl Turn<'_> {
    pub fn power(&mut self, berth: &Berth, commands: [f64; 2], seconds: f64) {
        match pen_at(self.pens, berth.pen) {
            Some(pen) => pen.physics.sets().power(berth, commands, seconds),
            None => self.open.power(berth, commands, seconds),
        }
    }

    /// One tick, in at least so many steps.
    pub fn step(&mut self, steps: usize) {
        if self.is_open_in_use {
            self.open.step(steps);
        }
        for pen in self.pens.iter_mut().flatten() {
            pen.step(steps);
        }
    }

    /// Brings `chassis` to where the step has left it.
    pub fn follow(&mut self, berth: &mut Berth, chassis: &mut Body) {
        match pen_at(self.pens, berth.pen) {
            Some(pen) => pen.follow(berth, chassis),
            None => self.open.follow(berth, chassis),
        }
    }
}
