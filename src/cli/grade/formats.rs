//! The class's results for a terminal, a spreadsheet and a CI server.

use maud::html;

use super::row::{Row, headline};
use crate::arena::Outcome;
use crate::cli::prove::Status;
use crate::telemetry::text_cell;
use crate::text::{percent_to, printable};

pub(super) fn table(rows: &[Row]) -> String {
    let widths = rows.iter().map(|row| printable(&row.name).chars().count());
    let width = widths.max().unwrap_or(0).clamp(4, 40);
    let line = |[
        name,
        rules,
        status,
        mark,
        mean,
        margin,
        gold,
        deaths,
        other,
        note,
    ]: [&str; 10]| {
        let figures = format!("{mark:>5}{mean:>9}{margin:<8}{gold:>7}{deaths:>8}{other:>8}");
        let line = format!("{name:<width$}  {rules:<9}{status:<8}{figures}  {note}");
        line.trim_end().to_owned() + "\n"
    };
    let mut text = line([
        "name", "rules", "status", "mark", "mean", "", "gold", "deaths", "other", "",
    ]);
    let mut ranked: Vec<&Row> = rows.iter().collect();
    ranked.sort_by(|one, other| one.ranking(other));
    for row in ranked {
        let shares = row
            .shares()
            .map(|shares| shares.map(|share| percent_to(share, 1)));
        let [gold, deaths, other] = shares.unwrap_or_default();
        let margin = row.ran().and_then(|report| report.margin());
        text += &line([
            &printable(&row.name),
            row.report.as_ref().map_or("", |report| report.rules),
            row.status.name(),
            &format!("{:.0}", row.mark.floor()),
            &row.mean_score
                .map_or(String::new(), |mean| format!("{mean:.2}")),
            &margin.map_or(String::new(), |margin| format!(" ± {margin:.0}")),
            &gold,
            &deaths,
            &other,
            &row.gist(110),
        ]);
    }
    format!(
        "{text}\n{}.\n{}\n",
        headline(rows),
        super::pages::ABOUT_MARKS
    )
}

pub(super) fn csv(rows: &[Row]) -> String {
    let outcomes = Outcome::ALL.map(Outcome::name).join(",");
    let mut text = format!(
        "name,status,mean_score,low,high,mark,passed,{outcomes},rules,boards,kind,seconds,message\n"
    );
    let number = |value: Option<f64>| value.map_or(String::new(), |value| format!("{value:.2}"));
    for row in rows {
        let mut cells = vec![
            text_cell(&row.name).into_owned(),
            row.status.name().to_owned(),
        ];
        let [low, high] = [0, 1].map(|end| row.interval.map(|interval| interval[end]));
        cells.extend([row.mean_score, low, high, Some(row.mark)].map(number));
        cells.push(
            row.passed
                .map_or(String::new(), |passed| passed.to_string()),
        );
        cells.extend(row.outcomes.values().map(f64::to_string));
        cells.extend([
            row.report
                .as_ref()
                .map_or("", |report| report.rules)
                .to_owned(),
            row.ran()
                .map_or(String::new(), |report| report.boards.to_string()),
            text_cell(row.kind.unwrap_or_default()).into_owned(),
            number(Some(row.seconds)),
            text_cell(&row.gist(1000)).into_owned(),
        ]);
        text += &(cells.join(",") + "\n");
    }
    text
}

/// A broken submission is an error. One that misses a threshold fails, or with none set, one that has faults.
pub(super) fn junit(rows: &[Row]) -> String {
    let is_broken = |row: &&Row| row.status == Status::Broken;
    let fails =
        |row: &&Row| !is_broken(row) && !row.passed.unwrap_or(row.outcomes[&Outcome::Fault] == 0.0);
    let (errors, failures) = (
        rows.iter().filter(is_broken).count(),
        rows.iter().filter(fails).count(),
    );
    let suites = html! {
        testsuites tests=(rows.len()) failures=(failures) errors=(errors) {
            testsuite name="crabbot grade" tests=(rows.len()) failures=(failures) errors=(errors) {
                @for row in rows {
                    @let report = row.report.as_ref().map_or(String::new(), ToString::to_string);
                    @let text = format!("{}\n\n{report}", row.message);
                    "\n"
                    testcase classname="crabbot.grade" name=(printable(&row.name)) time=(row.seconds) {
                        @if is_broken(&row) {
                            error type="broken" message=(row.gist(200)) { (text) }
                        } @else if fails(&row) {
                            failure type="failed" message=(row.gist(200)) { (text) }
                        } @else {
                            system-out { (report) }
                        }
                    }
                }
            }
        }
    };
    // XML has no way to write these two.
    let suites = suites.0.replace(['\u{fffe}', '\u{ffff}'], "");
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{suites}\n")
}
