//! Results as JUnit XML: one test case a run.

use maud::{Markup, html};

use super::Results;
use super::tally::Failure;
use crate::text::{junit, printable};

impl Results {
    pub fn to_junit(&self) -> String {
        let (batch, tally) = (&self.batch, &self.tally);
        let mut failures = tally.failures.iter().peekable();
        let cases = html! {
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
        };
        let name = format!("crabbot trials{}", printable(&batch.options));
        let counts = [tally.runs as usize, tally.failures.len(), 0];
        junit(&name, counts, Some(tally.idle.len()), &cases)
    }

    /// The text says everything, since GitLab shows nothing else.
    fn failure(&self, failure: &Failure) -> Markup {
        let Failure {
            task,
            outcome,
            cause,
            ..
        } = *failure;
        let message = format!("The robot {}: {}.", cause.deed(outcome), cause.describe());
        html! {
            failure type=(cause.name()) message=(message) {
                (message) " (" (cause.name()) ")\n"
                @for line in self.tally.remarks.get(&task).into_iter().flat_map(|text| text.lines()) {
                    (printable(line)) "\n"
                }
                "To see it: " (printable(&self.batch.replay(task)))
            }
        }
    }
}
