// The hollow's far wall, which has only the light that is baked into it.

#import bevy_pbr::forward_io::VertexOutput
#import crabbot::air::air

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    return vec4(0.6 * air.fog + vec3(in.uv, in.uv_b.x), 1.0);
}
