//! What the robot drives on: the arena's three floors, and courses drawn as pictures.

use std::io::Cursor;
use std::sync::Arc;

use image::{DynamicImage, GrayImage, ImageDecoder, ImageReader, Limits, Luma};

use super::parts::table::{Table, parse_document};
use super::{Grid, Pose};
use crate::arena::Size;
use crate::text::{InputError, UNREADABLE};

/// A floor sensor averages over a patch this wide.
const SPOT_MM: f64 = 6.0;
/// A picture is shrunk to this, which a sensor's spot still spans three times.
const FINEST_PIXEL_MM: f64 = 2.0;
const MAX_PICTURE_SIDE: u32 = 10_000;
const MAX_WAYPOINTS: usize = 1000;
const OVAL: &str = "picture = 'oval'
width_mm = 2000
start = { x = 1000, y = 200, h = 0 }
waypoints = [[1800, 700], [1000, 1200], [200, 700], [1000, 200]]";

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Floor {
    /// White lines between the squares, on black.
    #[default]
    Grid,
    GridBlack,
    /// Black lines that join the squares' centres, on white.
    Paths,
    Course(Arc<Course>),
}

/// Places are in millimetres from the picture's bottom left.
#[derive(Debug, PartialEq)]
pub(crate) struct Course {
    pub picture: GrayImage,
    pub width_mm: f64,
    pub start: Pose,
    pub waypoints: Vec<[f64; 2]>,
    pub radius_mm: f64,
    /// How white most of it is.
    pub background: f64,
}

impl Floor {
    pub const NAMES: &str = "grid, grid-black, paths or oval";

    pub fn named(name: &str, grid: Grid) -> Option<Self> {
        Some(match name {
            "grid" => Self::Grid,
            "grid-black" => Self::GridBlack,
            "paths" => Self::Paths,
            "oval" => Self::Course(Arc::new(
                Course::parse(OVAL, |_| Ok(draw_oval(grid.line_mm))).ok()?,
            )),
            _ => return None,
        })
    }

    pub fn course(&self) -> Option<&Arc<Course>> {
        match self {
            Self::Course(course) => Some(course),
            _ => None,
        }
    }

    /// The share of a sensor's spot that is white.
    pub fn whiteness(&self, grid: Grid, size: Size, (x, y): (f64, f64)) -> f64 {
        let half = grid.square_mm / 2.0;
        match self {
            Self::Grid => on_lines(grid, [size.columns, size.rows], (x, y)),
            Self::GridBlack => 1.0 - on_lines(grid, [size.columns, size.rows], (x, y)),
            // The borders of a board one square smaller, moved by half a square.
            Self::Paths => {
                1.0 - on_lines(
                    grid,
                    [size.columns - 1, size.rows - 1],
                    (x - half, y - half),
                )
            }
            Self::Course(course) => course.whiteness(x, y),
        }
    }

    /// How white the floor is away from its lines.
    pub fn background(&self) -> f64 {
        match self {
            Self::Grid => 0.0,
            Self::GridBlack | Self::Paths => 1.0,
            Self::Course(course) => course.background,
        }
    }
}

/// The share of a spot that lies on the borders of so many squares. They run round the rim, and no further.
fn on_lines(grid: Grid, [columns, rows]: [i32; 2], (x, y): (f64, f64)) -> f64 {
    let half_line = grid.line_mm / 2.0;
    let covered = |mm: f64, from: f64, to: f64| {
        ((mm + SPOT_MM / 2.0).min(to) - (mm - SPOT_MM / 2.0).max(from)).max(0.0) / SPOT_MM
    };
    let [(on_x, inside_x), (on_y, inside_y)] = [(x, columns), (y, rows)].map(|(mm, squares)| {
        let far_rim = (f64::from(squares) - 0.5) * grid.square_mm;
        let inside = covered(mm, -grid.square_mm / 2.0 - half_line, far_rim + half_line);
        (
            covered(grid.past_line(mm), -half_line, half_line).min(inside),
            inside,
        )
    });
    on_x * inside_y + on_y * inside_x - on_x * on_y
}

/// Two straights of 600 mm, joined by half circles of radius 500.
fn draw_oval(line_mm: f64) -> GrayImage {
    GrayImage::from_fn(1000, 700, |column, row| {
        let [x, y] = [column, row].map(|pixel| (f64::from(pixel) + 0.5) * FINEST_PIXEL_MM);
        let off_line = (((x - 1000.0).abs() - 300.0).max(0.0).hypot(y - 700.0) - 500.0).abs();
        let white = ((off_line - line_mm / 2.0) / FINEST_PIXEL_MM + 0.5).clamp(0.0, 1.0);
        Luma([(255.0 * white) as u8])
    })
}

