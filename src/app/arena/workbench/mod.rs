//! The workbench: from a program to its odds.

mod editing;
mod floor_editor;
mod robot_editor;
