#define_import_path crabbot::air

// The fields are described in materials.rs.
struct Air {
    torch: vec3<f32>,
    torch_strength: f32,
    fog: vec3<f32>,
    seconds: f32,
    room: vec3<f32>,
    stench: f32,
    room_x: vec3<f32>,
    draught: f32,
    room_z: vec3<f32>,
    bats: f32,
    pit: vec3<f32>,
    pit_radius: f32,
    shadow: vec3<f32>,
    murk: f32,
    lamp: vec3<f32>,
    up: vec3<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> air: Air;

// The share of a thing's light that comes through the fog.
fn clearness(distance: f32) -> f32 {
    return exp2(-air.murk * distance);
}

fn hash(cell: vec3<f32>) -> f32 {
    let mixed = fract(cell * 0.3183 + vec3(0.11, 0.17, 0.13)) * 17.0;
    return fract(mixed.x * mixed.y * mixed.z * (mixed.x + mixed.y + mixed.z));
}

fn noise(point: vec3<f32>) -> f32 {
    let cell = floor(point);
    let ease = smoothstep(vec3(0.0), vec3(1.0), fract(point));
    let step = vec2(0.0, 1.0);
    let near = vec4(hash(cell), hash(cell + step.yxx), hash(cell + step.xyx), hash(cell + step.yyx));
    let far = vec4(hash(cell + step.xxy), hash(cell + step.yxy), hash(cell + step.xyy), hash(cell + step.yyy));
    let layer = mix(near, far, ease.z);
    let row = mix(layer.xy, layer.zw, ease.y);
    return mix(row.x, row.y, ease.x);
}