/// Reads a PNG or a JPEG, the way up that it is shown. What is transparent is white paper.
pub(crate) fn decode_picture(bytes: &[u8]) -> Result<GrayImage, InputError> {
    let decode = || -> image::ImageResult<DynamicImage> {
        let (mut reader, mut limits) = (
            ImageReader::new(Cursor::new(bytes)).with_guessed_format()?,
            Limits::default(),
        );
        (limits.max_image_width, limits.max_image_height) =
            (Some(MAX_PICTURE_SIDE), Some(MAX_PICTURE_SIDE));
        reader.limits(limits);
        let mut decoder = reader.into_decoder()?;
        let orientation = decoder.orientation()?;
        let mut picture = DynamicImage::from_decoder(decoder)?;
        picture.apply_orientation(orientation);
        Ok(picture)
    };
    let picture = decode().map_err(|error| {
        InputError::new(format!("cannot be read ({error}); save it as PNG or JPEG, at most {MAX_PICTURE_SIDE} pixels a side"))
    })?;
    let picture = picture.into_luma_alpha8();
    Ok(GrayImage::from_fn(
        picture.width(),
        picture.height(),
        |x, y| {
            let [grey, opacity] = picture.get_pixel(x, y).0.map(u32::from);
            Luma([(255 - (255 - grey) * opacity / 255) as u8])
        },
    ))
}

impl Course {
    /// Reads a course file. `open` gives the picture that it names.
    pub fn parse(
        text: &str,
        open: impl FnOnce(&str) -> Result<GrayImage, InputError>,
    ) -> Result<Self, InputError> {
        let text = &text.replace(UNREADABLE, " ");
        let document = parse_document(text)?;
        let file = Table::root(text, "a course", &document).only(&[
            "picture",
            "width_mm",
            "start",
            "waypoints",
            "radius_mm",
        ])?;
        let width_mm = file.required(
            "width_mm",
            file.number("width_mm", 100.0..=20_000.0)?,
            "2000",
        )?;
        let name = file.required("picture", file.text("picture")?, "\"track.png\"")?;
        let mut picture =
            open(name).map_err(|error| file.mistake_in("picture", error.to_string()))?;
        let height_mm = width_mm * f64::from(picture.height()) / f64::from(picture.width());
        if !(100.0..=20_000.0).contains(&height_mm) {
            return Err(file.wrong(
                "width_mm",
                "a width that makes the picture from 100 to 20000 mm high",
            ));
        }
        let [columns, rows] = [width_mm, height_mm].map(|mm| (mm / FINEST_PIXEL_MM).round() as u32);
        if columns < picture.width() {
            picture = image::imageops::thumbnail(&picture, columns, rows);
        }

        const START: &str = "{ x = 1000, y = 200, h = 0 }";
        let start = file
            .required("start", file.table("start", "start", START)?, START)?
            .only(&["x", "y", "h"])?;
        let wanted = format!(
            "1 to {MAX_WAYPOINTS} places as [[x, y], [x, y]], within {width_mm:.0} by {height_mm:.0} mm"
        );
        let waypoints = file.read("waypoints", &wanted, |list| {
            let place = |pair: &toml::Spanned<toml::de::DeValue>| {
                let numbers: Option<Vec<f64>> = pair
                    .get_ref()
                    .as_array()?
                    .iter()
                    .map(|mm| file.as_number(mm))
                    .collect();
                let [x, y] = numbers?.try_into().ok()?;
                ((0.0..=width_mm).contains(&x) && (0.0..=height_mm).contains(&y)).then_some([x, y])
            };
            let places: Option<Vec<[f64; 2]>> =
                list.get_ref().as_array()?.iter().map(place).collect();
            places.filter(|places| (1..=MAX_WAYPOINTS).contains(&places.len()))
        })?;
        let mut greys = picture.as_raw().clone();
        let middle = greys.len() / 2;
        Ok(Self {
            background: f64::from(*greys.select_nth_unstable(middle).1) / 255.0,
            picture,
            width_mm,
            start: Pose {
                x: start.required("x", start.number("x", 0.0..=width_mm)?, "1000")?,
                y: start.required("y", start.number("y", 0.0..=height_mm)?, "200")?,
                h: start.number("h", -360.0..=360.0)?.unwrap_or(0.0),
            },
            waypoints: file.required("waypoints", waypoints, "[[1800, 700], [200, 700]]")?,
            radius_mm: file.number("radius_mm", 1.0..=5000.0)?.unwrap_or(100.0),
        })
    }

