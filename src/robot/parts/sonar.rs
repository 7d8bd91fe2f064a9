//! An HC-SR04. A pulse on its trigger sends a ping, and its echo pin is high until that comes back.

use serde::{Deserialize, Serialize};

use super::device::{Device, Hookup, Lead, TICK_US};
use super::key::Key;
use super::part::{Fitting, Part, Sense, Surroundings};
use super::ranger::{Cone, Errors, Met};
use super::wiring::{Socket, TRIGGER};
use super::{Chip, Pin};
use crate::chip::{Agenda, Drive, Input, Micros, PinSet, Span, Stimulus};
use crate::robot::{Face, Hit, Point, Pose, Sensors, Walls, wrap_degrees};
use crate::text::keys::{Read, Value};

const CONE: Cone = Cone {
    half_deg: 15.0,
    near_mm: 20.0,
    reach_mm: 4000.0,
};
const RAYS: usize = 7;
/// A wall is a mirror to sound, so it answers only what meets it within 10° of square.
const LEAST_SQUARENESS: f64 = 0.9848;
/// And so, at the edge of the cone, a wall that is 25° off square to its middle.
const LEAST_FACING: f64 = 0.9063;
/// Any further, and the end of a wall is too small to hear.
const SMALL_THINGS_MM: f64 = 1000.0;
/// There and back, at 343 m/s.
const US_PER_MM: f64 = 2.0 / 0.343;
/// From the trigger's fall to the echo's rise, while it sends its eight cycles.
const BURST_US: Micros = 460;
const NO_ECHO_US: Micros = 38_000;

/// It reads millimetres, or 0 with no echo.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sonar {
    trigger: Option<Pin>,
}

impl Sonar {
    pub(super) const KEYS: &[Key] = &[
        Key::needed_pin("trigger", "Trig; the same as pin for a three-wire one"),
        Key::needed_pin("pin", "Echo"),
    ];
}

impl Part for Sonar {
    fn read(table: Value, socket: &mut Socket) -> Read<Self> {
        let echo = socket.digital_pin(table, "pin")?;
        let trigger = match socket.pin_named(table, "trigger") {
            same if same.is_some() && same == echo => same,
            _ => socket.shared_pin(table, "trigger", TRIGGER)?,
        };
        Ok(Self { trigger })
    }

    fn sense(&self, fitting: Fitting) -> Option<Box<dyn Sense>> {
        Some(Box::new(Ear {
            part: *self,
            loss: fitting.day.echo_loss,
            errors: Errors::new(fitting),
        }))
    }

    fn wire(&self, hookup: Hookup) -> Option<Box<dyn Device>> {
        Some(Box::new(Module {
            name: hookup.sensor.name.clone(),
            index: hookup.index,
            trigger: self.trigger?,
            echo: Lead::new(hookup.sensor.pin?),
            drive: Drive::Open,
            echo_us: NO_ECHO_US,
            busy_until: 0,
            next_pulse_at: 0,
            uses: Uses::default(),
        }))
    }

    fn cone(&self) -> Option<Cone> {
        Some(CONE)
    }

    fn meet(&self, from: Pose, walls: &Walls) -> Option<Met> {
        let (here, hits) = ([from.x, from.y], CONE.fan::<RAYS>(from, walls));
        let seen = || hits.iter().flatten().copied();
        let nearest = seen().min_by(|a, b| a.mm.total_cmp(&b.mm));
        // A post, or the end of a wall, may stand between two rays.
        let within_mm = nearest.map_or(SMALL_THINGS_MM, |hit| hit.mm.min(SMALL_THINGS_MM));
        let (sin, cos) = from.h.to_radians().sin_cos();
        let between = (walls.faces_within(here, within_mm))
            .filter(|face| -dot(face.normal, [cos, sin]) >= LEAST_FACING)
            .filter_map(|face| ray_to(face, from, walls));
        let square = (seen().chain(between)).filter(|hit| hit.squareness >= LEAST_SQUARENESS);
        let corners = (hits.windows(2)).filter_map(|pair| corner_between(pair[0]?, pair[1]?));
        let echoes = (square.map(|hit| hit.face.nearest(here)).chain(corners)).map(|at| Met {
            at: at.into(),
            mm: distance(at, here),
            is_sensed: distance(at, here) >= CONE.near_mm,
            light: 0.0,
        });
        let silent = nearest.map(|hit| Met {
            is_sensed: false,
            ..Met::of(hit)
        });
        echoes.min_by(|a, b| a.mm.total_cmp(&b.mm)).or(silent)
    }

    fn lamp(&self) -> (u32, f32) {
        (0x5AB4FF, 0.1)
    }

    fn glow(&self, reading: f64) -> f64 {
        nearness(reading)
    }

    fn unit(&self) -> &'static str {
        "mm"
    }

    fn words_for(&self, reading: f64) -> Option<&'static str> {
        (reading == 0.0).then_some("no echo")
    }
}

/// From 0, for nothing, to 1.
pub(super) fn nearness(mm: f64) -> f64 {
    if mm > 0.0 { (150.0 / mm).min(1.0) } else { 0.0 }
}

fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// What lies on the way to the nearest part of a face, if that is within the cone.
fn ray_to(face: Face, from: Pose, walls: &Walls) -> Option<Hit> {
    // A ray at its very corner might slip past.
    let nearest = face.nearest([from.x, from.y]);
    let spot = [0, 1].map(|axis| 0.998 * nearest[axis] + 0.001 * (face.from[axis] + face.to[axis]));
    let h = (spot[1] - from.y).atan2(spot[0] - from.x).to_degrees();
    let is_within = wrap_degrees(h - from.h).abs() <= CONE.half_deg;
    is_within.then(|| walls.ray(Pose { h, ..from }, CONE.reach_mm))?
}

