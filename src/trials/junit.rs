//! Results as JUnit XML: one test case a run.

use maud::{Markup, html};

use super::Results;
use super::tally::Failure;
use crate::text::printable;

impl Results {
    pub fn to_junit(&self) -> String {
        let (batch, tally) = (&self.batch, &self.tally);
        let (tests, failed, skipped) = (tally.runs, tally.failures.len(), tally.idle.len());
        let mut failures = tally.failures.iter().peekable();
        let suites = html! {
            testsuites tests=(tests) failures=(failed) errors="0" skipped=(skipped) {
                testsuite name={ "crabbot trials" (as_xml(&batch.options)) } tests=(tests) failures=(failed) errors="0" skipped=(skipped) {
                    @for task in self.tasks() {
                        "\n"
                        testcase classname="crabbot.trials" name=(batch.title(task)) {
                            @if let Some(failure) = failures.next_if(|failure| failure.task == task) {
                                (self.failure(failure))
                            } @else if tally.idle.contains(&task) {
                                skipped message="The robot never left home, so this run tested nothing." {}
                            }
                        }
                    }
                }
            }
        };
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n", suites.0)
    }

    /// The text says everything, since GitLab shows nothing else.
    fn failure(&self, failure: &Failure) -> Markup {
        let Failure {
            task,
            outcome,
            cause,
            ..
        } = *failure;
        let message = format!("The robot {}: {}.", outcome.describe(), cause.describe());
        html! {
            failure type=(cause.name()) message=(message) {
                (message) " (" (cause.name()) ")\n"
                @for line in self.tally.remarks.get(&task).into_iter().flat_map(|text| text.lines()) {
                    (as_xml(line)) "\n"
                }
                "To see it: " (as_xml(&self.batch.replay(task)))
            }
        }
    }
}

/// XML has no way to write a control character, or these two.
fn as_xml(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
