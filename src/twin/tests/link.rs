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
fn noise_on_a_link_is_a_baud_alert_unless_it_is_a_burst_at_boot() {
    let heard = |bytes: &[u8]| {
        let mut mirror = live();
        for input in [Input::Notice(Notice::Joined), Input::Bytes(bytes.to_vec())] {
            mirror.feed(Duration::ZERO, &input);
        }
        (kinds(mirror.summary()), mirror.summary().samples)
    };
    assert_eq!(heard(&[0xE0; 100_000]), (vec![AlertKind::Baud], 0));
    let boot = [&b"\xff\xfe"[..], &[0xE0; 400], b"\nt:0 x:0 y:0\n"].concat();
    assert_eq!(heard(&boot), (vec![], 1));
}

#[test]
fn a_file_that_is_not_utf8_is_told_so() {
    let text = "t:0 x:0 y:0\nt:20 x:5 y:0\nt:40 x:9 y:0\n";
    let unmarked = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [
        &unmarked[..],
        &[0xE0; 100_000],
        b"t (\xb5s),x,y\n20000,0,0\n",
        b"t,x,y,temp\xe9rature\n20,0,0,9\n",
        b"t:20 x:0 y:0 h:90\xb0\n",
    ] {
        let summary = run_with(&Overrides::default(), bytes);
        let said = summary.to_string();
        assert!(summary.headline().contains("not UTF-8"), "{said}");
        assert!(!said.contains("baud"), "{said}");
    }
    let remark = [&b"Caf\xe9 robot\n"[..], text.as_bytes()].concat();
    let summary = run_with(&Overrides::default(), remark);
    assert_eq!(summary.headline(), run(text).headline());
}

#[test]
fn an_unplug_is_marked_once_unless_it_is_brief() {
    let back = Notice::Reconnected { name: "Uno".into() };
    for (seconds, is_watched, alerts) in [(1, true, 0), (5, true, 1), (5, false, 1)] {
        let mut mirror = live();
        hear(&mut mirror, 1.0, "cx:0 cy:0\n");
        mirror.feed(Duration::from_secs(1), &Input::Notice(Notice::Lost));
        for now in (1..=1 + seconds).filter(|_| is_watched) {
            if let Some(notice) = due(&mirror, now as f64) {
                mirror.feed(Duration::from_secs(now), &Input::Notice(notice));
            }
            assert_eq!(mirror.link.state, LinkState::Reconnecting);
        }
        mirror.feed(
            Duration::from_secs(1 + seconds),
            &Input::Notice(back.clone()),
        );
        assert_eq!(kinds(mirror.summary()), vec![AlertKind::Stale; alerts]);
    }
}

#[test]
fn a_cut_is_in_the_headline_and_is_not_blamed_on_the_baud_rate() {
    let jammed = |count| {
        steps(count, |n| {
            format!("ml:150 mr:150 l:{} r:{}", n * 6, n.min(60) * 6)
        })
    };
    for (bytes, words) in [
        (vec![0xE0; 300], "cut off before its first sample"),
        (
            jammed(50).into(),
            "cut off at 1.0 s. No fault was found up to there.",
        ),
        (jammed(150).into(), "The first thing to go wrong was motion"),
    ] {
        let mut mirror = live();
        for input in [Input::Bytes(bytes), Input::Notice(Notice::Cut)] {
            mirror.feed(Duration::ZERO, &input);
        }
        let headline = mirror.summary().headline();
        assert!(
            headline.contains(words) && headline.contains("cut off"),
            "{headline}"
        );
        assert!(mirror.has_ended() && !kinds(mirror.summary()).contains(&AlertKind::Baud));
    }
}

#[test]
fn a_clock_in_seconds_is_given_back_in_ms_from_its_first_line() {
    let line = |n: u32| {
        format!(
            "t:{:.2} l:0 r:0 ml:200 mr:200\n",
            12.5 + f64::from(n) / 50.0
        )
    };
    let lines = Vec::from_iter((0..100).map(line));
    for (origin, inputs) in [
        (Origin::Capture, vec![lines.concat()]),
        (Origin::Stream, lines),
    ] {
        let mut mirror = Mirror::new(&Overrides::default().preamble(origin), Detail::Poses);
        let mut times = Vec::new();
        for (ms, input) in (0..).step_by(20).zip(inputs) {
            mirror.feed(Duration::from_millis(ms), &Input::Bytes(input.into()));
            let records = std::mem::take(mirror.records());
            let poses = records
                .iter()
                .filter(|record| matches!(record.event, Event::Pose { .. }));
            times.extend(poses.map(|record| mirror.robot_ms_at(record.t)));
        }
        assert_eq!(
            times,
            Vec::from_iter((0..100).map(|n| f64::from(12_500 + 20 * n)))
        );
        let stall = mirror.summary().first_fault.as_ref().unwrap();
        assert!(
            (stall.t - 12_500.0 - 1e3 * stall.seconds).abs() < 1e-6,
            "{stall:?}"
        );
    }
}
