//! Names, units and profiles.

use super::*;

#[test]
fn given_columns_name_rows_whatever_the_header_says() {
    let profile = "columns = ['t (s)', '_', 'l']\n[fields]\nl = { per_sample = true }";
    for rows in [
        "a,b,c\n1,9,5\n2,9,6\n",
        "(1, 9, 5)\nhello\n(2, 9, 6)\n",
        "1 9 5\n7 9\n2 9 6\n",
    ] {
        assert_eq!(
            profiled(profile, rows),
            ["t:1000 l:5", "t:2000 l:11"],
            "{rows}"
        );
    }
    let wider = profiled("columns = 't,l'", "1,5,7\n2,6,83,7,9\n4,8,9\n");
    assert_eq!(wider, ["t:1 l:5 col3:7", "t:4 l:8 col3:9"]);
}

#[test]
fn a_unit_is_converted_or_named_and_never_guessed() {
    let mut decoder = Decoder::new(Profile::default());
    decoder.push(b"t,x (furlongs),l (left)\n1,2,3\n", &mut |reading| {
        if let Reading::Sample { sample, .. } = reading {
            assert_eq!(sample.to_string(), "t:1 l:3");
        }
    });
    assert_eq!(decoder.counts().samples, 1);
    assert_eq!(decoder.seen().unread_units[0].unit, "furlongs");
    let profile = "[fields]\nx = 'Pos X'\ny = { from = 'north', scale = 2 }";
    let text = "Pos X (cm): 3, north (cubits): 4\n";
    assert_eq!(profiled(profile, text), ["x:30 y:8"]);
}

#[test]
fn a_profile_renames_converts_and_matches() {
    let profile = r#"
        [fields]
        x = { from = "posX", unit = "cm" }
        y = "pose.north"
        h = { from = "theta", unit = "rad" }
        t = { from = "us", unit = "us" }
        l = { scale = -1 }
        cx = { offset = -1 }
        [[match]]
        pattern = 'arrived (?<cx>\d+)/(?<cy>\d+) key (?<percept>\d+)'
        [[match]]
        pattern = 'L=(?<ml>\d+)'
    "#;
    let text = "t:21.5 us:2000 POSX:1.5 theta:3.141592653589793 l:7\nt:21.5 l:8\n\
                us:3000 arrived 2/3 key 4\nL=200\n{\"pose\":{\"north\":5}}\nus;posX\n4000;2,5\n";
    let expected = [
        "t:2 x:15 h:180 l:-7",
        "l:-8",
        "t:3 cx:1 cy:3 percept:4",
        "ml:200",
        "y:5",
        "t:4 x:25",
    ];
    assert_eq!(profiled(profile, text), expected);
}

#[test]
fn no_series_is_dropped_for_its_unit() {
    for (line, sample) in [
        ("Draw(W):0.5,Now:0.4W,Load:3kΩ", "draw:0.5 now:0.4 load:3"),
        (
            "Damp: 40%  Warmth: 21.5°C 70.7°F  Feels like: 20°C 68°F",
            "damp:40 warmth:21.5 warmth °f:70.7 feels like:20 feels like °f:68",
        ),
        (
            "Heat: 21.5 *C 70.7 *F\tLight: 3 lux",
            "heat:21.5 heat *f:70.7 light:3",
        ),
        ("x:1 id:12AB mask:0xF", "x:1"),
    ] {
        assert_eq!(decode(format!("{line}\n")).samples, [sample], "{line}");
    }
}

#[test]
fn a_time_that_rises_by_fractions_is_in_seconds_unless_it_has_a_unit() {
    assert_eq!(
        decode("t\tx\n0.0\t1\n0.1\t1\n0.3\t1\n").samples[2],
        "t:300 x:1"
    );
    assert_eq!(decode("t:0us\nt:100us\nt:300us\n").samples[2], "t:0.3");
    assert_eq!(decode("t:0.0\nt:3.5\nt:4.0\nt:9.5\n").samples[3], "t:9.5");
}
