//! One encoder's count as robots print it: it wraps, is zeroed between moves, or loses a digit.

/// Steps this small are never in doubt, in counts of the robot's.
const LEAST_DOUBT: f64 = 8.0;

/// Until a wheel has been seen to turn, it may be this many times as fast as the robot file says.
const FASTEST_UNKNOWN: f64 = 30.0;

/// What was made of a count that no wheel could have reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Jump {
    Zeroed,
    /// The next count carried on from the one before, so this one was left out.
    Damaged,
    /// It was taken to wrap at a round number that is no byte's or word's.
    Wrapped {
        from: f64,
        to: f64,
        range: f64,
    },
    /// It was taken as travel, for want of any other reading.
    Unexplained {
        from: f64,
        to: f64,
    },
}

#[derive(Default)]
pub(super) struct Counter {
    /// One count of the robot's, after the profile's scale.
    step: f64,
    last: Option<f64>,
    /// The greatest size of any count so far, which rules out the narrower counters.
    widest: f64,
    last_change: f64,
    /// The largest recent change, in case the wheels are faster than the robot file says.
    usual_change: f64,
    /// How far the wheel could have gone since its count last changed.
    idle_reach: f64,
    /// A count that has been passed over until the next one tells.
    suspect: Option<f64>,
    /// After a zeroing, where the count would stand had there been none.
    unzeroed: Option<f64>,
    /// Where it was once seen to wrap.
    range: Option<f64>,
    pub jump: Option<Jump>,
}

impl Counter {
    pub fn new(step: f64) -> Self {
        Self {
            step,
            ..Self::default()
        }
    }

    /// The next count is a new zero.
    pub fn restart(&mut self) {
        (self.last, self.suspect, self.unzeroed) = (None, None, None);
        self.last_change = 0.0;
    }

    /// How many counts the wheel has turned. `reach` is as many as it could have, at its top speed.
    /// `both_at_zero` says that both counts have just come to exactly zero.
    pub fn read(&mut self, to: f64, reach: f64, both_at_zero: bool) -> f64 {
        let from = self.last.replace(to).unwrap_or(to);
        self.widest = self.widest.max(from.abs());
        self.idle_reach += reach;
        let (suspect, unzeroed) = (self.suspect.take(), self.unzeroed.take());
        let possible = (1.3 * reach)
            .max(2.0 * self.usual_change)
            .max(LEAST_DOUBT * self.step);
        let plain = self.unwrapped(from, to, reach);
        // A link that freezes catches up all at once.
        let is_wild = plain.abs() > 3.0 * possible.max(self.idle_reach);
        let was_nearing_zero = self.last_change * from < 0.0;
        let is_sudden = plain.abs() > possible && (is_wild || !was_nearing_zero)
            || both_at_zero && !was_nearing_zero && plain.abs() > LEAST_DOUBT * self.step;

        let undone = unzeroed.map(|unzeroed| to - unzeroed);
        let change = if !is_sudden {
            self.jump = suspect.map(|_| Jump::Damaged).or(self.jump);
            plain
        } else if let Some(change) = undone.filter(|change| change.abs() <= 2.0 * possible) {
            self.jump = Some(Jump::Damaged);
            change
        } else if is_wild && let Some(change) = self.round_the_range(from, to, possible) {
            change
        } else if let Some(change) = self.explain(from, to, possible) {
            change
        } else if !is_wild || self.usual_change == 0.0 && plain.abs() < FASTEST_UNKNOWN * possible {
            plain
        } else if let Some(suspect) = suspect {
            self.jump = Some(Jump::Unexplained { from, to: suspect });
            plain
        } else {
            (self.last, self.suspect) = (Some(from), Some(to));
            return 0.0;
        };
        self.last_change = change;
        self.usual_change = (0.995 * self.usual_change).max(change.abs().min(4.0 * possible));
        if change != 0.0 {
            self.idle_reach = 0.0;
        }
        change
    }

    /// Over a wrap at 16 or 32 bits, signed or not.
    fn unwrapped(&self, from: f64, to: f64, reach: f64) -> f64 {
        let [short, long] = [65_536.0, 4_294_967_296.0].map(|range| range * self.step);
        let change = to - from;
        // After a long gap a wheel may really have gone half of 16 bits.
        let range = match change.abs() {
            size if size > long / 2.0 => long,
            size if size > (short / 2.0).max(reach) && self.widest.max(to.abs()) < short => short,
            _ => return change,
        };
        change - (change / range).round() * range
    }

    /// Over a wrap at a range of the robot's own choosing, such as 9,000, if that keeps the wheel's speed.
    fn round_the_range(&mut self, from: f64, to: f64, possible: f64) -> Option<f64> {
        let plain = to - from;
        let over = |range: f64| plain - range.copysign(plain);
        if let Some(range) = self.range {
            return Some(over(range)).filter(|change| change.abs() <= possible);
        }
        let leap = (plain - self.last_change).abs() / self.step;
        let rounded = [
            (leap / 1000.0).round() * 1000.0,
            leap.log2().round().exp2(),
            (leap / 360.0).round() * 360.0,
        ];
        // A count that lands near zero may have been zeroed, so it must keep its speed closely.
        let leeway = if to.abs() <= possible {
            self.last_change.abs() / 5.0
        } else {
            possible / 4.0
        };
        let widest = self.widest.max(to.abs());
        let fits = |&range: &f64| {
            range > widest
                && range > 256.0 * self.step
                && (over(range) - self.last_change).abs() < leeway
        };
        let range = rounded
            .into_iter()
            .map(|range| range * self.step)
            .find(fits)?;
        (self.range, self.jump) = (Some(range), Some(Jump::Wrapped { from, to, range }));
        Some(over(range))
    }

    /// The count was zeroed, or is a byte that wrapped: whichever keeps the wheel's speed better.
    fn explain(&mut self, from: f64, to: f64, possible: f64) -> Option<f64> {
        let (plain, byte) = (to - from, 256.0 * self.step);
        let fits = |change: &f64| change.abs() <= possible && 2.0 * change.abs() < plain.abs();
        let wrapped = Some(plain - byte.copysign(plain)).filter(fits);
        let wrapped = wrapped.filter(|_| self.widest.max(to.abs()) < byte);
        let zeroed = Some(to).filter(fits);
        let surprise = |change: f64| (change - self.last_change).abs();
        match (zeroed, wrapped) {
            (Some(zeroed), _) if wrapped.is_none_or(|w| surprise(zeroed) < surprise(w)) => {
                (self.jump, self.unzeroed) = (Some(Jump::Zeroed), Some(from + to));
                Some(zeroed)
            }
            _ => wrapped,
        }
    }
}
