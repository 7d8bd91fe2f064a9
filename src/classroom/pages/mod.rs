//! A page for the class, and one for each student, which says nothing of the others.

mod board;

use std::collections::BTreeSet;

use maud::{Markup, PreEscaped, html};

use super::exam::Status;
use super::report::{Example, Report};
use super::roster::Student;
use super::row::{Row, headline, rankings};
use super::rubric::Earned;
use crate::arena::Outcome;
use crate::text::page::{command, page};
use crate::text::{percent_to, printable, thousands};

pub(crate) const INDEX: &str = "index.html";
const STYLE: PreEscaped<&str> = PreEscaped(include_str!("pages.css"));

const ABOUT_MARKS: &str =
    "Marks are out of 100, and only those under the same rules can be compared.";

/// Each page, and its file's name. They are made one at a time, since a class may be large.
pub(crate) fn all(rows: &[Row]) -> impl Iterator<Item = (String, String)> {
    let mut taken = BTreeSet::from([INDEX.to_owned()]);
    let name = |row: &Row| match &row.student.id {
        Some(id) => format!("{}-{id}", row.student.name),
        None => row.student.name.clone(),
    };
    let files = Vec::from_iter(rows.iter().map(|row| free_name(&name(row), &mut taken)));
    let index = (INDEX.to_owned(), class(rows, &files));
    (files.into_iter().zip(rows.iter().map(student))).chain([index])
}

/// One that any file system and any link can hold, whatever the case of its letters.
fn free_name(name: &str, taken: &mut BTreeSet<String>) -> String {
    let is_odd = |letter: char| !letter.is_alphanumeric() && !"-.".contains(letter);
    let stem = String::from_iter(name.chars().take(50)).replace(is_odd, "_");
    let mut names = (1..).map(|count| match count {
        1 => format!("{stem}.html"),
        _ => format!("{stem}-{count}.html"),
    });
    names
        .find(|name| taken.insert(name.to_lowercase()))
        .unwrap_or_default()
}

fn class(rows: &[Row], files: &[String]) -> String {
    let body = html! {
        style { (STYLE) }
        p { (headline(rows)) "." }
        @for group in rankings(rows) {
            @let linked = Vec::from_iter(group.iter().map(|&index| (&rows[index], &*files[index])));
            @if linked[0].0.mark.is_some() { (ranking(&linked)) } @else { (unmarked(&linked)) }
        }
    };
    page("The class", &body, ABOUT_MARKS)
}

/// Those who played one rule set, the best first.
fn ranking(linked: &[(&Row, &str)]) -> Markup {
    let marks = Vec::from_iter(linked.iter().filter_map(|(row, _)| row.mark));
    let median = f64::midpoint(marks[(marks.len() - 1) / 2], marks[marks.len() / 2]);
    let mut tens = [0; 10];
    for mark in &marks {
        tens[((mark / 10.0) as usize).min(9)] += 1;
    }
    let tallest = tens.into_iter().max().unwrap_or(0).max(1);
    let is_sound = |(row, _): &&(&Row, &str)| {
        row.shares()
            .is_some_and(|[_, deaths, other]| deaths + other == 0.0)
    };
    html! {
        .tiles {
            section { b { (median.floor()) } p { "the median mark" } }
            section {
                .spread role="img" aria-label={ "Marks by tens: " (format!("{tens:?}")) } {
                    @for count in tens { i style={ "height:" (100 * count / tallest) "%" } title=(count) {} }
                }
                p { "the marks, from 0 to 100" }
            }
            section { b { (linked.len()) } p { "played the " (linked[0].0.rules()) " rules" } }
            section { b { (linked.iter().filter(is_sound).count()) } p { "always got home" } }
        }
        section.wide-table {
            p.key { i.won {} "gold" i.died {} "died" i.failed {} "other failure" i.left {} "home without the gold" }
            table {
                tr {
                    th.words { "Student" } th { "Mark" } th { "Mean score" } th.words { "Outcomes" } th { "Gold" }
                    th.words { "Result" } th.words { "Notes" }
                }
                @for (row, file) in linked { (table_row(row, file)) }
            }
        }
    }
}

fn unmarked(linked: &[(&Row, &str)]) -> Markup {
    html! {
        section.wide-table {
            h2.bad { "No mark, and why" }
            table {
                @for (row, file) in linked {
                    tr { (name_cell(row, file)) td.words { (status(row.status)) } td.words.note.reason { (row.gist(300)) } }
                }
            }
        }
    }
}

fn name_cell(row: &Row, file: &str) -> Markup {
    let Student { name, id, late, .. } = &row.student;
    html! {
        td.words.name {
            a href=(file) { (printable(name)) }
            @if let Some(id) = id { " " small { (printable(id)) } }
            @if *late { " " span.status.late { "late" } }
        }
    }
}

