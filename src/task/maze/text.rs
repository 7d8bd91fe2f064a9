//! The text format of micromouseonline/mazefiles.

use super::{Cell, MazeFile};
use crate::task::origin::Line;
use crate::text::keys::Read;
use crate::text::{InputError, quoted};

const POSTS: [char; 4] = ['o', 'O', '+', '.'];
/// From one post to the next, in characters.
const PITCH: usize = 4;

/// One line of the drawing.
struct Row {
    line: usize,
    marks: Vec<char>,
}

fn has_posts(line: &str) -> bool {
    let rest = line.trim_start().strip_prefix(POSTS);
    rest.is_some_and(|rest| {
        rest.starts_with("--") || (rest.strip_prefix("   ")).is_some_and(|on| on.starts_with(POSTS))
    })
}

fn is_remark(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

/// Without any title, notes, blank lines or indent.
fn rows(text: &str) -> Vec<Row> {
    let is_drawn = |line: &str| has_posts(line) || line.contains('|');
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !is_remark(line));
    let mut lines = Vec::from_iter(lines.skip_while(|(_, line)| !is_drawn(line)));
    while lines.pop_if(|(_, line)| !is_drawn(line)).is_some() {}
    let indent = |line: &str| line.chars().take_while(|c| c.is_whitespace()).count();
    let margin = lines.first().map_or(0, |(_, line)| indent(line));
    let row = |(line, text): (usize, &str)| Row {
        line,
        marks: text.chars().skip(margin.min(indent(text))).collect(),
    };
    lines.into_iter().map(row).collect()
}

impl Row {
    fn mistake(&self, message: impl Into<String>) -> InputError {
        InputError::on_line(self.line, message)
    }

    fn length(&self) -> usize {
        let last = self.marks.iter().rposition(|mark| !mark.is_whitespace());
        last.map_or(0, |last| last + 1)
    }

    /// `width` is the first row's.
    fn check(&self, width: usize, is_posts: bool) -> Read<()> {
        if is_posts != self.marks.first().is_some_and(|mark| POSTS.contains(mark)) {
            return Err(self.mistake(
                "rows of posts, as `o---o   o`, and rows of cells, as `|   |   |`, must take turns, with posts \
                 first and last; add the row that is missing here, or start this one in line with the rest",
            ));
        }
        if self.length() > width || self.marks.len() < width {
            let (length, end) = (self.length(), if is_posts { 'o' } else { '|' });
            return Err(self.mistake(format!(
                "this row is {length} characters long, and the maze's first is {width}; make them the same, \
                 with 3 characters to a cell and `{end}` at the end"
            )));
        }
        Ok(())
    }

    fn stray(&self, at: usize, length: usize, cure: &str) -> InputError {
        let marks = quoted(&String::from_iter(&self.marks[at..at + length]), length);
        self.mistake(format!("column {} has {marks}; {cure}", at + 1))
    }

    fn read_posts(&self, maze: &mut MazeFile, row: usize) -> Read<()> {
        let columns = maze.size()[0];
        for column in 0..=columns {
            let at = column * PITCH;
            if !POSTS.contains(&self.marks[at]) {
                return Err(self.stray(at, 1, "write `o` for every post"));
            }
            if column < columns {
                let is_wall = match self.marks[at + 1..at + PITCH] {
                    ['-', '-', '-'] => true,
                    [' ', ' ', ' '] => false,
                    _ => return Err(self.stray(at + 1, 3, "write `---` for a wall, or 3 spaces")),
                };
                maze.set_run([column, row], 0, is_wall);
            }
        }
        Ok(())
    }

    fn read_cells(&self, maze: &mut MazeFile, row: usize) -> Read<()> {
        let width = maze.size()[0] * PITCH + 1;
        for (at, mark) in self.marks[..width].iter().enumerate() {
            let cell = [at / PITCH, row];
            match (at % PITCH, mark.to_ascii_uppercase()) {
                (0, '|' | ' ') => maze.set_run(cell, 1, *mark == '|'),
                (0, _) => return Err(self.stray(at, 1, "write `|` for a wall, or a space")),
                (_, ' ') => {}
                (_, 'S') if maze.start_line.0.is_some() => {
                    return Err(self.stray(at, 1, "that is a second start, so remove one"));
                }
                (_, 'S') => (maze.start, maze.start_line) = (cell, Line(Some(self.line))),
                (_, 'G') => {
                    maze.goal_line.0.get_or_insert(self.line);
                    maze.goals.push(cell);
                }
                _ => return Err(self.stray(at, 1, "a cell holds `S`, `G` or only spaces")),
            }
        }
        Ok(())
    }
}

