//! The real window, under Xvfb.

mod cave;
mod desktop;
mod editors;
mod shell;
mod simulator;
mod twin;
mod workbench;
