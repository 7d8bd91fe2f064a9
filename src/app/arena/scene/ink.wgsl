// Vertex colours, unlit, through the atlas where the mesh has texture coordinates.

#import bevy_pbr::forward_io::VertexOutput

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var atlas: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var atlas_sampler: sampler;

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
#ifdef VERTEX_UVS_A
    // The bias keeps slanting letters sharp.
    return in.color * textureSampleBias(atlas, atlas_sampler, in.uv, -0.6).r;
#else
    return in.color;
#endif
}
