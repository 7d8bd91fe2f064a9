//! Silence and noise.

use super::*;

fn live() -> Mirror {
    Mirror::new(
        &Overrides::default().preamble(Origin::Stream),
        Detail::Events,
    )
}

fn hear(mirror: &mut Mirror, seconds: f64, text: &str) {
    mirror.feed(Duration::from_secs_f64(seconds), &Input::Bytes(text.into()));
}

fn due(mirror: &Mirror, seconds: f64) -> Option<Notice> {
    mirror.due(Duration::from_secs_f64(seconds))
}

#[test]
fn silence_is_stale_once_and_sooner_for_a_talkative_robot() {
    let mut mirror = live();
    hear(&mut mirror, 1.0, "t:0 x:0 y:0\n");
    assert_eq!(
        (due(&mirror, 2.9), due(&mirror, 3.1)),
        (None, Some(Notice::Silence))
    );
    mirror.feed(Duration::from_secs(4), &Input::Notice(Notice::Silence));
    assert_eq!(
        (kinds(mirror.summary()), due(&mirror, 9.0)),
        (vec![AlertKind::Stale], None)
    );

    let mut mirror = live();
    hear(&mut mirror, 1.0, "cx:0 cy:0\n");
    assert_eq!(
        (due(&mirror, 9.0), due(&mirror, 20.0)),
        (None, Some(Notice::Silence))
    );
}

#[test]
fn without_a_clock_the_time_of_arrival_serves() {
    let mut mirror = live();
    hear(&mut mirror, 1.0, "x:0 y:0\n");
    hear(&mut mirror, 2.5, "x:0 y:300\n");
    assert_eq!(mirror.summary().robot_seconds, 1.5);
}

#[test]
fn noise_is_a_baud_alert_unless_it_is_a_burst_at_boot() {
    assert_eq!(
        kinds(&run_with(&Overrides::default(), [0xE0; 100_000])),
        [AlertKind::Baud]
    );
    let boot = [&[0xE0; 400][..], b"\nt:0 x:0 y:0\n"].concat();
    assert_eq!(kinds(&run_with(&Overrides::default(), boot)), []);
}
