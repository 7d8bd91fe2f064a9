//! The set of boards that fit some evidence, held in a few words, with its exact weight.
//!
//! Weights count a square as 1 with a pit and 4 without, which is the chance of 1 in 5 in whole
//! numbers. Up to 4×4 they are exact in an `f64`; only their ratios mean anything. Where the count
//! of pits is told, every board with that many weighs 1.

mod counted;

use crate::arena::{Percept, Rules, Size, Square, SquareSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Belief {
    pub rules: Rules,
    pub area: SquareSet,
    /// Squares that certainly hold a pit.
    pub pits: SquareSet,
    /// Squares that may or may not hold a pit.
    pub open: SquareSet,
    /// Squares with a breeze that none of `pits` accounts for.
    pub breezy: SquareSet,
    /// Where the wumpus may be, alive.
    pub alive: SquareSet,
    /// Where it may lie, shot.
    pub dead: SquareSet,
    /// Where the gold may be, or may have been picked up.
    pub gold: SquareSet,
    /// If not, `alive` and `dead` are empty, and that is no contradiction.
    pub has_wumpus: bool,
    pub has_gold: bool,
}

impl Belief {
    /// Every random board.
    pub fn new(rules: Rules, size: Size) -> Self {
        let away = size.area() - SquareSet::of(Square::HOME);
        Self {
            rules,
            area: size.area(),
            pits: SquareSet::EMPTY,
            open: rules.pit_places(size),
            breezy: SquareSet::EMPTY,
            alive: away,
            dead: SquareSet::EMPTY,
            gold: away,
            has_wumpus: true,
            has_gold: true,
        }
    }

    /// The boards of a smaller size that fit the same evidence, with pits only on `pit_places`.
    pub fn cut_to(self, size: Size, pit_places: SquareSet) -> Self {
        let (area, open) = (size.area(), self.open & pit_places);
        (Self { area, open, ..self }.wumpus_within(area)).gold_within(area)
    }

    pub fn wumpus(&self) -> SquareSet {
        self.alive | self.dead
    }

    /// Squares where no fitting board has a hazard. Exact once settled.
    pub fn safe(&self) -> SquareSet {
        self.area - self.pits - self.open - self.alive
    }

    // Each step below keeps some of the boards. `settled` then says whether any are left.

    pub fn without_wumpus(self) -> Self {
        Self {
            has_wumpus: false,
            ..self.wumpus_within(SquareSet::EMPTY)
        }
    }

    pub fn without_gold(self) -> Self {
        Self {
            has_gold: false,
            ..self.gold_within(SquareSet::EMPTY)
        }
    }

    pub fn wumpus_within(mut self, squares: SquareSet) -> Self {
        self.alive = self.alive & squares;
        self.dead = self.dead & squares;
        self
    }

    pub fn gold_within(mut self, squares: SquareSet) -> Self {
        self.gold = self.gold & squares;
        self
    }

    /// `squares` must be open or known pits.
    pub fn with_pits(mut self, squares: SquareSet) -> Self {
        self.pits = self.pits | squares;
        self.open = self.open - squares;
        self.breezy = self.breezy - squares.around();
        self
    }

    pub fn clear_of_pits(mut self, squares: SquareSet) -> Option<Self> {
        self.open = self.open - squares;
        (!self.pits.meets(squares)).then_some(self)
    }

    /// The boards on which entering `square` is not fatal.
    pub fn survived(mut self, square: SquareSet) -> Option<Self> {
        self.alive = self.alive - square;
        self.clear_of_pits(square)
    }

    /// The boards on which `square` holds the live wumpus.
    pub fn eaten_at(self, square: SquareSet) -> Self {
        self.wumpus_within(square & self.alive)
    }

    /// The boards on which `square` holds a pit, and no live wumpus to get there first.
    pub fn fallen_at(mut self, square: SquareSet) -> Option<Self> {
        self.alive = self.alive - square;
        (self.open | self.pits)
            .meets(square)
            .then(|| self.with_pits(square))
    }

    /// The same boards, after an arrow has passed through `flight`.
    pub fn shot(mut self, flight: SquareSet) -> Self {
        self.dead = self.dead | (self.alive & flight);
        self.alive = self.alive - flight;
        self
    }

    pub fn killed(self, is_dead: bool) -> Self {
        self.wumpus_within(if is_dead { self.dead } else { self.alive })
    }

    pub fn with_breeze(mut self, square: SquareSet, felt: bool) -> Option<Self> {
        if !felt {
            return self.clear_of_pits(square.around());
        }
        if !self.pits.meets(square.around()) {
            self.breezy = self.breezy | square;
        }
        Some(self)
    }

    pub fn with_stench(self, square: SquareSet, smelled: bool) -> Self {
        let sources = if self.rules.screams {
            square.around() | square
        } else {
            square.around() & self.alive
        };
        self.wumpus_within(if smelled {
            sources
        } else {
            self.area - sources
        })
    }

    /// Keeps the boards whose gold gives this percept, if it cannot be sensed on `taken`.
    pub fn with_gold_cues(self, square: SquareSet, percept: Percept, taken: SquareSet) -> Self {
        let beside = if self.rules.glitters {
            square.around()
        } else {
            SquareSet::EMPTY
        };
        let under = if self.rules.must_grab {
            square - taken
        } else {
            square
        };
        let fitting = |cue, sources| {
            if percept.has(cue) {
                sources
            } else {
                self.area - sources
            }
        };
        self.gold_within(fitting(Percept::GLITTER, beside) & fitting(Percept::GOLD, under))
    }

    /// Calls `each` with every percept that `square` could give, and the settled boards that give it.
    pub fn percepts(
        self,
        square: SquareSet,
        taken: SquareSet,
        mut each: impl FnMut(Percept, Self),
    ) {
        for breeze in [false, true] {
            let Some(felt) = self.with_breeze(square, breeze) else {
                continue;
            };
            for stench in [false, true] {
                let smelled = felt.with_stench(square, stench);
                if stench && smelled.wumpus().is_empty() {
                    continue;
                }
                for cue in [Percept(0), Percept::GLITTER, Percept::GOLD] {
                    let seen = smelled.with_gold_cues(square, cue, taken);
                    let fits = cue == Percept(0) || !seen.gold.is_empty();
                    if let Some(boards) = fits.then(|| seen.settled()).flatten() {
                        let percept = cue.with(Percept::BREEZE, breeze);
                        each(percept.with(Percept::STENCH, stench), boards);
                    }
                }
            }
        }
    }

    /// Draws every conclusion, so that each set holds just what some fitting board has. `None` if no board fits.
    pub fn settled(self) -> Option<Self> {
        let boards = self.settled_with_any_count()?;
        match self.rules.pits {
            Some(count) => boards.settled_with(count.into()),
            None => Some(boards),
        }
    }

    fn settled_with_any_count(mut self) -> Option<Self> {
        if !self.is_occupied() {
            return None;
        }
        self = self.with_forced_pits()?;
        if self.rules.squares_are_shared {
            return Some(self);
        }

        // The wumpus and the gold each keep a pit, and one another, off their square.
        let (lairs, hoards) = (self.wumpus() - self.pits, self.gold - self.pits);
        self = self.wumpus_within(lairs).gold_within(hoards);
        let mut always_occupied = lairs.only().into_iter().chain(hoards.only()).collect();
        if self.has_wumpus && self.has_gold && (lairs.len() <= 5 || hoards.len() <= 5) {
            always_occupied = self.pair_up();
        }
        if !self.is_occupied() {
            return None;
        }
        if !self.open.meets(always_occupied) {
            return Some(self);
        }
        self.open = self.open - always_occupied;
        self.settled_with_any_count()
    }

    fn is_occupied(&self) -> bool {
        self.has_wumpus != self.wumpus().is_empty() && self.has_gold != self.gold.is_empty()
    }

    /// Marks the pit of each breeze that has only one possible source.
    fn with_forced_pits(self) -> Option<Self> {
        let mut forced = SquareSet::EMPTY;
        for breeze in self.breezy.singles() {
            let sources = breeze.around() & self.open;
            if sources.is_empty() {
                return None;
            } else if sources == sources.lowest() {
                forced = forced | sources;
            }
        }
        Some(self.with_pits(forced))
    }

    /// Drops each place for the wumpus that leaves none for the gold, and the reverse.
    /// Returns the squares that one of the two fills on every board.
    fn pair_up(&mut self) -> SquareSet {
        let (mut lairs, mut hoards) = (SquareSet::EMPTY, SquareSet::EMPTY);
        let mut always = self.area;
        for lair in self.wumpus().singles() {
            let mut partners = self.gold - lair;
            for breeze in (lair.around() & self.breezy).singles() {
                let others = (breeze.around() & self.open) - lair;
                if others == others.lowest() {
                    partners = partners - others;
                }
            }
            if !partners.is_empty() {
                lairs = lairs | lair;
                hoards = hoards | partners;
                always = always & (lair | partners.only().into_iter().collect());
            }
        }
        *self = self.wumpus_within(lairs).gold_within(hoards);
        always
    }

    /// The total weight of these boards.
    pub fn weight(&self) -> f64 {
        let decided = self.area.len() - self.pits.len();
        let of_pits = |open: SquareSet| match self.rules.pits {
            Some(count) => (usize::from(count).checked_sub(self.pits.len()))
                .map_or(0.0, |left| counted::layouts(self.breezy, open, left)),
            None => POWERS_OF_4[decided - open.len()] * layouts(self.breezy, open),
        };
        let count = |squares: SquareSet, present| if present { squares.len() } else { 1 };
        if self.rules.squares_are_shared {
            let pairs = count(self.wumpus(), self.has_wumpus) * count(self.gold, self.has_gold);
            return pairs as f64 * of_pits(self.open);
        }

        let mut total = 0.0;
        for lairs in self.alike(self.wumpus(), self.has_wumpus) {
            for hoards in self.alike(self.gold, self.has_gold) {
                let pairs = count(lairs, self.has_wumpus) * count(hoards, self.has_gold)
                    - (lairs & hoards).len();
                if pairs > 0 {
                    let hoard = (hoards - lairs.lowest()).lowest();
                    let hoard = if hoard.is_empty() { hoards } else { hoard };
                    total += pairs as f64 * of_pits(self.open - hoard - (lairs - hoard).lowest());
                }
            }
        }
        total
    }

    /// Groups of `places` in which any one, kept clear of pits, weighs the same as any other.
    fn alike(&self, places: SquareSet, present: bool) -> impl Iterator<Item = SquareSet> + use<> {
        let places = places - self.pits;
        let by_breeze = places & self.open & self.breezy.around();
        [places - self.open, (places & self.open) - by_breeze]
            .into_iter()
            .filter(|group| !group.is_empty())
            .chain(by_breeze.singles())
            .chain((!present).then_some(SquareSet::EMPTY))
    }
}

const POWERS_OF_4: [f64; 65] = powers(4.0);
const POWERS_OF_5: [f64; 65] = powers(5.0);

const fn powers(base: f64) -> [f64; 65] {
    let mut table = [1.0; 65];
    let mut exponent = 1;
    while exponent < table.len() {
        table[exponent] = table[exponent - 1] * base;
        exponent += 1;
    }
    table
}

/// The weight of the ways to lay pits on `open` that put one beside each of `breezy`.
fn layouts(breezy: SquareSet, open: SquareSet) -> f64 {
    if breezy.is_empty() {
        return POWERS_OF_5[open.len()];
    }
    // Breezes that share no source are independent, so take one linked group at a time.
    let mut group = breezy.lowest();
    let pit = (group.around() & open).lowest();
    if pit.is_empty() {
        return 0.0;
    }
    let sources = loop {
        let sources = group.around() & open;
        let linked = sources.around() & breezy;
        if linked == group {
            break sources;
        }
        group = linked;
    };
    let in_group = if group == group.lowest() {
        POWERS_OF_5[sources.len()] - POWERS_OF_4[sources.len()]
    } else {
        layouts(group - pit.around(), sources - pit) + 4.0 * layouts(group, sources - pit)
    };
    in_group * layouts(breezy - group, open - sources)
}
