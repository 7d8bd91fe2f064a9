// Soft discs that face the eye and move by themselves: halos, sparks, flames, dust and haze.

#import bevy_pbr::{forward_io::Vertex, mesh_functions::get_world_from_local, mesh_view_bindings::view}
#import crabbot::air::{air, clearness}

// As `Motion` in wisps.rs.
const BOB: u32 = 1u;
const FLAME: u32 = 2u;
const DUST: u32 = 3u;
const HAZE: u32 = 4u;
const AFAR: u32 = 5u;

struct Disc {
    @builtin(position) position: vec4<f32>,
    @location(0) corner: vec2<f32>,
    @location(1) colour: vec4<f32>,
}

fn turned(point: vec3<f32>, angle: f32) -> vec3<f32> {
    return vec3(point.x * cos(angle) - point.z * sin(angle), point.y, point.x * sin(angle) + point.z * cos(angle));
}

@vertex
fn vertex(in: Vertex) -> Disc {
    let motion = u32(in.uv_b.y);
    let luck = in.normal;
    let wander = sin(air.seconds * (0.3 + 0.6 * luck) + luck.yzx * 40.0);
    var place = in.position;
    var radius = vec2(in.uv_b.x);
    // With no alpha, a disc adds its light and hides nothing.
    var colour = vec4(in.color.rgb, 0.0);
    if motion == BOB {
        place += 0.4 * wander;
        colour *= 0.6 + 0.4 * wander.x;
    } else if motion == FLAME {
        let age = fract(air.seconds * (1.3 + luck.y) + luck.x);
        let sway = sin(air.seconds * 6.0 - age * 5.0) * age * age;
        place += radius.x * vec3((luck.z - 0.5) * 1.2 * (1.0 - age) + 0.45 * sway, 3.6 * age, 0.0);
        radius *= vec2(1.0, 1.5) * (1.0 - 0.8 * age);
        colour *= vec4(1.0, 1.0 - 0.8 * age, 1.0 - age, 0.0) * min(age * 6.0, 1.0) * (1.0 - age * age);
    } else if motion == DUST {
        place = turned(place, air.seconds * (0.35 + 0.45 * luck.x)) + 0.3 * wander;
        radius.x *= 1.0 + 5.0 * pow(luck.y, 4.0);
        colour *= air.draught;
    } else if motion == HAZE {
        place = turned(place, air.seconds * 0.1 * (luck.x - 0.5)) + 0.25 * wander;
        radius.y *= 0.55;
        colour = vec4(in.color.rgb, 1.0) * 0.2 * air.stench;
    }

    let world_from_local = get_world_from_local(in.instance_index);
    let centre = (world_from_local * vec4(place, 1.0)).xyz;
    let distance = length(centre - view.world_position);
    colour *= clearness(distance);
    if motion == AFAR {
        let farness = smoothstep(1.2, 2.5, distance / (radius.x + 7.0));
        colour *= farness;
        radius *= step(0.01, farness);
    } else if motion >= DUST {
        colour *= smoothstep(0.8, 2.5, distance);
    }
    let spread = in.uv * radius * length(world_from_local[0].xyz);
    let corner = centre + view.world_from_view[0].xyz * spread.x + view.world_from_view[1].xyz * spread.y;
    return Disc(view.clip_from_world * vec4(corner, 1.0), in.uv, colour);
}

@fragment
fn fragment(in: Disc) -> @location(0) vec4<f32> {
    let fade = max(1.0 - dot(in.corner, in.corner), 0.0);
    return in.colour * fade * fade * fade;
}
