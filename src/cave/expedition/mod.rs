//! How far the expedition has come, and what gold buys between its hunts.

mod legs;

use serde::{Deserialize, Serialize};

use self::legs::{Hazards, OLD_LEGS};
use super::save::Attempt;
use super::{Ending, Hunt, Map, Outfit, Placement, Room, fair};

pub(crate) use legs::{LEGS, Leg};

/// The most of one ware that a pack holds.
const MOST_OF_A_KIND: u8 = 2;

crate::text::vocabulary! {
    pub(crate) enum Ware {
        Rope = "rope" "With it, stepping where only a pit could be is no gamble. It is used up if you fall.",
        Biscuit = "biscuit" "For a biscuit, Crabbot gives you one turn's hint, and it costs no star.",
    }
}

impl Ware {
    pub fn price(self) -> u8 {
        match self {
            Self::Rope => 1,
            Self::Biscuit => 2,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Expedition {
    seed: u32,
    /// For each hunt won so far.
    pub stars: Vec<u8>,
    /// Each deals the hunt afresh, since its end showed the cave.
    pub losses: u32,
    pub gold: u8,
    ropes: u8,
    #[serde(default)]
    biscuits: u8,
    /// These two are no longer sold, but a pack that has them keeps them.
    spare_arrows: u8,
    pub chalk: bool,
    /// The hunt under way is one of [`OLD_LEGS`].
    #[serde(default)]
    pub(super) is_on_old_leg: bool,
    pub(super) attempt: Attempt,
}

impl Expedition {
    pub(super) fn new() -> Self {
        Self {
            seed: Hunt::fresh_seed() as u32,
            ..Self::default()
        }
    }

    pub fn is_finished(&self) -> bool {
        self.stars.len() >= LEGS.len()
    }

    /// The hunt that is next or under way, from 0.
    pub fn stage(&self) -> usize {
        self.stars.len().min(LEGS.len() - 1)
    }

    pub(super) fn leg(&self) -> &'static Leg {
        match self.is_on_old_leg {
            true => &OLD_LEGS[self.stage()],
            false => &LEGS[self.stage()],
        }
    }

    /// Whether both deal the same hunt, with the same pack.
    pub(super) fn is_at_hunt_of(&self, other: &Self) -> bool {
        let attempt = other.attempt.clone();
        *other
            == Self {
                attempt,
                ..self.clone()
            }
    }

    pub(super) fn is_ahead_of(&self, other: &Self) -> bool {
        let progress = |of: &Self| (of.stars.len(), of.losses, of.attempt.turns.len());
        self.seed == other.seed && progress(self) > progress(other)
    }

    pub fn total_stars(&self) -> usize {
        self.stars.iter().map(|&stars| usize::from(stars)).sum()
    }

    pub fn owned(&self, ware: Ware) -> u8 {
        match ware {
            Ware::Rope => self.ropes,
            Ware::Biscuit => self.biscuits,
        }
    }

    /// Why it cannot be bought now, if it cannot.
    pub fn obstacle_to(&self, ware: Ware) -> Option<String> {
        if !self.attempt.turns.is_empty() {
            Some("The shop is back at camp: buy before a hunt's first turn.".to_owned())
        } else if self.owned(ware) >= MOST_OF_A_KIND {
            Some("Your pack holds no more of that.".to_owned())
        } else {
            (self.gold < ware.price()).then(|| {
                format!(
                    "That costs {} gold, and you have {}.",
                    ware.price(),
                    self.gold
                )
            })
        }
    }

    pub(super) fn buy(&mut self, ware: Ware) -> Result<(), String> {
        self.obstacle_to(ware).map_or(Ok(()), Err)?;
        self.gold -= ware.price();
        match ware {
            Ware::Rope => self.ropes += 1,
            Ware::Biscuit => self.biscuits += 1,
        }
        Ok(())
    }

    /// The next hunt, at its start.
    pub(super) fn hunt(&self) -> Hunt {
        let leg = self.leg();
        let map = Map::built_in(leg.map);
        let seed =
            u64::from(self.seed) + 1_000_000 * (self.stage() as u64 + u64::from(self.losses));
        let (start, gold) = match leg.hazards {
            Hazards::Lesson(_, rooms, gold) => (Placement::new(rooms.map(Room)), gold.map(Room)),
            Hazards::Dealt(grade) => {
                let deal = fair::deal(&map, grade, seed).expect("the built-in caves are roomy");
                (deal.start, deal.gold(seed))
            }
        };
        let outfit = Outfit {
            arrows: 1 + self.spare_arrows.min(MOST_OF_A_KIND),
            ropes: self.ropes,
            gold,
        };
        Hunt::outfitted(map, seed, start, outfit)
    }

    /// Takes in a hunt that has ended.
    pub(super) fn settle(&mut self, hunt: &Hunt, stars: u8, biscuits_eaten: usize) {
        let shot = hunt.outfit().arrows - hunt.arrows();
        self.spare_arrows = self.spare_arrows.saturating_sub(shot.saturating_sub(1));
        self.ropes = hunt.ropes();
        self.biscuits = self.biscuits.saturating_sub(biscuits_eaten as u8);
        (self.attempt, self.is_on_old_leg) = (Attempt::default(), false);
        if hunt.outcome() == Some(Ending::Won) {
            self.stars.push(stars);
            self.gold = self.gold.saturating_add(hunt.has_gold().into());
        } else {
            self.losses = self.losses.saturating_add(1);
        }
    }
}
