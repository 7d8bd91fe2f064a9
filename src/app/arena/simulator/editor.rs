//! The board editor: click squares to change them, then run, save or open a board.

use std::path::PathBuf;

use bevy_egui::egui::{Color32, Key, ScrollArea, Slider, TextEdit, Ui};

use super::Simulator;
use crate::app::arena::panels::{self, Desk, keys, viewport};
use crate::app::arena::stage::{Marks, Stage};
use crate::app::kit::{theme, widgets};
use crate::arena::{Board, Rules, Size, Square};
use crate::host::{self, files};
use crate::sim::Mission;
use crate::telemetry::Setup;
use crate::text::InputError;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tool {
    Pit,
    Wumpus,
    Gold,
    Erase,
}

const TOOLS: [(Key, Tool, &str); 4] = [
    (Key::Num1, Tool::Pit, "Pit"),
    (Key::Num2, Tool::Wumpus, "Wumpus"),
    (Key::Num3, Tool::Gold, "Gold"),
    (Key::Num4, Tool::Erase, "Erase"),
];

pub(super) struct Editor {
    board: Board,
    rules: Rules,
    tool: Tool,
    file: String,
    /// A file that may be written over: we saved it, or the user has been warned.
    may_replace: Option<PathBuf>,
    notice: Option<(String, Color32)>,
    marks_before: Marks,
}

impl Editor {
    pub fn open(mission: &Mission, stage: &mut Stage) -> Self {
        let mut names = (1..1000).map(|number| format!("board-{number}.txt"));
        Self {
            board: mission.board,
            rules: mission.rules,
            tool: Tool::Pit,
            file: names.find(|name| !files::exists(name)).unwrap_or_default(),
            may_replace: None,
            notice: None,
            marks_before: std::mem::replace(&mut stage.look.marks, Marks::Percepts),
        }
    }

    /// Saves, unless that would lose another file unasked.
    fn save(&mut self) -> Result<String, InputError> {
        let path = PathBuf::from(self.file.trim());
        let text = self.board.to_file_text();
        Board::parse(&text, self.rules)?;
        if self.may_replace.replace(path.clone()).as_ref() != Some(&path) && files::exists(&path) {
            return Err(InputError::new("exists already; save again to replace it").in_file(path));
        }
        Ok(format!(
            "Saved as {}",
            files::write(&path, text.as_bytes())?.display()
        ))
    }

    fn load(&mut self) -> Result<String, InputError> {
        self.board = files::load_board(self.file.trim(), self.rules)?;
        Ok(format!("Opened {}", self.file.trim()))
    }

    pub fn take_file(&mut self, file: &str) {
        file.clone_into(&mut self.file);
        let opened = self.load();
        self.report(opened);
    }

    fn report(&mut self, result: Result<String, InputError>) {
        self.notice = Some(match result {
            Ok(message) => (message, theme::GOOD),
            Err(error) => (error.to_string(), theme::GOLD),
        });
    }

    fn panel(&mut self, ui: &mut Ui, keys: &mut Vec<Key>) {
        widgets::bold(ui, "Edit the board", 24.0, theme::TEXT);
        widgets::muted(
            ui,
            "Pick a thing, then click squares to place or remove it. The signs show what the robot would sense.",
        );
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for (key, tool, name) in TOOLS {
                keys::button(ui, keys, key, name, self.tool == tool);
            }
        });
        ui.add_space(6.0);
        let mut size = self.board.size;
        ui.spacing_mut().slider_width = ui.available_width() - 140.0;
        for (side, name) in [(&mut size.columns, "columns"), (&mut size.rows, "rows")] {
            ui.add(Slider::new(side, Size::MIN_SIDE..=Size::MAX_SIDE).text(name));
        }
        self.board = resized(self.board, size);

        ui.separator();
        widgets::muted(ui, "File");
        ui.add(
            TextEdit::singleline(&mut self.file)
                .desired_width(f32::INFINITY)
                .margin(6),
        );
        ui.horizontal(|ui| {
            keys::button(ui, keys, Key::S, "Save", false);
            keys::button(ui, keys, Key::O, "Open", false);
        });
        if let Some((message, colour)) = &self.notice {
            ui.colored_label(*colour, message);
        }
    }
}

