//! A photo of a track, with its light evened out. A robot lights the floor itself, and sees no shadow.

use std::io::Cursor;

use image::imageops::{FilterType, resize, thumbnail};
use image::{GrayImage, ImageFormat, Luma};

use super::Picture;
use crate::bundle::place;

const ENDING: &str = "-even.png";
/// The ground's shade is judged on a copy of this many cells a side, from those within reach of each.
const CELLS: u32 = 48;
const REACH: u32 = 7;
/// Less than this between tape and ground is no track.
const LEAST_CONTRAST: f32 = 15.0;
/// Of the way from the ground's shade to the tape's, this much at each end is only grain.
const GRAIN: f32 = 0.25;
/// A mat with less bare ground than this is a design, whose greys are meant.
const LEAST_BARE_SHARE: f32 = 0.7;

impl Picture {
    /// If it is a photo of tape on a plain ground, the same in black and white. `pixels` are its own, at any size.
    pub fn evened(&self, pixels: &GrayImage) -> Option<Self> {
        let is_a_photo = image::guess_format(&self.bytes).ok() == Some(ImageFormat::Jpeg);
        let even = is_a_photo.then(|| evened(pixels))??;
        let mut png = Cursor::new(Vec::new());
        even.write_to(&mut png, ImageFormat::Png).ok()?;
        Some(Self {
            name: format!("{}{ENDING}", place::stem(&self.name)),
            bytes: png.into_inner().into(),
        })
    }

    pub fn is_evened(&self) -> bool {
        self.name.ends_with(ENDING)
    }
}

fn evened(photo: &GrayImage) -> Option<GrayImage> {
    let ground = ground_of(photo)?;
    let is_pure = |shade: &Luma<u8>| !(12..=243).contains(&shade.0[0]);
    if ground.pixels().all(is_pure) {
        return None;
    }
    let ground = resize(&ground, photo.width(), photo.height(), FilterType::Triangle);
    let pairs =
        || (photo.iter().zip(ground.iter())).map(|(&it, &bare)| (f32::from(it), f32::from(bare)));
    let [darkest, lightest] = extremes(pairs().map(|(it, bare)| it - bare));
    let is_tape_dark = -darkest > lightest;
    if lightest.max(-darkest) < LEAST_CONTRAST {
        return None;
    }
    // Light multiplies, so against the ground the tape has the same share everywhere.
    let shares = || pairs().map(|(it, bare)| (it - bare) / bare.max(1.0));
    let tape = extremes(shares())[usize::from(!is_tape_dark)];
    let shade = |share: f32| {
        let cover = ((share / tape - GRAIN) / (1.0 - 2.0 * GRAIN)).clamp(0.0, 1.0);
        (255.0 * if is_tape_dark { 1.0 - cover } else { cover }).round() as u8
    };
    let bare = shares()
        .filter(|share| (share / tape).abs() < GRAIN)
        .count();
    let even = GrayImage::from_vec(photo.width(), photo.height(), shares().map(shade).collect());
    even.filter(|even| bare as f32 >= LEAST_BARE_SHARE * even.len() as f32)
}

/// A median passes over tape, and follows the edge of a shadow.
fn ground_of(photo: &GrayImage) -> Option<GrayImage> {
    let cells =
        (photo.width().min(photo.height()) >= CELLS).then(|| thumbnail(photo, CELLS, CELLS))?;
    let near = |middle: u32| middle.saturating_sub(REACH)..CELLS.min(middle + REACH + 1);
    Some(GrayImage::from_fn(CELLS, CELLS, |x, y| {
        let places = near(y).flat_map(|row| near(x).map(move |column| (column, row)));
        let mut shades = Vec::from_iter(places.map(|place| cells[place].0));
        shades.sort_unstable();
        Luma(shades[shades.len() / 2])
    }))
}

/// The least and the greatest, but for one in 200 at each end.
fn extremes(values: impl Iterator<Item = f32>) -> [f32; 2] {
    let mut values = Vec::from_iter(values);
    let strays = values.len() / 200;
    [strays, values.len() - 1 - strays]
        .map(|rank| *values.select_nth_unstable_by(rank, f32::total_cmp).1)
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn is_taped(x: u32, y: u32) -> bool {
        (f64::from(x) - 120.0).hypot(1.4 * (f64::from(y) - 90.0)) as u32 / 4 == 25
    }

    /// The light falls by half from left to right, so that its white ends darker than mid-grey.
    fn photo_of(reflects: impl Fn(u32, u32) -> f64) -> GrayImage {
        let mut grain = ChaCha8Rng::seed_from_u64(1);
        GrayImage::from_fn(240, 180, |x, y| {
            let light = 240.0 - f64::from(x) / 2.0;
            Luma([(light * reflects(x, y) + grain.random_range(-2.0..2.0)) as u8])
        })
    }

    #[test]
    fn tape_and_ground_come_out_black_and_white_in_light_and_in_shadow() {
        for [ground, tape] in [[0.85, 0.2], [0.2, 0.85]] {
            let reflects = |x, y| if is_taped(x, y) { tape } else { ground };
            let even = evened(&photo_of(reflects)).unwrap();
            for (x, y, Luma([shade])) in even.enumerate_pixels() {
                let pure = if reflects(x, y) > 0.5 { 255 } else { 0 };
                assert!(shade.abs_diff(pure) < 25, "{shade} at {x}, {y}");
            }
        }
    }

    #[test]
    fn a_bare_floor_a_design_and_a_clean_drawing_are_left_as_they_are() {
        let stripes = photo_of(|x, _| [0.2, 0.55, 0.9][x as usize / 10 % 3]);
        let drawing = GrayImage::from_fn(240, 180, |x, y| Luma([255 * u8::from(!is_taped(x, y))]));
        for picture in [
            photo_of(|_, _| 0.8),
            stripes,
            drawing,
            GrayImage::new(3, 900),
        ] {
            assert!(evened(&picture).is_none());
        }
    }
}