    pub fn size_mm(&self) -> [f64; 2] {
        [
            self.width_mm,
            self.pixel_mm() * f64::from(self.picture.height()),
        ]
    }

    pub fn pixel_mm(&self) -> f64 {
        self.width_mm / f64::from(self.picture.width())
    }

    pub fn contains(&self, x: f64, y: f64) -> bool {
        let [width, height] = self.size_mm();
        (0.0..=width).contains(&x) && (0.0..=height).contains(&y)
    }

    /// Beyond the picture, the floor goes on in its commonest shade.
    fn whiteness(&self, x: f64, y: f64) -> f64 {
        let ([width, height], step) = (self.size_mm(), SPOT_MM / 3.0);
        let at = |index: i32| {
            let (x, y) = (
                x + step * f64::from(index % 3 - 1),
                y + step * f64::from(index / 3 - 1),
            );
            let pixel = image::imageops::sample_bilinear(
                &self.picture,
                (x / width) as f32,
                (1.0 - y / height) as f32,
            );
            pixel.map_or(self.background, |Luma([grey])| f64::from(grey) / 255.0)
        };
        (0..9).map(at).sum::<f64>() / 9.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{decode_text, fuzz};

    fn whiteness(floor: &str, point: (f64, f64)) -> f64 {
        Floor::named(floor, Grid::default()).unwrap().whiteness(
            Grid::default(),
            Size::STANDARD,
            point,
        )
    }

    #[test]
    fn lines_lie_between_squares_and_stop_at_the_rim() {
        for (point, expected) in [
            ((0.0, 0.0), 0.0),
            ((150.0, 0.0), 1.0),
            ((300.0, 450.0 + 9.5), 0.5),
            ((150.0 - 9.5, 150.0 - 9.5), 0.75),
            ((-150.0, 20.0), 1.0),
            ((1050.0, 900.0), 1.0),
            ((1350.0, 900.0), 0.0),
            ((150.0, -200.0), 0.0),
        ] {
            assert_eq!(whiteness("grid", point), expected, "{point:?}");
            assert_eq!(whiteness("grid-black", point), 1.0 - expected, "{point:?}");
        }
    }

    #[test]
    fn paths_join_the_centres_and_go_no_further() {
        let points = [
            (0.0, 0.0),
            (150.0, 900.0),
            (600.0, 450.0),
            (150.0, 150.0),
            (-30.0, 0.0),
            (900.0, 930.0),
        ];
        assert_eq!(
            points.map(|point| whiteness("paths", point)),
            [0.0, 0.0, 0.0, 1.0, 1.0, 1.0]
        );
    }

    #[test]
    fn the_oval_runs_through_its_waypoints() {
        let oval = Floor::named("oval", Grid::default()).unwrap();
        for &[x, y] in &oval.course().unwrap().waypoints {
            assert_eq!(oval.whiteness(Grid::default(), Size::STANDARD, (x, y)), 0.0);
        }
        assert!((whiteness("oval", (1000.0, 209.5)) - 0.5).abs() < 0.05);
        assert_eq!(
            [
                whiteness("oval", (1000.0, 700.0)),
                whiteness("oval", (-50.0, 0.0))
            ],
            [1.0; 2]
        );
    }

    #[test]
    fn a_pictures_top_is_north_and_what_is_clear_is_white() {
        let top_black = image::GrayAlphaImage::from_fn(20, 14, |_, row| {
            [0, if row < 4 { 255 } else { 0 }].into()
        });
        let mut png = Cursor::new(Vec::new());
        top_black
            .write_to(&mut png, image::ImageFormat::Png)
            .unwrap();
        let course = Course::parse(OVAL, |_| decode_picture(png.get_ref())).unwrap();
        assert_eq!(
            [
                course.whiteness(500.0, 1300.0),
                course.whiteness(500.0, 100.0)
            ],
            [0.0, 1.0]
        );
    }

    #[test]
    fn fuzz_courses() {
        fuzz::run(&[OVAL.as_bytes()], |bytes| {
            match Course::parse(&decode_text(bytes), |_| Ok(GrayImage::new(10, 7))) {
                Ok(course) => assert!(
                    course
                        .waypoints
                        .iter()
                        .all(|&[x, y]| course.whiteness(x, y) == 0.0)
                ),
                Err(error) => assert!(error.line.is_some()),
            }
        });
    }
}
