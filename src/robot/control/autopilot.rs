//! A brain joined to the controller: it carries out one order after another, and asks for percepts.

use super::controller::{Controller, Motion};
use crate::arena::{Action, Percept, Rules, Size};
use crate::mind::{Agent, Order};
use crate::robot::{Commands, Grid, Pose, RobotSpec, Sensors};

/// A key press that has not come by now was missed.
const ASK_AGAIN_MS: u64 = 500;

pub(crate) struct Autopilot {
    agent: Box<dyn Agent>,
    controller: Controller,
    rules: Rules,
    size: Size,
    /// An order that is waiting for a key press, or for the robot to come to rest.
    pending: Option<Order>,
    asked_at_ms: Option<u64>,
    /// The last key press, good until the next action.
    percept: Option<Percept>,
    commands: Commands,
}

/// What the brain came up with in one tick.
#[derive(Debug, Default)]
pub(crate) struct Thought {
    pub reasons: Vec<String>,
    /// The order that the robot is now starting on. Never `Sense`.
    pub begun: Option<Order>,
    /// The brain has asked for the percept, and been given it.
    pub was_answered: bool,
}

impl Autopilot {
    pub fn new(
        agent: Box<dyn Agent>,
        spec: RobotSpec,
        grid: Grid,
        rules: Rules,
        size: Size,
    ) -> Self {
        Self {
            agent,
            controller: Controller::new(spec, grid, rules.start_facing),
            rules,
            size,
            pending: None,
            asked_at_ms: None,
            percept: None,
            commands: Commands::default(),
        }
    }

    /// Where the robot believes it is.
    pub fn pose(&self) -> Pose {
        self.controller.pose()
    }

    pub fn is_resting(&self) -> bool {
        self.controller.motion == Motion::Resting
    }

    /// Consults the brain if the robot is ready for its next order, and starts on that order.
    pub fn deduce(&mut self, sensors: &Sensors) -> Thought {
        let mut thought = Thought::default();
        self.percept = sensors.key.or(self.percept);
        let order = match self.pending.take() {
            Some(order) => order,
            None if self.controller.wants_orders() => {
                let decision = self.agent.decide();
                thought.reasons = decision.reasons;
                decision.order
            }
            None => return thought,
        };
        match order {
            Order::Sense => {
                thought.was_answered = self.percept.is_some();
                self.fetch_percept(sensors.t_ms);
            }
            order if self.is_resting() || order == Order::Act(Action::Forward) => {
                self.begin(&order);
                thought.begun = Some(order);
            }
            order => self.pending = Some(order),
        }
        thought
    }

    /// Updates the pose estimate, and gives this tick's commands.
    pub fn control(&mut self, sensors: &Sensors) -> Commands {
        self.controller.sense(sensors);
        self.commands.motors = self.controller.steer();
        std::mem::take(&mut self.commands)
    }

    fn fetch_percept(&mut self, now_ms: u64) {
        if let Some(percept) = self.percept {
            self.asked_at_ms = None;
            self.agent.perceive(percept);
            return;
        }
        if self
            .asked_at_ms
            .is_none_or(|asked| now_ms - asked >= ASK_AGAIN_MS)
        {
            self.asked_at_ms = Some(now_ms);
            self.commands.ask = true;
        }
        self.pending = Some(Order::Sense);
    }

    fn begin(&mut self, order: &Order) {
        self.percept = None;
        let Controller { square, facing, .. } = self.controller;
        let bumps = self.rules.has_walls && !self.size.contains(square.step(facing));
        match order {
            Order::Act(Action::Forward) if !bumps => self.controller.drive_forward(),
            Order::Act(Action::Left) => self.controller.turn_to(facing.left()),
            Order::Act(Action::Right) => self.controller.turn_to(facing.right()),
            Order::Act(Action::Shoot) => self.commands.shoot = Some(facing),
            _ => {}
        }
    }
}
