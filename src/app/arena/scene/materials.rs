//! The two materials. Models carry their colours in their vertices, so these need very little.
//!
//! Bevy's standard material costs a software renderer most of a second for each frame.

use bevy::asset::{load_internal_asset, uuid_handle};
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;

const PAINT_SHADER: Handle<Shader> = uuid_handle!("6f0c1d52-8b0e-4c57-9a41-3d7e52b9c1a4");
const INK_SHADER: Handle<Shader> = uuid_handle!("b3a94e17-52c6-4f08-8d2b-90e1c7a6f35d");

pub(super) fn plugin(app: &mut App) {
    load_internal_asset!(app, PAINT_SHADER, "paint.wgsl", Shader::from_wgsl);
    load_internal_asset!(app, INK_SHADER, "ink.wgsl", Shader::from_wgsl);
    app.add_plugins((
        MaterialPlugin::<Paint>::default(),
        MaterialPlugin::<Ink>::default(),
    ));
}

/// Where something is in the order of drawing. See-through layers keep it whatever their distance.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layer {
    Solid,
    Print,
    Trail,
    Marks,
    Ghost,
    Air,
}

impl Layer {
    fn alpha_mode(self, see_through: AlphaMode) -> AlphaMode {
        match self {
            Self::Solid => AlphaMode::Opaque,
            _ => see_through,
        }
    }

    fn sorting_bias(self) -> f32 {
        self as u8 as f32 * 10_000.0
    }
}

/// Lit and shadowed.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct Paint {
    #[uniform(0)]
    finish: Vec4,
    layer: Layer,
}

impl Paint {
    pub const FLAT: Self = Self::solid(0.0, 0.0, 0.0);
    pub const FUR: Self = Self::solid(0.12, 0.0, 0.9);
    pub const GLOSS: Self = Self::solid(1.0, 0.0, 0.5);
    pub const METAL: Self = Self::solid(1.0, 1.0, 0.3);
    pub const GHOST: Self = Self {
        finish: Vec4::new(0.5, 1.0, 1.0, 0.2),
        layer: Layer::Ghost,
    };

    const fn solid(gloss: f32, metal: f32, rim: f32) -> Self {
        Self {
            finish: Vec4::new(gloss, metal, rim, 1.0),
            layer: Layer::Solid,
        }
    }
}

impl Material for Paint {
    fn fragment_shader() -> ShaderRef {
        PAINT_SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        self.layer.alpha_mode(AlphaMode::Blend)
    }

    fn depth_bias(&self) -> f32 {
        self.layer.sorting_bias()
    }
}

/// Unlit, and seen from both sides.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct Ink {
    #[texture(0)]
    #[sampler(1)]
    pub atlas: Handle<Image>,
    pub layer: Layer,
}

impl Material for Ink {
    fn fragment_shader() -> ShaderRef {
        INK_SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        self.layer.alpha_mode(AlphaMode::Premultiplied)
    }

    fn depth_bias(&self) -> f32 {
        self.layer.sorting_bias()
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.primitive.cull_mode = None;
        Ok(())
    }
}
