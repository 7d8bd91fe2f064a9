//! The marks, as the site that a class came from imports them. Work with no mark has an empty cell.

use super::roster::Site;
use super::{Row, Rubric};
use crate::telemetry::text_cell;

pub(crate) fn csv(site: Site, rows: &[Row], rubric: &Rubric) -> String {
    let heading = match site {
        // Canvas takes each column after Section for an assignment, and asks which this one is.
        Site::Canvas => "Student,ID,SIS User ID,SIS Login ID,Section,Crabbot mark",
        // The columns that Moodle needs of a grading worksheet.
        Site::Moodle => "Identifier,Full name,Grade,Last modified (grade),Feedback comments",
        Site::Gradescope | Site::Unknown => "Name,SID,Email,Mark",
    };
    let line = |row: &Row| {
        let (student, mark) = (
            &row.student,
            row.mark.map(|mark| rubric.for_gradebook(mark)),
        );
        let cell = |text: &Option<String>| text_cell(text.as_deref().unwrap_or("")).into_owned();
        let mark = mark.map_or(String::new(), |mark| format!("{mark:.2}"));
        let (name, id) = (text_cell(&student.name), cell(&student.id));
        Some(match site {
            // A stray file is none of the site's students.
            Site::Canvas | Site::Moodle if id.is_empty() => return None,
            Site::Canvas => format!("{name},{id},,,,{mark}\n"),
            Site::Moodle => {
                let reason = row.mark.map_or_else(|| row.gist(1000), |_| String::new());
                format!("Participant {id},{name},{mark},-,{}\n", text_cell(&reason))
            }
            _ => format!("{name},{id},{},{mark}\n", cell(&student.email)),
        })
    };
    format!(
        "{heading}\n{}",
        String::from_iter(rows.iter().filter_map(line))
    )
}
