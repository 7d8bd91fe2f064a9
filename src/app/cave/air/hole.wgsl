// A pit's hole, painted over the floor: a line of sight that enters it is followed to a shaft's far wall.

#import bevy_pbr::forward_io::VertexOutput
#import crabbot::air::{air, hash, noise}

const STONE: vec3<f32> = vec3(0.035, 0.022, 0.018);
const FIRE: vec3<f32> = vec3(0.7, 0.09, 0.01);

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let point = in.world_position.xyz;
    let offset = point - air.pit;
    let radius = air.pit_radius * (0.85 + 0.3 * noise(normalize(offset) * 4.0));
    let outside = length(offset) - radius;
    let crack = (1.0 - smoothstep(0.0, 0.04, abs(noise(point * 1.3) - 0.5))) * (1.0 - smoothstep(0.0, 1.5, outside));

    let up = air.up;
    let sight = point - air.torch;
    let level = sight - up * dot(sight, up);
    let ahead = dot(offset, normalize(level));
    let across = sqrt(max(ahead * ahead + radius * radius - dot(offset, offset), 0.0)) - ahead;
    let wall = point + sight * across / length(level);
    let depth = dot(point - wall, up);
    let crag = 0.4 + hash(floor(wall * 2.2 + noise(wall * 2.0)));
    let shaft = crag * (STONE * exp2(-2.0 * depth) + FIRE * pow(smoothstep(0.5, 7.0, depth), 1.5));

    return select(vec4(shaft, 1.0), vec4(0.0, 0.0, 0.0, 0.9 * crack), outside > 0.0);
}
