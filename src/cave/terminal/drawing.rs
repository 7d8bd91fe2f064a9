//! The cave drawn in characters.

use crate::cave::{Hunt, Known, Notebook, Room, solid};

const COLUMNS: usize = 73;
const ROWS: usize = 27;
/// How many tunnels out the tree goes, in a cave that cannot be drawn flat.
const TREE_DEPTH: usize = 3;

/// A dodecahedron as its three rings; any other cave as the tunnels that branch from the player's room.
pub(super) fn draw(hunt: &Hunt, book: &Notebook) -> String {
    let label = |room: Room| match book.rooms.get(&room) {
        _ if room == hunt.room() => format!("<{room}>"),
        Some(Known::Visited { .. }) => format!("[{room}]"),
        Some(Known::Holds(_)) => format!("!{room}!"),
        _ => format!(" {room} "),
    };
    let picture = rings(hunt, label).unwrap_or_else(|| {
        let mut tree = format!("{}\n", label(hunt.room()));
        branch(hunt, &[hunt.room()], "", &label, &mut tree);
        tree
    });
    picture + "\n<you>  [visited]  !hazard!\n"
}

fn rings(hunt: &Hunt, label: impl Fn(Room) -> String) -> Option<String> {
    let map = hunt.map();
    let place = |room| {
        let [x, y] = solid::flat_position(map.vertex(room)?);
        Some([
            (x / 1.03 + 1.0) / 2.0 * (COLUMNS - 1) as f64,
            (1.0 - y) / 1.81 * (ROWS - 1) as f64,
        ])
    };
    let mut sheet = [[' '; COLUMNS]; ROWS];
    for room in map.rooms() {
        for exit in map.tunnels(room).into_iter().filter(|&exit| exit > room) {
            let ([x, y], [to_x, to_y]) = (place(room)?, place(exit)?);
            let steps = ((to_x - x).abs() / 2.0).max((to_y - y).abs()).round();
            for share in (1..steps as usize).map(|step| step as f64 / steps) {
                sheet[(y + (to_y - y) * share).round() as usize]
                    [(x + (to_x - x) * share).round() as usize] = '.';
            }
        }
    }
    for room in map.rooms() {
        let ([x, y], label) = (place(room)?, label(room));
        let first = (x.round() as usize)
            .saturating_sub(label.len() / 2)
            .min(COLUMNS - label.len());
        (sheet[y.round() as usize][first..]
            .iter_mut()
            .zip(label.chars()))
        .for_each(|(cell, sign)| *cell = sign);
    }
    Some(
        sheet
            .map(|row| String::from_iter(row).trim_end().to_owned() + "\n")
            .concat(),
    )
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
