//! What the parts that look at walls read, against geometry and their data sheets.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::robot::{Point, Sensors, Wall};

const CLEAN: Day = Day {
    shine: 1.0,
    range_error: 0.0,
    range_noise: 0.0,
    echo_loss: 0.0,
    battery: 1.0,
};

struct Scene<'a> {
    sensor: &'a Sensor,
    pose: Pose,
    walls: &'a Walls,
}

impl Surroundings for Scene<'_> {
    fn pose(&self) -> Pose {
        self.pose
    }

    fn mount(&self) -> Pose {
        self.sensor.mount(self.pose, 0.0)
    }

    fn is_covered(&self) -> bool {
        false
    }

    fn walls(&self) -> &Walls {
        self.walls
    }

    fn whiteness(&mut self, _: (f64, f64)) -> f64 {
        1.0
    }

    fn light_noise(&mut self) -> f64 {
        0.0
    }
}

fn walls_along(lines: &[[Point; 2]]) -> Walls {
    let wall = |&[from, to]: &[Point; 2]| Wall {
        from,
        to,
        thickness_mm: 12.0,
    };
    Walls::new(lines.iter().map(wall).collect(), 50.0)
}

/// Its face is this far east of the origin.
fn wall_at(mm: f64) -> Walls {
    walls_along(&[[[mm + 6.0, -9000.0], [mm + 6.0, 9000.0]]])
}

/// What each sensor of a robot file reads in so many ticks, at the origin.
fn readings(file: &str, walls: &Walls, h: f64, day: Day, ticks: usize) -> Vec<Vec<f64>> {
    let RobotFile { spec, parts } = RobotFile::parse(file).unwrap();
    let of_sensor = |(index, sensor): (usize, &Sensor)| {
        let sense = sensor.kind.sense(Fitting {
            sensor,
            sensors: &parts.sensors,
            index,
            hull: spec.hull(),
            day,
            gain: 1.0,
            slope: [0.0; 2],
            rng: ChaCha8Rng::seed_from_u64(1),
        });
        let (mut sense, pose) = (sense.unwrap(), Pose { x: 0.0, y: 0.0, h });
        let mut scene = Scene {
            sensor,
            pose,
            walls,
        };
        Vec::from_iter((0..ticks).map(|_| sense.read(&mut scene, &mut Sensors::default())))
    };
    parts.sensors.iter().enumerate().map(of_sensor).collect()
}

fn on_the_axle(keys: &str) -> String {
    format!("[[sensor]]\nahead_mm = 0\n{keys}\n")
}

fn reading(keys: &str, walls: &Walls, h: f64) -> f64 {
    readings(&on_the_axle(keys), walls, h, CLEAN, 1)[0][0]
}

#[track_caller]
fn assert_within_3_percent(found: f64, wanted: f64) {
    assert!(
        (found / wanted - 1.0).abs() < 0.03,
        "{found} is not {wanted}"
    );
}

const SONAR: &str = "kind = 'sonar'";

#[test]
fn a_sonar_hears_a_wall_that_is_nearly_square_and_none_at_a_slant() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for _ in 0..200 {
        let mm = rng.random_range(25.0..3900.0);
        let (wall, side) = (wall_at(mm), [1.0, -1.0][rng.random_range(0..2)]);
        assert_within_3_percent(
            reading(SONAR, &wall, side * rng.random_range(0.0..24.0)),
            mm,
        );
        assert_eq!(
            reading(SONAR, &wall, side * rng.random_range(26.0..180.0)),
            0.0
        );
    }
    for blind in [15.0, 4100.0] {
        assert_eq!(reading(SONAR, &wall_at(blind), 0.0), 0.0);
    }
}

#[test]
fn a_sonar_hears_a_corner_and_a_post_within_its_cone() {
    let corner = [506.0, 506.0];
    let room = walls_along(&[[[506.0, -900.0], corner], [corner, [-900.0, 506.0]]]);
    assert_within_3_percent(reading(SONAR, &room, 42.0), 500.0 * 2_f64.sqrt());
    let post = walls_along(&[[[606.0, 25.0]; 2]]);
    assert_within_3_percent(reading(SONAR, &post, 0.0), 600.0);
    assert_eq!(reading(SONAR, &post, 25.0), 0.0);
}

