//! The cave, played in the real window.
