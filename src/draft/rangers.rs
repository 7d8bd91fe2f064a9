//! Where the parts that look for walls are likely to point.

use super::Study;
use super::inputs::Kind;
use super::words::Meaning;
use crate::chip::Pin;

pub(super) struct Ranger {
    /// The pin that it is known by, unless it is alone on the bus.
    pub pin: Option<Pin>,
    /// `None` for one on the bus.
    pub kind: Option<Kind>,
    pub facing_deg: i32,
    pub servo: Option<Pin>,
    pub emitter: Option<Pin>,
}

pub(super) fn aim(study: &Study, inputs: &[(Pin, Kind)], motor_pins: &[Pin]) -> Vec<Ranger> {
    let Study { names, usage, .. } = study;
    let wired = inputs.iter().filter(|(_, kind)| kind.is_a_ranger());
    let mut parts = Vec::from_iter(wired.map(|&(pin, kind)| (Some(pin), Some(kind))));
    let mut shutdowns = Vec::from_iter(names.pins_that_mean(Meaning::Shutdown));
    shutdowns.sort_by_key(|&pin| study.place_of(pin));
    let on_the_bus = usage.rangers_on_the_bus.min(1).max(shutdowns.len());
    parts.extend(
        (0..on_the_bus)
            .filter(|_| usage.rangers_on_the_bus > 0)
            .map(|at| (shutdowns.get(at).copied(), None)),
    );

    let labels = |pin: Option<Pin>, kind: Option<Kind>| {
        let trigger = kind.and_then(Kind::trigger);
        pin.into_iter().chain(trigger).map(|pin| names.of(pin))
    };
    let side = |pin, kind| {
        labels(pin, kind)
            .map(|label| i32::from(label.sensors_side()))
            .sum::<i32>()
            .signum()
    };
    let is_named = parts.iter().any(|&(pin, kind)| side(pin, kind) != 0);
    // With nothing that looks ahead, those named for a side must do that too.
    let has_a_front = parts.iter().any(|&(pin, kind)| {
        side(pin, kind) == 0 || labels(pin, kind).any(|label| label.has(Meaning::Middle))
    });
    let mut servo = usage.servos.iter().find(|pin| !motor_pins.contains(pin));
    let (count, mut rangers) = (parts.len() as i32, Vec::new());
    for (at, (pin, kind)) in (0..).zip(parts) {
        let means = |meaning| labels(pin, kind).any(|label| label.words.has(meaning));
        let widest = if has_a_front && count > 2 { 90 } else { 25 };
        let facing_deg = match side(pin, kind) {
            0 if means(Meaning::Backward) => 180,
            0 if is_named || count == 1 => 0,
            0 => widest - 2 * widest * at / (count - 1),
            side if means(Meaning::Middle) => 10 * side,
            side if kind == Some(Kind::IrWall) => 60 * side,
            side if kind == Some(Kind::Obstacle) && !names.program.has(Meaning::Maze) => 25 * side,
            side => widest * side,
        };
        let emitters = names
            .pins_that_mean(Meaning::Emitter)
            .filter(|&pin| usage.outputs.contains(pin));
        let agreement = |&emitter: &Pin| {
            let label = names.of(emitter);
            i32::from(label.side()) * side(pin, kind)
                + i32::from(label.has(Meaning::Middle) == means(Meaning::Middle))
        };
        rangers.push(Ranger {
            emitter: emitters
                .max_by_key(agreement)
                .filter(|_| kind == Some(Kind::IrWall)),
            servo: servo.take_if(|_| facing_deg == 0),
            pin,
            kind,
            facing_deg,
        });
    }
    rangers
}
