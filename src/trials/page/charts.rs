//! Rates against the size of a fault, as SVG.

use maud::{Markup, html};

use crate::sim::Fault;
use crate::trials::Sweep;
use crate::trials::sweep::STANDS_AT;
use crate::trials::tally::{BINS, Rate, Tally};
use crate::trials::text::percent;

/// Bars of the failure rate across one fault's range, scaled so that `worst` fills the height.
pub(super) fn fault(fault: Fault, bins: &[Rate; BINS], worst: f64) -> Markup {
    let (width, [least, most]) = (160 / BINS, fault.facts().drawn);
    html! {
        svg.chart role="img" aria-label={ "Failures against " (fault.name()) } viewBox="0 0 204 106" {
            text.name x="41" y="16" { (fault.name()) }
            path.rule d="M40 28h161M40 88h161" {}
            @for (index, bin) in bins.iter().enumerate() {
                @let height = bin.share().map_or(0.0, |share| (60.0 * (1.0 - share) / worst.max(f64::EPSILON)).round());
                rect x=(42 + index * width) y=(88.0 - height) width=(width - 3) height=(height) rx="1.5" {
                    title { (bin.of - bin.passed) " of " (bin.of) " failed" }
                }
            }
            text.end x="36" y="31" { (percent(worst)) }
            text.end x="36" y="91" { "0" }
            text x="41" y="102" { (least.to_string()) }
            text.end x="200" y="102" { (most.to_string()) }
        }
    }
}

/// Success at each value, with its interval, over the stretch that the robot stands.
pub(super) fn sweep(sweep: &Sweep, tally: &Tally) -> Markup {
    let (levels, name) = (sweep.levels(tally), sweep.fault.name());
    let (least, most) = (sweep.values[0], sweep.values[sweep.values.len() - 1]);
    let across = |value: f64| (70.0 + 900.0 * (value - least) / (most - least)).round();
    let up = |share: f64| (240.0 - 220.0 * share).round();
    let point =
        |&(value, rate): &(f64, Rate)| Some(format!("{},{} ", across(value), up(rate.share()?)));
    html! {
        svg.chart.wide role="img" aria-label={ "Success against " (name) } viewBox="0 0 1000 288" {
            @if let Some([from, to]) = sweep.stands(tally).map(|ends| ends.map(across)) {
                rect.stands x=(from) y="20" width=(to - from) height="220" {}
            }
            @for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
                path.rule d={ "M55 " (up(share)) "h930" } {}
                text.end x="48" y=(up(share) + 4.0) { (crate::text::percent(share)) }
            }
            path.rule.mark d={ "M55 " (up(STANDS_AT)) "h930" } {}
            @for (index, &(value, rate)) in levels.iter().enumerate() {
                @if index % levels.len().div_ceil(21) == 0 { text.middle x=(across(value)) y="260" { (value.to_string()) } }
                @if let Some((share, [low, high])) = rate.share().zip(rate.interval()) {
                    path.whisker d={ "M" (across(value)) " " (up(low)) "V" (up(high)) } {}
                    circle cx=(across(value)) cy=(up(share)) r="4" { title { (rate) } }
                }
            }
            polyline points=(levels.iter().filter_map(point).collect::<String>()) {}
            text.name.middle x="520" y="282" { (name) }
        }
    }
}
