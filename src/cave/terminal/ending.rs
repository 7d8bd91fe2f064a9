//! What the terminal game says when a hunt is over.

use crate::cave::wording::list;
use crate::cave::{Game, Review, Room, Session, stars};

pub(super) fn again(session: &Session) -> &'static str {
    match session.game() {
        Game::Expedition => {
            "Type n to go on, par for Crabbot's hunt, r to practise this one, or q to quit."
        }
        _ => {
            "Type r for the same set-up again, n for a new one, par for Crabbot's hunt, or q to quit."
        }
    }
}

pub(super) fn reveal(session: &Session) -> String {
    let hunt = session.hunt();
    let truth = hunt.start();
    let stop = |(room, flown): (Room, bool)| {
        if flown {
            let how = if hunt.ropes() < hunt.outfit().ropes {
                "bats or rope"
            } else {
                "bats"
            };
            format!("({how}) {room}")
        } else {
            format!("{room}")
        }
    };
    let route: Vec<String> = hunt.route().into_iter().map(stop).collect();
    let mut lines = vec![format!(
        "\nThe wumpus was in {}, the pits in {}, and the bats in {}.",
        truth.wumpus,
        list(&truth.pits),
        list(&truth.bats)
    )];
    lines.extend(hunt.wanderings());
    lines.push(format!("Your route: {}", route.join(" > ")));
    if let Some(review) = session.review() {
        lines.push(format!("\n{} {}", stars(session.stars()), review.score()));
        lines.extend(
            review
                .gambles
                .iter()
                .map(|gamble| format!("  {}", gamble.story())),
        );
        let faults = review.chart.iter().flat_map(|chart| &chart.faults);
        lines.extend(faults.map(|fault| format!("  {}", fault.story())));
        lines.push(proof(review));
    }
    if let Some(result) = session.result() {
        let figures = session
            .save()
            .daily
            .statistics(session.today())
            .map(|(name, count)| format!("{name} {count}"));
        lines.push(format!(
            "Daily hunts: {}. To pass on:\n\n{result}\n",
            figures.join(", ")
        ));
    }
    lines.extend(
        session
            .invocation()
            .map(|line| format!("To share this hunt: {line}")),
    );
    lines.extend(session.farewell().map(|words| format!("Crabbot: {words}")));
    format!("{}\n\n{}", lines.join("\n"), again(session))
}

fn proof(review: &Review) -> String {
    let mut text = "\nCrabbot's proof:\n".to_owned();
    for (index, step) in review.proof.0.iter().enumerate() {
        text += &format!("{:>4}. {}\n", index + 1, step.words);
        if let Some(guess) = review
            .first_guess
            .as_ref()
            .filter(|guess| guess.step == index)
        {
            text += &format!("   >> Your first guess. {}\n", guess.words);
        }
    }
    text
}
