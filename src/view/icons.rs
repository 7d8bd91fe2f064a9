//! The signs for percepts and the like. Panels and floor draw the same ones, and each has its own outline.

use std::f32::consts::{PI, TAU};

use bevy_egui::egui::{Color32, Pos2, Shape, Stroke, Vec2, vec2};

use crate::arena::Percept;
use crate::window::theme;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Icon {
    Breeze,
    Stench,
    Glitter,
    Gold,
    Arrow,
    Tick,
    Home,
    Warning,
    Play,
    Pause,
}

impl Icon {
    /// The percepts that have a sign, each with its name.
    pub const CUES: [(Percept, Self, &'static str); 4] = [
        (Percept::BREEZE, Self::Breeze, "Breeze"),
        (Percept::STENCH, Self::Stench, "Stench"),
        (Percept::GLITTER, Self::Glitter, "Glitter"),
        (Percept::GOLD, Self::Gold, "Gold"),
    ];

    pub fn of(percept: Percept) -> impl Iterator<Item = Self> {
        let sensed = Self::CUES.into_iter().filter(move |cue| percept.has(cue.0));
        sensed.map(|cue| cue.1)
    }

    pub fn colour(self) -> Color32 {
        match self {
            Self::Breeze => theme::BREEZE,
            Self::Stench => theme::STENCH,
            Self::Glitter | Self::Gold => theme::GOLD,
            Self::Tick => theme::GOOD,
            Self::Warning => theme::DANGER,
            Self::Arrow | Self::Home | Self::Play | Self::Pause => theme::TEXT,
        }
    }

    pub fn shapes(self, centre: Pos2, radius: f32, colour: Color32) -> Vec<Shape> {
        let stroke = Stroke::new(0.22 * radius, colour);
        let place = |points: &[(f32, f32)]| -> Vec<Pos2> {
            points
                .iter()
                .map(|&(x, y)| centre + vec2(x, y) * radius)
                .collect()
        };
        let line = |points: &[(f32, f32)]| Shape::line(place(points), stroke);
        let fill =
            |points: &[(f32, f32)]| Shape::convex_polygon(place(points), colour, Stroke::NONE);
        let curve = |point: &dyn Fn(f32) -> (f32, f32)| -> Vec<(f32, f32)> {
            (0..=12).map(|step| point(step as f32 / 12.0)).collect()
        };
        match self {
            Self::Breeze => {
                let gust = |end: f32, y: f32, curl: f32| {
                    let hook = curve(&|share| {
                        let way = Vec2::angled(1.4 * PI * share);
                        (end + curl.abs() * way.y, y + curl * (1.0 - way.x))
                    });
                    line(&[vec![(-1.0, y)], hook].concat())
                };
                vec![
                    gust(-0.05, -0.38, -0.27),
                    gust(0.68, 0.0, -0.3),
                    gust(0.25, 0.38, 0.27),
                ]
            }
            Self::Stench => {
                let fume = |x: f32| {
                    line(&curve(&|share| {
                        (x + 0.17 * (TAU * share).sin(), 1.8 * share - 0.9)
                    }))
                };
                vec![fume(-0.6), fume(0.0), fume(0.6)]
            }
            Self::Glitter => {
                let star = |x: f32, y: f32, size: f32| {
                    [(size, 0.3 * size), (0.3 * size, size)].map(|(wide, tall)| {
                        fill(&[(x - wide, y), (x, y - tall), (x + wide, y), (x, y + tall)])
                    })
                };
                [star(-0.15, 0.15, 0.85), star(0.62, -0.6, 0.42)].concat()
            }
            Self::Gold => {
                let ingot = |x: f32, y: f32| {
                    fill(&[
                        (x - 0.48, y),
                        (x - 0.3, y - 0.6),
                        (x + 0.3, y - 0.6),
                        (x + 0.48, y),
                    ])
                };
                vec![ingot(-0.53, 0.7), ingot(0.53, 0.7), ingot(0.0, -0.04)]
            }
            Self::Arrow => vec![
                line(&[(-0.85, 0.85), (0.5, -0.5)]),
                line(&[(-1.0, 0.45), (-0.45, 0.45), (-0.45, 1.0)]),
                fill(&[(0.05, -0.65), (0.95, -0.95), (0.65, -0.05)]),
            ],
            Self::Tick => vec![Shape::line(
                place(&[(-0.8, 0.05), (-0.25, 0.6), (0.8, -0.6)]),
                (0.36 * radius, colour),
            )],
            Self::Home => vec![
                line(&[(-1.0, 0.0), (0.0, -0.9), (1.0, 0.0)]),
                line(&[(-0.65, -0.1), (-0.65, 0.8), (0.65, 0.8), (0.65, -0.1)]),
            ],
            Self::Warning => vec![
                Shape::closed_line(place(&[(-0.95, 0.8), (0.0, -0.85), (0.95, 0.8)]), stroke),
                line(&[(0.0, -0.3), (0.0, 0.25)]),
                line(&[(0.0, 0.38), (0.0, 0.58)]),
            ],
            Self::Play => vec![fill(&[(-0.6, -0.85), (0.9, 0.0), (-0.6, 0.85)])],
            Self::Pause => {
                let bar = |x: f32| fill(&[(x, -0.8), (x + 0.5, -0.8), (x + 0.5, 0.8), (x, 0.8)]);
                vec![bar(-0.7), bar(0.2)]
            }
        }
    }
}
