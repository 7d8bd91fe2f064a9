//! The real window, under Xvfb.

mod cave;
mod desktop;
mod shell;
mod simulator;
mod twin;
mod workbench;