pub(super) fn show(ui: &mut Ui, keys: &mut Vec<Key>, desk: &mut Desk, simulator: &mut Simulator) {
    let Some(editor) = &mut simulator.editor else {
        return;
    };
    desk.top_bar(ui, |_| {});
    panels::bottom_bar(ui, |ui| {
        panels::button_row(ui, |ui| {
            keys::button(ui, keys, Key::E, "Run this board", true);
            keys::button(ui, keys, Key::Escape, "Cancel", false);
            keys::button(ui, keys, Key::X, "Clear", false);
            keys::button(
                ui,
                keys,
                Key::C,
                &format!("Camera: {}", desk.rig.viewpoint.name()),
                false,
            );
        });
    });
    panels::side_panel(ui, |ui| {
        ScrollArea::vertical().show(ui, |ui| editor.panel(ui, keys));
    });
    match viewport::show(ui, desk) {
        Some(Square::HOME) => editor.report(Err(InputError::new("Home must stay empty."))),
        Some(square) => {
            editor.board = edited(editor.board, editor.rules, editor.tool, square);
            editor.notice = None;
        }
        None => {}
    }
    let setup = Setup {
        size: editor.board.size,
        board: Some(editor.board),
        ..simulator.mission.setup()
    };
    if *desk.stage.setup() != setup || desk.stage.stream.end > 0.0 {
        desk.stage.begin(setup);
    }
}

pub(super) fn obey(key: Key, desk: &mut Desk, simulator: &mut Simulator) {
    let Some(editor) = &mut simulator.editor else {
        return;
    };
    match key {
        Key::O if let Some(page) = host::page() => page.choose_file(),
        Key::S | Key::O => {
            let result = if key == Key::S {
                editor.save()
            } else {
                editor.load()
            };
            editor.report(result);
        }
        Key::X => editor.board = Board::empty(editor.board.size),
        Key::C => keys::obey(desk, key),
        Key::E | Key::Escape => {
            if key == Key::E {
                match Board::parse(&editor.board.to_file_text(), editor.rules) {
                    Ok(board) => simulator.mission.board = board,
                    Err(error) => return editor.report(Err(error)),
                }
            }
            desk.stage.look.marks = editor.marks_before;
            simulator.editor = None;
            simulator.restart(&mut desk.stage);
        }
        _ => {
            editor.tool = TOOLS
                .iter()
                .find(|tool| tool.0 == key)
                .map_or(editor.tool, |tool| tool.1)
        }
    }
}

/// Places the tool's thing, or removes it if it is there already.
fn edited(before: Board, rules: Rules, tool: Tool, square: Square) -> Board {
    let mut board = before;
    if tool == Tool::Erase || !rules.squares_are_shared {
        board = keeping(board, |other| other != square);
    }
    let toggled = |place: Option<Square>| (place != Some(square)).then_some(square);
    match tool {
        Tool::Pit if before.pits.contains(square) => board.pits.remove(square),
        Tool::Pit => board.pits.insert(square),
        Tool::Wumpus => board.wumpus = toggled(before.wumpus),
        Tool::Gold => board.gold = toggled(before.gold),
        Tool::Erase => {}
    }
    board
}

fn resized(board: Board, size: Size) -> Board {
    Board {
        size,
        ..keeping(board, |square| size.contains(square))
    }
}

fn keeping(board: Board, keep: impl Fn(Square) -> bool) -> Board {
    Board {
        size: board.size,
        pits: board.pits.iter().filter(|&square| keep(square)).collect(),
        wumpus: board.wumpus.filter(|&square| keep(square)),
        gold: board.gold.filter(|&square| keep(square)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_clicks(rules: Rules, clicks: &[(Tool, i32, i32)]) -> Board {
        let click =
            |board, &(tool, x, y): &(Tool, i32, i32)| edited(board, rules, tool, Square::new(x, y));
        clicks.iter().fold(
            Board::empty(Size {
                columns: 3,
                rows: 2,
            }),
            click,
        )
    }

    #[test]
    fn things_share_a_square_only_under_the_textbook_rules() {
        let clicks = [(Tool::Pit, 1, 1), (Tool::Wumpus, 1, 1), (Tool::Gold, 1, 1)];
        assert_eq!(after_clicks(Rules::CRABBOT, &clicks).rows(), [".G.", "..."]);
        assert_eq!(
            after_clicks(Rules::AIMA, &clicks).rows(),
            [". WGP .", ". . ."]
        );
    }

    #[test]
    fn a_second_click_removes_and_the_wumpus_moves() {
        let clicks = [
            (Tool::Pit, 1, 0),
            (Tool::Pit, 1, 0),
            (Tool::Wumpus, 0, 1),
            (Tool::Wumpus, 2, 1),
        ];
        assert_eq!(after_clicks(Rules::CRABBOT, &clicks).rows(), ["..W", "..."]);
    }

    #[test]
    fn shrinking_drops_what_no_longer_fits() {
        let board = after_clicks(
            Rules::CRABBOT,
            &[(Tool::Pit, 2, 0), (Tool::Wumpus, 2, 1), (Tool::Gold, 1, 1)],
        );
        let shrunk = resized(
            board,
            Size {
                columns: 2,
                rows: 2,
            },
        );
        assert_eq!(resized(shrunk, board.size).rows(), [".G.", "..."]);
    }
}
