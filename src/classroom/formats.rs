//! The class's results for a terminal, a spreadsheet and a CI server.

use maud::html;

use super::row::{Row, headline, rankings};
use crate::arena::Outcome;
use crate::telemetry::text_cell;
use crate::text::{self, percent_to};

pub(crate) fn table(rows: &[Row]) -> String {
    let widths = rows.iter().map(|row| row.title().chars().count());
    let width = widths.max().unwrap_or(0).clamp(4, 40);
    let line = |[name, rules, status]: [&str; 3], figures: [String; 6], note: &str| {
        let [mark, mean, margin, gold, deaths, other] = figures;
        let figures = format!("{mark:>5}{mean:>9}{margin:<8}{gold:>7}{deaths:>8}{other:>8}");
        let line = format!("{name:<width$}  {rules:<9}{status:<10}{figures}  {note}");
        line.trim_end().to_owned() + "\n"
    };
    let describe = |&index: &usize| {
        let row = &rows[index];
        let shares = row
            .shares()
            .map(|all| all.map(|share| percent_to(share, 1)));
        let [gold, deaths, other] = shares.unwrap_or_default();
        let margin = row.ran().and_then(|report| report.margin());
        let margin = margin.map_or(String::new(), |margin| format!(" ± {margin:.0}"));
        let mark = row
            .mark
            .map_or("none".to_owned(), |mark| mark.floor().to_string());
        let late = if row.student.late { "Late. " } else { "" };
        line(
            [&row.title(), row.rules(), row.status.name()],
            [mark, number(row.mean_score), margin, gold, deaths, other],
            &format!("{late}{}", row.gist(110)),
        )
    };
    let headings = ["mark", "mean", "", "gold", "deaths", "other"].map(String::from);
    let headings = line(["name", "rules", "status"], headings, "");
    let ranking = |group: Vec<usize>| String::from_iter(group.iter().map(describe)) + "\n";
    let body = String::from_iter(rankings(rows).into_iter().map(ranking));
    format!("{headings}{body}{}.\n", headline(rows))
}

fn number(value: Option<f64>) -> String {
    value.map_or(String::new(), |value| format!("{value:.2}"))
}

pub(crate) fn csv(rows: &[Row]) -> String {
    let outcomes = Outcome::ALL.map(Outcome::name).join(",");
    let mut text = format!(
        "name,status,mean_score,low,high,mark,passed,{outcomes},rules,boards,kind,seconds,message,id,late\n"
    );
    for row in rows {
        let mut cells = vec![
            text_cell(&row.student.name).into_owned(),
            row.status.name().into(),
        ];
        let [low, high] = [0, 1].map(|end| row.interval.map(|interval| interval[end]));
        cells.extend([row.mean_score, low, high, row.mark].map(number));
        cells.push((row.passed).map_or(String::new(), |passed| passed.to_string()));
        let chances = row.outcomes.values();
        cells.extend(chances.map(|chance| chance.as_ref().map_or(String::new(), f64::to_string)));
        cells.extend([
            row.rules().to_owned(),
            (row.ran()).map_or(String::new(), |report| report.boards.to_string()),
            text_cell(row.kind.unwrap_or_default()).into_owned(),
            number(Some(row.seconds)),
            text_cell(&row.gist(1000)).into_owned(),
            text_cell(row.student.id.as_deref().unwrap_or_default()).into_owned(),
            row.student.late.to_string(),
        ]);
        text += &(cells.join(",") + "\n");
    }
    text
}

/// A submission with no mark is an error. One that misses a threshold fails, or with none set, one that has faults.
pub(crate) fn junit(rows: &[Row]) -> String {
    let is_broken = |row: &&Row| row.ran().is_none();
    let fails = |row: &&Row| {
        !is_broken(row)
            && !row
                .passed
                .unwrap_or(row.outcomes[&Outcome::Fault] == Some(0.0))
    };
    let failures = rows.iter().filter(fails).count();
    let counts = [rows.len(), failures, rows.iter().filter(is_broken).count()];
    let cases = html! {
        @for row in rows {
            @let report = row.report.as_ref().map_or(String::new(), ToString::to_string);
            @let text = format!("{}\n\n{report}", row.message);
            "\n"
            testcase classname="crabbot.grade" name=(row.title()) time=(row.seconds) {
                @if is_broken(&row) {
                    error type=(row.status.name()) message=(row.gist(200)) { (text) }
                } @else if fails(&row) {
                    failure type="failed" message=(row.gist(200)) { (text) }
                } @else {
                    system-out { (report) }
                }
            }
        }
    };
    text::junit("crabbot grade", counts, None, &cases)
}
