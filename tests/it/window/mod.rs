//! The real window, under Xvfb.

mod cave;
mod desktop;
