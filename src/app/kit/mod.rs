//! What every screen is drawn with: colours, widgets, icons, and two ways to model.

pub(crate) mod facets;
pub(crate) mod icons;
pub(crate) mod mesh;
pub(crate) mod noise;
pub(crate) mod sculpt;
pub(crate) mod theme;
pub(crate) mod widgets;
