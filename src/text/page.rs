//! The frame of every report: one HTML page, with no script and nothing to fetch.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::printable;

pub(crate) fn page(title: &str, body: &Markup, small_print: &str) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                main {
                    h1 { (title) }
                    (body)
                    footer { "Crabbot " (env!("CARGO_PKG_VERSION")) ". " (small_print) }
                }
            }
        }
    };
    page.into_string()
}

/// A command, which wraps between words and not at the dashes of a flag.
pub(crate) fn command(line: &str) -> Markup {
    html! { code { @for word in printable(line).split(' ') { span { (word) } " " } } }
}
