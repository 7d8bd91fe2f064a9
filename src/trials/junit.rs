//! Results as JUnit XML: one test case a run.

use maud::html;

use super::Results;
use crate::text::printable;

impl Results {
    pub fn to_junit(&self) -> String {
        let (batch, tally) = (&self.batch, &self.tally);
        let (tests, failed) = (tally.runs, tally.failures.len());
        let mut failures = tally.failures.iter().peekable();
        let suites = html! {
            testsuites tests=(tests) failures=(failed) errors="0" {
                testsuite name={ "crabbot trials" (printable(&batch.options)) } tests=(tests) failures=(failed) errors="0" {
                    @for task in self.tasks() {
                        "\n"
                        testcase classname="crabbot.trials" name=(batch.title(task)) {
                            @if let Some(failure) = failures.next_if(|failure| failure.task == task) {
                                @let message = format!("The robot {}: {}.", failure.outcome.describe(), failure.cause.describe());
                                failure type=(failure.cause.name()) message=(message) { (printable(&batch.replay(task))) }
                            }
                        }
                    }
                }
            }
        };
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n", suites.0)
    }
}