impl MazeFile {
    /// Whether it is meant for a maze, whatever its mistake.
    pub fn recognises(text: &str) -> bool {
        text.lines().any(has_posts)
    }

    pub fn parse(text: &str) -> Read<Self> {
        Self::read(&rows(text)).map_err(|error| error.or_not_utf8(text))
    }

    fn read(drawing: &[Row]) -> Read<Self> {
        let [first, .., last] = drawing else {
            let line = drawing.first().map_or(1, |row| row.line);
            let cure = "a maze has rows of posts, as `o---o---o`, with cells between, as `| S   G |`; add them";
            return Err(InputError::on_line(line, cure));
        };
        let width = first.length();
        let (columns, rows) = (width / PITCH, drawing.len() / 2);
        if width % PITCH != 1 || columns == 0 {
            return Err(first.mistake(format!(
                "this row is {width} characters long; put 3 between each post and the next, as in `o---o---o`"
            )));
        }
        if columns.max(rows) > Self::MAX_SIDE {
            return Err(first.mistake(format!(
                "this maze is {columns} by {rows} cells; the limit is {} a side",
                Self::MAX_SIDE
            )));
        }
        for (index, row) in drawing.iter().enumerate() {
            row.check(width, index.is_multiple_of(2))?;
        }
        if drawing.len().is_multiple_of(2) {
            return Err(
                last.mistake("the maze ends here; close it with a row of posts, as `o---o---o`")
            );
        }

        let mut maze = Self::blank(columns, rows);
        let centre = std::mem::take(&mut maze.goals);
        for (index, row) in drawing.iter().enumerate() {
            match index % 2 {
                0 => row.read_posts(&mut maze, rows - index / 2)?,
                _ => row.read_cells(&mut maze, rows - 1 - index / 2)?,
            }
        }
        if maze.goals.is_empty() {
            maze.goals = centre;
            maze.goals.retain(|&goal| goal != maze.start);
        }
        maze.goals.sort_by_key(|&[column, row]| (row, column));
        maze.goals.dedup();
        let line_of = |[_, row]: Cell| drawing[2 * (rows - row) - 1].line;
        maze.start_line = Line(Some(line_of(maze.start)));
        if maze.goals.is_empty() || maze.goals.contains(&maze.start) {
            let cure = "the goal must be apart from the start; write `G` in another cell";
            return Err(maze.start_line.mistake(cure.to_owned()));
        }
        maze.goal_line.0.get_or_insert(line_of(maze.goals[0]));
        Ok(maze)
    }

    pub fn to_text(&self) -> String {
        let ([columns, rows], mut text) = (self.size(), String::new());
        for row in (0..=rows).rev() {
            if row < rows {
                let side = |column| {
                    if self.runs_from([column, row], 1) {
                        '|'
                    } else {
                        ' '
                    }
                };
                for column in 0..columns {
                    text.extend([side(column), ' ', self.letter([column, row]), ' ']);
                }
                text.extend([side(columns), '\n']);
            }
            for column in 0..columns {
                text += if self.runs_from([column, row], 0) {
                    "o---"
                } else {
                    "o   "
                };
            }
            text += "o\n";
        }
        text
    }

    /// `text` with this maze drawn in place of its own. Its title, remarks, indent and posts stay.
    pub fn drawn_in(&self, text: &str) -> String {
        let old = rows(text);
        let (Some(first), Some(last)) = (old.first(), old.last()) else {
            return self.to_text();
        };
        let post = first.marks.first().filter(|mark| POSTS.contains(mark));
        let drawing = (self.to_text()).replace('o', &post.unwrap_or(&'o').to_string());
        let top = text.lines().nth(first.line - 1).unwrap_or_default();
        let indent = &top[..top.len() - top.trim_start().len()];
        let mut new = drawing.lines().map(|row| format!("{indent}{row}\n"));
        // A maze grows and shrinks at its top, so the rows are paired from the bottom.
        let mut lines = Vec::new();
        for (index, line) in Vec::from_iter(text.lines()).iter().enumerate().rev() {
            let is_drawn = (first.line..=last.line).contains(&(index + 1)) && !is_remark(line);
            match is_drawn {
                true => lines.extend(new.next_back()),
                false => lines.push(format!("{line}\n")),
            }
            if index + 1 == first.line {
                lines.extend(new.by_ref().rev());
            }
        }
        lines.into_iter().rev().collect()
    }

    fn letter(&self, cell: Cell) -> char {
        match cell {
            _ if cell == self.start => 'S',
            _ if self.goals.contains(&cell) => 'G',
            _ => ' ',
        }
    }
}