#[test]
fn sharp_rangers_give_their_data_sheets_voltages_and_fold_back() {
    // The typical output at the far end of its range, and its rise from there to the near end.
    for (model, [near_mm, far_mm], far_volts, rise) in [
        ("GP2Y0A21YK0F", [100.0, 800.0], 0.4, 1.9),
        ("GP2Y0A41SK0F", [40.0, 300.0], 0.4, 2.25),
        ("GP2Y0A02YK0F", [200.0, 1500.0], 0.4, 2.05),
        ("GP2Y0A51SK0F", [20.0, 150.0], 0.4, 1.65),
    ] {
        let keys = format!("kind = 'ir_range'\nmodel = '{model}'");
        let volts = |mm| reading(&keys, &wall_at(mm), 0.0);
        assert_within_3_percent(volts(far_mm), far_volts);
        assert_within_3_percent(volts(near_mm) - volts(far_mm), rise);
        assert!(volts(near_mm / 5.0) < volts(near_mm * 2.0), "{model}");
        assert!(volts(8000.0) < 0.15);
    }
}

#[test]
fn reflected_light_falls_with_the_square_of_the_distance_and_with_the_slant() {
    let level = |mm, h| reading("kind = 'ir_wall'\nlevel_at_100mm = 200", &wall_at(mm), h);
    assert_within_3_percent(level(50.0, 0.0), 800.0);
    assert_within_3_percent(level(50.0, 60.0), 100.0);
    assert_eq!(level(20.0, 0.0), 1023.0);
    let is_near = |mm, h| reading("kind = 'obstacle'\nrange_mm = 200", &wall_at(mm), h) == 1.0;
    assert!(is_near(196.0, 0.0) && !is_near(204.0, 0.0) && !is_near(150.0, 60.0));
}

#[test]
fn a_laser_reads_the_length_of_its_beam_even_at_a_slant() {
    for (mm, h) in [(40.0, 0.0_f64), (1100.0, 0.0), (300.0, 45.0)] {
        let found = reading("kind = 'vl53l0x'", &wall_at(mm), h);
        assert_within_3_percent(found, mm / h.to_radians().cos());
    }
}

#[test]
fn each_ranger_has_its_own_errors_on_a_bad_day() {
    let day = Day {
        range_error: 0.03,
        range_noise: 0.01,
        echo_loss: 0.1,
        ..CLEAN
    };
    let both = readings(
        &on_the_axle(SONAR).repeat(2),
        &wall_at(1000.0),
        0.0,
        day,
        2000,
    );
    assert_ne!(both[0], both[1]);
    for mut heard in both {
        heard.retain(|&mm| mm > 0.0);
        let count = heard.len() as f64;
        let mean = heard.iter().sum::<f64>() / count;
        let spread = (heard.iter().map(|mm| (mm - mean).powi(2)).sum::<f64>() / count).sqrt();
        assert!((1750.0..1850.0).contains(&count) && (969.0..1031.0).contains(&mean));
        assert!((9.0..11.0).contains(&spread), "{spread}");
    }
}

#[test]
fn a_bumper_is_pressed_by_what_touches_its_own_stretch_of_the_hull() {
    let bumper = |[ahead, left]: [i32; 2]| {
        format!("[[sensor]]\nkind = 'bumper'\nahead_mm = {ahead}\nleft_mm = {left}\n")
    };
    let file = "[body]\nlength_mm = 160\nwidth_mm = 150\n".to_owned()
        + &[[75, 40], [75, -40], [-80, 0]].map(bumper).concat();
    let pressed = |mm, h| readings(&file, &wall_at(mm), h, CLEAN, 1).concat();
    let corner_mm = 80.0 * 40_f64.to_radians().cos() + 75.0 * 40_f64.to_radians().sin();
    assert_eq!(pressed(85.0, 0.0), [0.0; 3]);
    assert_eq!(pressed(80.5, 0.0), [1.0, 1.0, 0.0]);
    assert_eq!(pressed(corner_mm + 0.5, -40.0), [1.0, 0.0, 0.0]);
    assert_eq!(pressed(80.5, 180.0), [0.0, 0.0, 1.0]);
    assert_eq!(pressed(75.5, 90.0), [0.0; 3]);
    assert_eq!(
        readings(&bumper([150, 0]), &wall_at(120.0), 0.0, CLEAN, 1),
        [[1.0]]
    );
}