/// Two walls that meet squarely, as in a room's corner, send sound back the way that it came.
fn corner_between(one: Hit, other: Hit) -> Option<Point> {
    let height = |at: Point, face: Face| dot(at, face.normal) - dot(face.from, face.normal);
    let is_square = dot(one.face.normal, other.face.normal).abs() < 0.05;
    let is_hollow = height(one.at, other.face) > 0.0 && height(other.at, one.face) > 0.0;
    let drop = height(one.at, other.face);
    let corner = [0, 1].map(|axis| one.at[axis] - drop * other.face.normal[axis]);
    let reaches = |face: Face| distance(face.nearest(corner), corner) < 20.0;
    (is_square && is_hollow && reaches(one.face) && reaches(other.face)).then_some(corner)
}

struct Ear {
    part: Sonar,
    loss: f64,
    errors: Errors,
}

impl Sense for Ear {
    fn read(&mut self, around: &mut dyn Surroundings, _: &mut Sensors) -> f64 {
        let mm = self.errors.measure(&self.part, around);
        (mm.filter(|_| !self.errors.happens(self.loss))).map_or(0.0, f64::round)
    }
}

struct Module {
    name: String,
    index: usize,
    trigger: Pin,
    echo: Lead,
    /// On the trigger.
    drive: Drive,
    /// What a ping would give now.
    echo_us: Micros,
    busy_until: Micros,
    /// While a timer pulses the trigger.
    next_pulse_at: Micros,
    uses: Uses,
}

/// What the program has done with it.
#[derive(Default)]
struct Uses {
    pings: u32,
    /// Triggers that came while it still listened.
    too_soon: u32,
    pulls_trigger: bool,
    drives_echo: bool,
    reads_echo: bool,
}

impl Module {
    fn ping(&mut self, at: Micros, agenda: &mut Agenda) {
        if at < self.busy_until {
            self.uses.too_soon += 1;
            return;
        }
        self.uses.pings += 1;
        self.busy_until = at + BURST_US + self.echo_us;
        agenda.add(at + BURST_US, Stimulus::Pin(self.echo.pin, Input::HIGH));
        agenda.add(self.busy_until, Stimulus::Pin(self.echo.pin, Input::LOW));
    }
}

impl Device for Module {
    fn pins(&self) -> PinSet {
        PinSet::from_iter([self.trigger, self.echo.pin])
    }

    fn answers(&self) -> bool {
        true
    }

    fn begin_tick(&mut self, now: Micros, sensors: &Sensors, agenda: &mut Agenda) {
        self.echo.put(now, Input::LOW, agenda);
        self.echo_us = match sensors.readings[self.index] {
            0.0 => NO_ECHO_US,
            mm => (mm * US_PER_MM).round() as Micros,
        };
        if let Drive::Wave(wave) = self.drive
            && self.next_pulse_at < now + TICK_US
        {
            let at = self.next_pulse_at.max(now);
            self.next_pulse_at = at + wave.period_us as Micros;
            self.ping(at, agenda);
        }
    }

    fn driven(&mut self, at: Micros, pin: Pin, drive: Drive, agenda: &mut Agenda) {
        if pin != self.trigger {
            self.uses.drives_echo |= matches!(drive, Drive::Low | Drive::High);
            return;
        }
        self.uses.pulls_trigger |= drive == Drive::PullUp;
        if std::mem::replace(&mut self.drive, drive) == Drive::High {
            self.ping(at, agenda);
        }
    }

    fn end_tick(&mut self, _: Micros, span: &Span) {
        self.uses.reads_echo |= PinSet(span.read.0 | span.armed.0).contains(self.echo.pin);
    }

    fn misuse(&self, chip: Chip) -> Option<String> {
        let [trigger, echo] = [self.trigger, self.echo.pin].map(|pin| chip.name_of(pin));
        let (name, uses) = (&self.name, &self.uses);
        Some(if uses.pings == 0 && uses.drives_echo {
            format!(
                "It drives pin {echo}, the echo of the sonar {name}, and never pulses its trigger on pin \
                 {trigger}. Are they swapped? Try `trigger = {echo}` and `pin = {trigger}`."
            )
        } else if uses.pings == 0 && uses.pulls_trigger {
            format!(
                "It never sets pin {trigger}, the trigger of the sonar {name}, as output, so no ping is sent."
            )
        } else if uses.pings == 0 && uses.reads_echo {
            format!(
                "It waits for an echo from the sonar {name} on pin {echo}, and never pulses its trigger on pin {trigger}."
            )
        } else if uses.pings > 0 && uses.drives_echo && !uses.reads_echo {
            format!(
                "It sets pin {echo}, the echo of the sonar {name}, as output. Make it an input."
            )
        } else if uses.pings > 1 && !uses.reads_echo {
            format!("It triggers the sonar {name}, and never reads its echo on pin {echo}.")
        } else if uses.too_soon > uses.pings / 10 + 2 {
            format!(
                "It triggered the sonar {name} {} times while that still listened, which sends no ping. With \
                 no echo it listens for 38 ms: leave 60 ms between pings.",
                uses.too_soon
            )
        } else {
            return None;
        })
    }
}
