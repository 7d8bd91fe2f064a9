//! The cave drawn in characters.

use std::collections::BTreeMap;

use crate::cave::{Flat, Hazard, Hunt, Known, Mark, Notebook, Room};

const COLUMNS: usize = 77;
const ROWS: usize = 27;
/// Kept clear at each side, for the labels.
const MARGIN: usize = 4;
/// How many tunnels out the tree goes, in a cave that cannot be drawn flat.
const TREE_DEPTH: usize = 3;

/// A shape that has a name is drawn flat; any other cave as the tunnels that branch from the player's room.
pub(super) fn draw(hunt: &Hunt, book: &Notebook, marks: &BTreeMap<Room, Mark>) -> String {
    let initial = |name: &str| name[..1].to_owned();
    let label = |room: Room| {
        let mark = marks
            .get(&room)
            .map(|mark| format!("={}", initial(mark.name()).to_uppercase()));
        let mark = mark.unwrap_or_default();
        match book.rooms.get(&room) {
            Some(Known::Visited { warnings, .. }) => {
                let signs: String = warnings
                    .iter()
                    .map(|sign| initial(Hazard::name(*sign)))
                    .collect();
                match room == hunt.room() {
                    true => format!("<{room}>{signs}{mark}"),
                    false => format!("[{room}]{signs}{mark}"),
                }
            }
            Some(Known::Holds(hazard)) => {
                format!(" {room}!{} ", initial(hazard.name()).to_uppercase())
            }
            _ => format!(" {room}{mark} "),
        }
    };
    let picture = match Flat::of(hunt.map()) {
        Some(flat) => plan(hunt, &flat, label),
        None => {
            let mut tree = format!("{}\n", label(hunt.room()));
            branch(hunt, &[hunt.room()], "", &label, &mut tree);
            tree
        }
    };
    picture + "\n<you>  [visited]  w p b: warnings there  =W =P =B =S: your marks  !P !B: met\n"
}

fn plan(hunt: &Hunt, flat: &Flat, label: impl Fn(Room) -> String) -> String {
    let map = hunt.map();
    let rooms = map.rooms().map(&label).zip(flat.rooms.iter().copied());
    let again = |to: usize| format!("({})", label(map.room(to)).trim());
    let wrapped = flat.wraps.iter().map(|wrap| (again(wrap.to), wrap.end));
    let labels: Vec<(String, [f64; 2])> = rooms.chain(wrapped).collect();
    let share = |point: [f64; 2], axis: usize| {
        let along = labels.iter().map(|label| label.1[axis]);
        let least = along.clone().fold(f64::MAX, f64::min);
        (point[axis] - least) / (along.fold(f64::MIN, f64::max) - least)
    };
    let place = |point| {
        [
            (MARGIN as f64 + share(point, 0) * (COLUMNS - 1 - 2 * MARGIN) as f64).round(),
            ((1.0 - share(point, 1)) * (ROWS - 1) as f64).round(),
        ]
    };
    let mut sheet = [[' '; COLUMNS]; ROWS];
    for from in 0..map.size() {
        let is_drawn_here = |&to: &usize| to > from || flat.end(from, to) != flat.rooms[to];
        for to in map.exits(from).into_iter().filter(is_drawn_here) {
            let [[x, y], [to_x, to_y]] = [flat.rooms[from], flat.end(from, to)].map(place);
            let steps = ((to_x - x).abs() / 2.0).max((to_y - y).abs()).round();
            for share in (1..steps as usize).map(|step| step as f64 / steps) {
                sheet[(y + (to_y - y) * share).round() as usize]
                    [(x + (to_x - x) * share).round() as usize] = '.';
            }
        }
    }
    for (label, point) in &labels {
        let [x, y] = place(*point).map(|cell| cell as usize);
        let first = x.saturating_sub(label.len() / 2).min(COLUMNS - label.len());
        (sheet[y][first..].iter_mut().zip(label.chars())).for_each(|(cell, sign)| *cell = sign);
    }
    let rows = sheet.map(|row| String::from_iter(row).trim_end().to_owned() + "\n");
    match flat.wraps.is_empty() {
        true => rows.concat(),
        false => {
            rows.concat()
                + "\nThe map wraps round: a room in (brackets) is the one on the far side."
        }
    }
}

fn branch(
    hunt: &Hunt,
    path: &[Room],
    indent: &str,
    label: &impl Fn(Room) -> String,
    tree: &mut String,
) {
    let exits = hunt.map().tunnels(path[path.len() - 1]).into_iter();
    let onward: Vec<Room> = exits
        .filter(|exit| path.iter().nth_back(1) != Some(exit))
        .collect();
    for (index, &room) in onward.iter().enumerate() {
        *tree += &format!("{indent} +--{}\n", label(room).trim_end());
        if path.len() < TREE_DEPTH && !path.contains(&room) {
            let stem = if index + 1 < onward.len() {
                " |  "
            } else {
                "    "
            };
            branch(
                hunt,
                &[path, &[room]].concat(),
                &format!("{indent}{stem}"),
                label,
                tree,
            );
        }
    }
}
