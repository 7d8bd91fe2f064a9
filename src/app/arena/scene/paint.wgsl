// Vertex colours under one sun, with its shadow, a cool sky, a highlight and a rim light.

#import bevy_pbr::{
    forward_io::VertexOutput,
    mesh_view_bindings::{lights, view},
    shadow_sampling::sample_shadow_map,
    shadows::world_to_directional_light_local,
}

// Gloss, metalness, rim light and opacity, each from 0 to 1.
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> finish: vec4<f32>;

const SUN = vec3(1.0, 0.94, 0.84);
const SKY = vec3(0.24, 0.28, 0.38);
const BOUNCE = vec3(0.13, 0.11, 0.12);

// There is only ever one light, with one cascade.
fn sunshine(position: vec3<f32>, normal: vec3<f32>, pixel: vec2<f32>) -> f32 {
    let texel = lights.directional_lights[0].cascades[0].texel_size;
    let lifted = position + normal * (2.0 * texel + 0.002);
    let on_map = world_to_directional_light_local(0u, 0u, vec4(lifted, 1.0));
    return select(sample_shadow_map(on_map.xy, on_map.z, 0, pixel, texel), 1.0, on_map.w == 0.0);
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let normal = normalize(in.world_normal);
    let to_eye = normalize(view.world_position - in.world_position.xyz);
    let to_sun = lights.directional_lights[0].direction_to_light;
    let sun = SUN * sunshine(in.world_position.xyz, normal, in.position.xy);
    let facing = max(dot(normal, to_eye), 0.0);

    let ambient = mix(BOUNCE, SKY, 0.5 + 0.5 * normal.y) + 0.14 * facing;
    var colour = in.color.rgb * (ambient + 0.85 * sun * max(dot(normal, to_sun), 0.0));

    // A cheap stand-in for raising the cosine to the 40th power.
    let alignment = max(dot(normal, normalize(to_sun + to_eye)), 0.0);
    let lobe = alignment / (20.0 - 19.0 * alignment);
    colour += 0.6 * finish.x * lobe * lobe * sun;
    colour += finish.y * in.color.rgb * (0.2 + 0.7 * lobe);

    let edge = (1.0 - facing) * (1.0 - facing);
    colour += finish.z * edge * (0.5 * in.color.rgb + 0.4 * SKY);
    return vec4(colour, mix(finish.w, 1.0, edge));
}
