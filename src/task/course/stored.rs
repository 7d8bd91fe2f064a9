//! A course as a recording keeps it.

use std::io::Cursor;

use image::ImageFormat;
use image::imageops::thumbnail;

use super::{Course, CourseFile};
use crate::task::decode_picture;
use crate::text::InputError;

/// Even a photograph of this size fits in one message of a recording.
const MAX_SIDE: u32 = 1000;

/// A course file, and any picture as PNG.
pub(super) type Stored = (String, Vec<u8>);

impl From<Course> for Stored {
    fn from(Course { file, mat, .. }: Course) -> Self {
        if file.picture.is_none() {
            return (file.to_toml(), Vec::new());
        }
        let (width, height) = mat.picture.dimensions();
        let shrink = width.max(height).div_ceil(MAX_SIDE);
        // Rounding the height up keeps every waypoint on the picture.
        let small = thumbnail(
            &mat.picture,
            (width / shrink).max(1),
            height.div_ceil(shrink),
        );
        let mut png = Cursor::new(Vec::new());
        (small.write_to(&mut png, ImageFormat::Png)).expect("memory takes any grey picture");
        // Its tape is in the picture by now.
        let file = CourseFile {
            lines: Vec::new(),
            curves: Vec::new(),
            ..CourseFile::clone(&file)
        };
        (file.to_toml(), png.into_inner())
    }
}

impl TryFrom<Stored> for Course {
    type Error = InputError;

    fn try_from((text, png): Stored) -> Result<Self, InputError> {
        Self::parse(&text, |_| decode_picture(&png))
    }
}
