// Rock and creatures: baked light, the torch, Crabbot's lamp, fog, and the warnings that fall on surfaces.

#import bevy_pbr::forward_io::VertexOutput
#import crabbot::air::{air, clearness, noise}

const TAU: f32 = 6.2831853;
const TORCH: vec3<f32> = vec3(1.35, 0.66, 0.25);
const LAMP: vec3<f32> = vec3(4.0, 7.0, 9.0);
const HAZE: vec3<f32> = vec3(0.13, 0.3, 0.015);

// Seven shadows circle the walls and the floor evenly, so that they point at no tunnel.
fn bat_shadow(local: vec3<f32>) -> f32 {
    let circuit = (atan2(local.z, local.x) / TAU + air.seconds * 0.07) * 7.0;
    let phase = floor(circuit) * TAU * 3.0 / 7.0;
    let elevation = select((local.y - 0.6) / length(local), 0.16 * length(local), local.y < 0.15);
    let x = abs(fract(circuit) - 0.5) * 3.6;
    let y = (elevation - 0.47 - 0.16 * sin(phase + air.seconds * 1.3)) * 4.4;
    let lifted = y - x * 0.4 * sin(phase * 2.0 + air.seconds * 9.0);
    let leading = 0.42 - 0.7 * abs(x - 0.55);
    let trailing = -0.32 + 0.42 * x + 0.17 * abs(sin(x * 9.42));
    let wing = min(leading - lifted, lifted - trailing);
    let ears = 0.24 + 1.7 * x - y;
    let body = min(min(0.12 - x, ears), y + 0.45 - 1.5 * x);
    return smoothstep(-0.025, 0.025, max(wing, body));
}

// Bright veins that drift down and across a liquid.
fn ripples(point: vec3<f32>, up: vec3<f32>) -> f32 {
    let flow = point * 0.6 + up * air.seconds * 0.4;
    let waves = abs(fract(flow + 0.5 * abs(fract(flow.yzx * 0.8 + air.seconds * 0.15) - 0.5)) - 0.5);
    return 0.55 + 1.8 * (1.0 - smoothstep(0.0, 0.09, abs(waves.x + waves.y + waves.z - 0.75)));
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let point = in.world_position.xyz;
    let gloss = in.color.a;
    let is_rough = step(gloss, 0.2);

    let ray = air.torch - point;
    let distance = length(ray);
    let facing = max(dot(in.world_normal, ray) / distance, 0.0);
    let torch = TORCH * air.torch_strength / (2.6 + 0.2 * distance * distance);
    let glint = gloss * smoothstep(0.92, 1.02, facing) * 0.3;
    let matt = 0.14 + facing * (0.7 + 0.6 * facing);
    var light = vec3(in.uv, in.uv_b.x) + torch * (in.color.rgb * matt + glint);
    light *= mix(1.0, ripples(point, air.up), in.uv_b.y);
    let beam = air.lamp - point;
    let spread = dot(beam, beam) + 0.6;
    light += in.color.rgb * LAMP * max(dot(in.world_normal, beam), 0.0) / (spread * spread);

#ifdef GRAINED
    let grain = 0.7 + 0.32 * noise(point * 5.0) + 0.28 * noise(point * 24.0);
    light *= mix(1.0, grain, is_rough);
#endif

    let offset = point - air.room;
    let local = vec3(dot(offset, air.room_x), dot(offset, air.up), dot(offset, air.room_z));
    let in_room = 1.0 - smoothstep(7.0, 9.5, length(offset));
    light *= 1.0 - 0.88 * air.bats * in_room * is_rough * bat_shadow(local);
    let low = 1.0 - smoothstep(-0.5, 3.2, local.y);
    light = mix(light, HAZE, air.stench * in_room * (0.05 + 0.3 * low * low) * min(distance * 0.18, 1.0));
    let shaded = 1.0 - smoothstep(0.8, 2.0, length(point - air.shadow));
    light *= 1.0 - 0.8 * shaded * step(dot(point - air.shadow, air.up), 0.1);

    light = mix(air.fog, light, clearness(distance));
    // Shadows deepen, and bright light rolls off softly.
    var shown = 1.0 - exp(-1.25 * light * (light + 0.025) / (light + 0.06));
#ifdef GRAINED
    // What is left over spills as bloom.
    shown += 0.25 * max(light - 1.5, vec3(0.0));
#endif
    return vec4(shown, 1.0);
}
