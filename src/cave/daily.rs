//! The daily hunt: its calendar, the record of days played, and the result to pass on.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;
use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::{Ending, Grade, Hunt, Review, Turn};
use crate::text::counted;

const SECONDS_A_DAY: u64 = 86_400;
/// Monday 2027-01-04: from then on, the hunt has gold, is charted, and grows to expert.
const FIRST_CHARTED_DAY: Day = Day(20_822);

/// Days since 1970 began, in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Day(u64);

impl Day {
    pub fn at(since_1970: Duration) -> Self {
        Self(since_1970.as_secs() / SECONDS_A_DAY)
    }

    pub(super) fn is_before_charting(self) -> bool {
        self < FIRST_CHARTED_DAY
    }

    /// It rises from Monday to the weekend. The old kind of daily hunt stopped at hard.
    pub(super) fn grade(self, is_old_kind: bool) -> Grade {
        use Grade::{Easy, Expert, Hard, Medium};
        let week = match is_old_kind {
            true => [Easy, Easy, Medium, Medium, Medium, Hard, Hard],
            false => [Easy, Medium, Medium, Hard, Hard, Expert, Expert],
        };
        // 1970 began on a Thursday.
        week[((self.0 + 3) % 7) as usize]
    }

    /// Far above the seeds that ordinary hunts are given.
    pub(super) fn seed(self) -> u64 {
        1_973_000_000 + self.0
    }

    pub fn before(self) -> Option<Self> {
        self.0.checked_sub(1).map(Self)
    }
}

impl fmt::Display for Day {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let midnight = UNIX_EPOCH + Duration::from_secs(self.0 * SECONDS_A_DAY);
        write!(
            out,
            "{:.10}",
            humantime::format_rfc3339(midnight).to_string()
        )
    }
}

impl FromStr for Day {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let midnight = humantime::parse_rfc3339(&format!("{text}T00:00:00Z")).ok();
        let since = midnight.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        since
            .map(Self::at)
            .ok_or_else(|| "write a date from 1970 on as YYYY-MM-DD, such as 2026-10-31".to_owned())
    }
}

impl From<Day> for String {
    fn from(day: Day) -> Self {
        day.to_string()
    }
}

impl TryFrom<String> for Day {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// How the first try at a day's hunt went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Score {
    /// None for a loss.
    pub stars: u8,
    pub moves: u32,
    pub par: u32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub gold: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Diary(pub BTreeMap<Day, Score>);

impl Diary {
    /// Wins on days in a row, up to `day`. A day not yet played does not break it.
    pub fn streak(&self, day: Day) -> usize {
        let last = if self.0.contains_key(&day) {
            Some(day)
        } else {
            day.before()
        };
        let days = std::iter::successors(last, |day| day.before());
        days.take_while(|day| self.0.get(day).is_some_and(|score| score.stars > 0))
            .count()
    }

    /// Each with its name.
    pub fn statistics(&self, day: Day) -> [(&'static str, usize); 6] {
        let with_stars = |least| self.0.values().filter(|score| score.stars >= least).count();
        let best = self.0.keys().map(|&day| self.streak(day)).max();
        [
            ("played", self.0.len()),
            ("won", with_stars(1)),
            ("perfect", with_stars(3)),
            ("gold", self.0.values().filter(|score| score.gold).count()),
            ("streak", self.streak(day)),
            ("longest", best.unwrap_or(0)),
        ]
    }
}

/// Such as ★★☆.
pub(crate) fn stars(count: u8) -> String {
    (0..3)
        .map(|star| if star < count { '★' } else { '☆' })
        .collect()
}

/// It names no room and no warning: a square is green for a proved move, and yellow for a gamble.
pub(super) fn result(
    (day, grade): (Day, Grade),
    hunt: &Hunt,
    review: &Review,
    streak: Option<usize>,
) -> String {
    let mut been = BTreeSet::from([hunt.start().player]);
    let sign = |(number, turn): (usize, &Turn)| {
        let Turn::Walk(room) = turn else {
            return Some('🏹');
        };
        // Charting takes much walking back, which would make the line too long.
        let is_shown = been.insert(*room) || review.chart.is_none();
        match review.gambles.iter().any(|gamble| gamble.turn == number) {
            true => Some('🟨'),
            false => is_shown.then_some('🟩'),
        }
    };
    let trail: String = (1..).zip(hunt.turns()).filter_map(sign).collect();
    let end = match hunt.outcome() {
        Some(Ending::Won) if hunt.has_gold() => "🎯💰",
        Some(Ending::Won) => "🎯",
        _ => "💀",
    };
    let measure = match &review.chart {
        Some(chart) => format!("{} of {} charted", chart.charted, chart.provable),
        None => format!("par {}", review.par.unwrap_or_default()),
    };
    let streak = streak.map_or("practice".to_owned(), |days| format!("streak {days}"));
    format!(
        "Crabbot's daily hunt {day} ({}) {}\n{trail}{end}\n{}, {measure}, {}, {streak}",
        grade.name(),
        stars(review.stars),
        counted(review.moves, "move"),
        counted(review.gambles.len(), "gamble"),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn day(text: &str) -> Day {
        text.parse().unwrap()
    }

    #[test]
    fn days_follow_the_calendar() {
        assert_eq!(
            Day::at(Duration::from_secs(1_709_251_199)).to_string(),
            "2024-02-29"
        );
        // 2027-01-04 is a Monday.
        let grade = |date| {
            let day = day(&format!("2027-01-{date:02}"));
            day.grade(day.is_before_charting()).name()
        };
        assert_eq!(
            (1..=11).map(grade).collect::<Vec<_>>().join(" "),
            "medium hard hard easy medium medium hard hard expert expert easy"
        );
        assert_eq!(FIRST_CHARTED_DAY, day("2027-01-04"));
        for wrong in [
            "2023-02-29",
            "1969-12-31",
            "24-1-1",
            "today",
            "",
            "2024-01-0é",
        ] {
            assert!(wrong.parse::<Day>().is_err(), "{wrong}");
        }
    }

    #[test]
    fn a_loss_or_a_missed_day_ends_a_streak() {
        let played = [
            ("02-27", 1),
            ("02-28", 3),
            ("02-29", 2),
            ("03-01", 0),
            ("03-02", 1),
            ("03-04", 3),
        ];
        let entry = |(date, stars)| {
            (
                day(&format!("2024-{date}")),
                Score {
                    stars,
                    moves: 4,
                    par: 4,
                    gold: stars == 2,
                },
            )
        };
        let diary = Diary(played.map(entry).into());
        let streaks = ["02-29", "03-01", "03-03", "03-04", "03-06"]
            .map(|date| diary.streak(day(&format!("2024-{date}"))));
        assert_eq!(streaks, [3, 0, 1, 1, 0]);
        assert_eq!(
            diary.statistics(day("2024-03-05")).map(|(_, count)| count),
            [6, 5, 2, 1, 1, 3]
        );
    }
}
