//! The one texture: bold letters for the floor, and the soft shapes that effects are made of.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_egui::egui::epaint::text::{FontDefinitions, Fonts, TextOptions};
use bevy_egui::egui::{Color32, FontId};

/// The atlas is a grid of square cells: the sprites, then the printable ASCII letters.
const CELL: usize = 64;
const COLUMNS: usize = 16;
const SIDE: usize = CELL * COLUMNS;
const HEIGHT: usize = SIDE / 2;
const MIP_LEVELS: u32 = 4;
const FONT_PIXELS: f32 = 46.0;
const LETTER_INSET: [usize; 2] = [8, 5];
/// The light font is smeared by this many pixels each way, to be read from the back of a hall.
const WEIGHT: usize = 3;

#[derive(Clone, Copy)]
pub(super) enum Sprite {
    Solid,
    /// A disc that fades to its edge.
    Glow,
    /// A four-pointed glint.
    Star,
    /// A disc with a soft edge.
    Puff,
}

#[derive(Resource)]
pub(super) struct Atlas {
    pub image: Handle<Image>,
    /// By ASCII code, as a share of the font's size.
    advances: [f32; 128],
}

/// One letter, in units of the font's size, from the middle of the left end of its line.
pub(super) struct Letter {
    pub bounds: Rect,
    pub uv: Rect,
}

impl Sprite {
    const ALL: [Self; 4] = [Self::Solid, Self::Glow, Self::Star, Self::Puff];

    pub fn uv(self) -> Rect {
        cell_uv(self as usize)
    }

    /// The cover at a point, from -1 to 1 each way.
    fn cover(self, point: Vec2) -> f32 {
        let inside = (1.0 - point.length() / 0.9).max(0.0);
        match self {
            Self::Solid => f32::from(point.abs().max_element() < 0.75),
            Self::Glow => inside * inside,
            Self::Star => {
                let spikes = 0.95 - point.x.abs().sqrt() - point.y.abs().sqrt();
                (spikes * 7.0).clamp(0.0, 1.0).max(0.5 * inside.powi(3))
            }
            Self::Puff => (inside * 2.2).min(1.0).powi(2),
        }
    }
}

impl Atlas {
    /// The width of `text`, in units of the font's size.
    pub fn width(&self, text: &str) -> f32 {
        text.bytes().map(|code| self.advance(code)).sum()
    }

    pub fn letters(&self, text: &str) -> impl Iterator<Item = Letter> {
        let mut pen = -(LETTER_INSET[0] as f32) / FONT_PIXELS;
        let side = CELL as f32 / FONT_PIXELS;
        text.bytes().filter(u8::is_ascii).map(move |code| {
            let bounds = Rect::new(pen, -side / 2.0, pen + side, side / 2.0);
            pen += self.advance(code);
            Letter {
                bounds,
                uv: cell_uv(usize::from(code)),
            }
        })
    }

    fn advance(&self, code: u8) -> f32 {
        self.advances.get(usize::from(code)).copied().unwrap_or(0.0)
    }
}

impl FromWorld for Atlas {
    fn from_world(world: &mut World) -> Self {
        let mut cover = vec![0; SIDE * HEIGHT];
        for sprite in Sprite::ALL {
            for (x, y) in (0..CELL).flat_map(|x| (0..CELL).map(move |y| (x, y))) {
                let point = (Vec2::new(x as f32, y as f32) + 0.5) / CELL as f32 * 2.0 - 1.0;
                cover[texel(sprite as usize, x, y)] = (sprite.cover(point) * 255.0) as u8;
            }
        }
        let advances = print_letters(&mut cover);
        let image = world
            .resource_mut::<Assets<Image>>()
            .add(with_mipmaps(cover));
        Self { image, advances }
    }
}

fn texel(cell: usize, x: usize, y: usize) -> usize {
    (cell / COLUMNS * CELL + y) * SIDE + cell % COLUMNS * CELL + x
}

fn cell_uv(cell: usize) -> Rect {
    let size = CELL as f32 / Vec2::new(SIDE as f32, HEIGHT as f32);
    let corner = Vec2::new((cell % COLUMNS) as f32, (cell / COLUMNS) as f32) * size;
    Rect::from_corners(corner, corner + size)
}

/// Copies each letter of egui's font into the cell of its code, and returns their advances.
fn print_letters(cover: &mut [u8]) -> [f32; 128] {
    let mut fonts = Fonts::new(TextOptions::default(), FontDefinitions::default());
    let mut lay_out = |code: u8| {
        let (text, font) = (
            char::from(code).to_string(),
            FontId::proportional(FONT_PIXELS),
        );
        let galley = fonts
            .with_pixels_per_point(1.0)
            .layout_no_wrap(text, font, Color32::WHITE);
        (usize::from(code), galley)
    };
    let galleys: Vec<_> = (b' '..=b'~').map(&mut lay_out).collect();
    let source = fonts.image();

    let mut advances = [0.0; 128];
    for (code, galley) in galleys {
        advances[code] = (galley.size().x + WEIGHT as f32 / 2.0) / FONT_PIXELS;
        // A letter is one quad, with texture coordinates in pixels; a space has none.
        let [first, _, _, last] = galley.rows[0].visuals.mesh.vertices[..] else {
            continue;
        };
        let size = last.uv - first.uv;
        let left = (LETTER_INSET[0] as f32 + first.pos.x) as usize;
        let top = (LETTER_INSET[1] as f32 + first.pos.y) as usize;
        for (x, y) in (0..size.x as usize).flat_map(|x| (0..size.y as usize).map(move |y| (x, y))) {
            let ink = source[(first.uv.x as usize + x, first.uv.y as usize + y)].a();
            for smear in 0..WEIGHT * WEIGHT {
                let [x, y] = [left + x + smear % WEIGHT, top + y + smear / WEIGHT];
                let target = &mut cover[texel(code, x.min(CELL - 1), y.min(CELL - 1))];
                *target = ink.max(*target);
            }
        }
    }
    advances
}

fn with_mipmaps(mut level: Vec<u8>) -> Image {
    let mut texels = Vec::new();
    for width in (0..MIP_LEVELS).map(|halvings| SIDE >> halvings) {
        texels.extend_from_slice(&level);
        let mean_of_four = |index: usize| {
            let corner = index / (width / 2) * 2 * width + index % (width / 2) * 2;
            let four = [0, 1, width, width + 1].map(|offset| u32::from(level[corner + offset]));
            (four.iter().sum::<u32>() / 4) as u8
        };
        level = (0..level.len() / 4).map(mean_of_four).collect();
    }
    let size = Extent3d {
        width: SIDE as u32,
        height: HEIGHT as u32,
        depth_or_array_layers: 1,
    };
    let mut image = Image::new_uninit(
        size,
        TextureDimension::D2,
        TextureFormat::R8Unorm,
        RenderAssetUsages::default(),
    );
    image.data = Some(texels);
    image.texture_descriptor.mip_level_count = MIP_LEVELS;
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        mipmap_filter: ImageFilterMode::Nearest,
        ..ImageSamplerDescriptor::linear()
    });
    image
}