fn table_row(row: &Row, file: &str) -> Markup {
    html! {
        tr {
            (name_cell(row, file))
            td.bad[row.passed == Some(false)] { (row.mark.unwrap_or_default().floor()) }
            td { @if let Some(report) = row.ran() { (mean(report)) } }
            td {
                @if let Some(shares) = row.shares() {
                    .stack {
                        @for (class, share) in ["won", "died", "failed"].into_iter().zip(shares).filter(|part| part.1 > 0.0) {
                            i.(class) style=(format!("width:{:.1}%;min-width:2px", 100.0 * share)) title=(percent_to(share, 2)) {}
                        }
                    }
                }
            }
            td { @if let Some([gold, ..]) = row.shares() { (percent_to(gold, 1)) } }
            td.words { (status(row.status)) }
            td.words.note { (row.gist(150)) }
        }
    }
}

fn student(row: &Row) -> String {
    let body = html! {
        style { (STYLE) }
        p {
            (status(row.status)) " "
            @if let Some(kind) = row.kind { (kind) }
            @if let Some(report) = row.ran() { ", " (report.scope()) "." }
        }
        @if let Some(report) = row.ran() {
            @for remark in &report.remarks { p.notice { (remark) } }
            (figures(row, report))
            @if report.counterexamples.is_empty() {
                section {
                    h2.good { "No failures" }
                    p { "On every board played it got home, and with the gold whenever that could be had with no risk." }
                }
            }
        } @else if row.report.is_err() {
            section { h2.bad { "It has no mark" } pre { (row.message) } }
        }
        @if let Ok(report) = &row.report {
            @for example in &report.counterexamples { (failure(example)) }
        }
    };
    page(&row.title(), &body, ABOUT_MARKS)
}

fn figures(row: &Row, report: &Report) -> Markup {
    let [gold, deaths, _] = row.shares().unwrap_or_default();
    html! {
        .tiles {
            section { b { (row.mark.unwrap_or_default().floor()) } p { "mark, out of 100" @if row.passed == Some(false) { "; it missed a threshold" } } }
            section { b { (mean(report)) } p { "mean score" @if report.interval.is_some() { ", 19 times in 20" } } }
            section { b { (percent_to(gold, 1)) } p { "brought the gold home" } }
            section { b.bad[deaths > 0.0] { (percent_to(deaths, 1)) } p { "died" } }
        }
        .pair {
            section {
                h2 { "What the mark is for" }
                @for earned in &report.criteria { (criterion(earned)) }
            }
            section {
                h2 { "How its games end" }
                @for (outcome, &chance) in report.outcomes.iter().filter(|(_, chance)| **chance > 0.0) {
                    .bar title=(outcome.describe()) {
                        span { (outcome.name().replace('_', " ")) }
                        i.good[outcome.is_success()].bad[!outcome.is_success()] style=(format!("width:{:.1}%", 100.0 * chance)) {}
                        b { (percent_to(chance, 2)) }
                    }
                }
            }
        }
        @if report.by_size.len() > 1 {
            section.wide-table {
                table {
                    tr { th.words { "Size" } @for size in &report.by_size { th { (size.size) } } }
                    tr { th.words { "Boards" } @for size in &report.by_size { td { (thousands(size.boards)) } } }
                    tr { th.words { "Gold" } @for size in &report.by_size { td { (percent_to(size.means.gold, 0)) } } }
                    tr { th.words { "Score" } @for size in &report.by_size { td { (format!("{:.0}", size.means.mean_score)) } } }
                }
            }
        }
    }
}

fn criterion(earned: &Earned) -> Markup {
    html! {
        .bar.criterion title=(earned.criterion.describe()) {
            span { (earned.criterion.title()) }
            .stack { i.good style=(format!("width:{:.1}%", 100.0 * earned.points / earned.out_of)) {} }
            b { (format!("{:.1}", earned.points)) small { " of " ((earned.out_of * 10.0).round() / 10.0) } }
        }
        @if let Some([least, best]) = earned.scale {
            p { (format!("A mean score of {least:.1} earns nothing, and {best:.1} earns all.")) }
        }
    }
}

fn failure(example: &Example) -> Markup {
    let (why, details) = example.why.split_once('\n').unwrap_or((&example.why, ""));
    html! {
        section.failure {
            figure {
                (board::draw(&example.found))
                figcaption { p { "The simplest such board. The orange frame is where it went wrong." @if example.found.shot.is_some() { " The dotted line is its shot." } } }
            }
            div {
                h2.bad[example.outcome != Outcome::GaveUp] {
                    "On " (percent_to(example.chance, 2)) " of the boards, it " (example.what())
                }
                h3 { "Move " (example.at_move) ", counting turns" }
                p.because { (why) }
                @if !details.is_empty() { pre { (details) } }
                @if !example.notes.is_empty() {
                    h3 { "The last that it printed" }
                    pre { (example.notes.join("\n")) }
                }
                @if let Some(file) = &example.file { h3 { "Board file" } pre { (printable(file)) } }
                h3 { "Watch it happen" }
                (command(&example.replay))
                @if let Some(caveat) = example.caveat { p { (caveat) } }
            }
        }
    }
}

fn mean(report: &Report) -> Markup {
    html! {
        (format!("{:.1}", report.mean_score))
        @if let Some(margin) = report.margin() { small { (format!(" ± {margin:.0}")) } }
    }
}

fn status(status: Status) -> Markup {
    html! { span.status.(status.name()) { (status.name()) } }
}
