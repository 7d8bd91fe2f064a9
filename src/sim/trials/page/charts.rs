//! Rates against the size of a fault, as SVG.

use crate::sim::Fault;
use crate::sim::trials::Sweep;
use crate::sim::trials::sweep::STANDS_AT;
use crate::sim::trials::tally::{BINS, Rate, Tally};
use crate::sim::trials::text::percent;

/// Bars of the failure rate across one fault's range, scaled so that `worst` fills the height.
pub(super) fn fault(fault: Fault, bins: &[Rate; BINS], worst: f64) -> String {
    let width = 160 / BINS;
    let bar = |(index, bin): (usize, &Rate)| {
        let height = bin
            .share()
            .map_or(0.0, |share| 60.0 * (1.0 - share) / worst.max(f64::EPSILON));
        format!(
            r#"<rect x="{}" y="{:.1}" width="{}" height="{height:.1}" rx="1.5"><title>{} of {} failed</title></rect>"#,
            42 + index * width,
            88.0 - height,
            width - 3,
            bin.of - bin.passed,
            bin.of
        )
    };
    let bars: String = bins.iter().enumerate().map(bar).collect();
    let ([least, most], name, top) = (fault.facts().demo_day, fault.name(), percent(worst));
    format!(
        r#"<svg class="chart" role="img" aria-label="Failures against {name}" viewBox="0 0 204 106">
<text class="name" x="41" y="16">{name}</text><path class="rule" d="M40 28h161M40 88h161"/>{bars}
<text class="end" x="36" y="31">{top}</text><text class="end" x="36" y="91">0</text>
<text x="41" y="102">{least}</text><text class="end" x="200" y="102">{most}</text></svg>"#
    )
}

/// Success at each value, with its interval, over the stretch that the robot stands.
pub(super) fn sweep(sweep: &Sweep, tally: &Tally) -> String {
    let levels = sweep.levels(tally);
    let (least, most) = (sweep.values[0], sweep.values[sweep.values.len() - 1]);
    let across = |value: f64| 70.0 + 900.0 * (value - least) / (most - least);
    let up = |share: f64| 240.0 - 220.0 * share;

    let mut marks = String::new();
    if let Some([from, to]) = sweep.stands(tally).map(|ends| ends.map(across)) {
        marks += &format!(
            r#"<rect class="stands" x="{from:.1}" y="20" width="{:.1}" height="220"/>"#,
            to - from
        );
    }
    for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
        let (y, label) = (up(share), share * 100.0);
        marks += &format!(
            r#"<path class="rule" d="M55 {y}h930"/><text class="end" x="48" y="{}">{label}%</text>"#,
            y + 4.0
        );
    }
    marks += &format!(r#"<path class="rule mark" d="M55 {}h930"/>"#, up(STANDS_AT));
    let mut line = Vec::new();
    for (index, &(value, rate)) in levels.iter().enumerate() {
        let x = across(value);
        if index % levels.len().div_ceil(21) == 0 {
            marks += &format!(r#"<text class="middle" x="{x:.1}" y="260">{value}</text>"#);
        }
        if let Some((y, [low, high])) = rate
            .share()
            .map(up)
            .zip(rate.interval().map(|ends| ends.map(up)))
        {
            line.push(format!("{x:.1},{y:.1}"));
            marks += &format!(
                r#"<path class="whisker" d="M{x:.1} {low:.1}V{high:.1}"/><circle cx="{x:.1}" cy="{y:.1}" r="4"><title>{rate}</title></circle>"#
            );
        }
    }
    let (name, line) = (sweep.fault.name(), line.join(" "));
    format!(
        r#"<svg class="chart wide" role="img" aria-label="Success against {name}" viewBox="0 0 1000 288">{marks}
<polyline points="{line}"/><text class="name middle" x="520" y="282">{name}</text></svg>"#
    )
}
