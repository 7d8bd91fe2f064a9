//! What the summary claims.

use super::*;
use crate::twin::checks::Check;

fn ran(summary: &Summary) -> Vec<Check> {
    let coverage = summary.evidence.coverage().into_iter();
    coverage
        .filter_map(|check| check.ran.then_some(check.check))
        .collect()
}

#[test]
fn nothing_went_wrong_only_in_what_was_checked() {
    let posed = run(&steps(10, |n| format!("x:0 y:{n}")));
    assert_eq!(ran(&posed), [Check::Reboots]);
    assert_eq!(
        posed.headline(),
        "Nothing went wrong in what could be checked."
    );
    assert!(
        posed
            .to_string()
            .contains("stalls and drift, for want of ml and mr")
    );
    let whole = run_with(
        &with_board(),
        steps(10, |_| "l:0 r:0 ml:0 mr:0 percept:0".to_owned()),
    );
    assert_eq!(whole.headline(), "Nothing went wrong.");
}

#[test]
fn whatever_casts_doubt_is_in_the_headline() {
    let leap = steps(20, |n| format!("l:{0} r:{0}", n * 5 + n / 10 * 700));
    for (text, words) in [
        (
            "t:900 x:0 y:0\nt:1900 x:0 y:0\nt:5 x:0 y:0\nt:25 x:0 y:0\n",
            "rebooted at 1.0 s",
        ),
        ("t:0 ml:9 mr:9\nt:20 ml:9 mr:9\n", "only a guess"),
        ("t,x,y,h (gon)\n0,0,0,100\n", "`gon` is no unit"),
        (
            &"t:0 x:0 y:0 h:nan\n".repeat(5),
            "5 lines or values were rejected",
        ),
        (&leap, "`l` jumped from 45 to 750"),
        (
            &steps(99, |n| format!("x:0 y:{} percept:0", n * 15)),
            "off the 4×4 board",
        ),
    ] {
        let summary = run(text);
        let headline = summary.headline();
        assert!(
            headline.contains(words) && !headline.contains("Nothing"),
            "{headline}"
        );
        assert!(summary.alerts.len() <= 1, "{summary}");
    }
}

#[test]
fn with_no_pose_the_offered_profile_gives_one() {
    let text = "time,posX_cm,posY_cm,sonar\n0,0,0,9\n1000,0,30,9\n";
    let summary = run(text);
    assert!(
        summary
            .headline()
            .contains("time, posX_cm, posY_cm and sonar")
    );
    let json = serde_json::to_value(summary.to_json()).unwrap();
    let config = Overrides {
        profile: Some(Profile::parse(json["profile"].as_str().unwrap()).unwrap()),
        ..Overrides::default()
    };
    assert_pose(
        &run_with(&config, text),
        PoseSource::Reported,
        [0.0, 300.0, 90.0],
    );
}

#[test]
fn names_given_in_the_middle_of_a_run_apply_to_its_header() {
    let mut mirror = Mirror::new(
        &Overrides::default().preamble(Origin::Stream),
        Detail::Events,
    );
    let text = "[fields]\nx = 'a'\ny = 'b'".to_owned();
    for input in [
        Input::Bytes(b"a,b\n0,0\n".to_vec()),
        Input::Notice(Notice::Profile { text }),
        Input::Bytes(b"0,70\n".to_vec()),
    ] {
        mirror.feed(Duration::ZERO, &input);
    }
    assert_pose(mirror.summary(), PoseSource::Reported, [0.0, 70.0, 90.0]);
}

#[test]
fn a_start_off_the_board_is_an_alert_with_a_board_and_unchecked_with_none() {
    for start in [1500, -600] {
        let text = steps(200, |n| format!("x:{start} y:{} percept:0", 1500 + 3 * n));
        let unknown = run(&text);
        assert_eq!(
            (ran(&unknown), kinds(&unknown)),
            (vec![Check::Reboots], vec![])
        );
        assert!(unknown.to_string().contains("off the 4×4 board"));
        let known = run_with(&with_board(), &text);
        assert_eq!(ran(&known), [Check::Edge, Check::Reboots]);
        assert_eq!(kinds(&known), [AlertKind::UnsafeMove]);
    }
}
