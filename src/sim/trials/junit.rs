//! Results as JUnit XML: one test case a run.

use std::io::{self, Write};

use super::Results;
use super::page::escape;

impl Results {
    pub fn write_junit(&self, out: &mut dyn Write) -> io::Result<()> {
        let (batch, tally) = (&self.batch, &self.tally);
        let counts = format!(
            r#"tests="{}" failures="{}" errors="0""#,
            tally.runs,
            tally.failures.len()
        );
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(out, "<testsuites {counts}>")?;
        writeln!(
            out,
            r#"  <testsuite name="crabbot trials{}" {counts}>"#,
            escape(&batch.options)
        )?;
        let mut failures = tally.failures.iter().peekable();
        for task in self.tasks() {
            let case = format!(
                r#"    <testcase classname="crabbot.trials" name="{}""#,
                batch.title(task)
            );
            let Some(failure) = failures.next_if(|failure| failure.task == task) else {
                writeln!(out, "{case}/>")?;
                continue;
            };
            writeln!(
                out,
                r#"{case}><failure type="{}" message="The robot {}: {}.">{}</failure></testcase>"#,
                failure.cause.name(),
                failure.outcome.describe(),
                failure.cause.describe(),
                escape(&batch.replay(task))
            )?;
        }
        writeln!(out, "  </testsuite>\n</testsuites>")
    }
}
