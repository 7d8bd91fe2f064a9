//! The cursor, and how it moves.

const SPEEDS: [f64; 8] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 50.0];
const REAL_TIME: usize = 2;

pub(in crate::app::arena) struct Playback {
    /// In the stream's seconds.
    pub cursor: f64,
    pub paused: bool,
    /// The cursor stays on the newest record, however fast they come.
    pub live: bool,
    speed_index: usize,
    /// Where the step that is under way ends.
    stop_at: Option<f64>,
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            cursor: 0.0,
            paused: false,
            live: false,
            speed_index: REAL_TIME,
            stop_at: None,
        }
    }
}

impl Playback {
    pub fn rewind(&mut self) {
        *self = Self {
            speed_index: self.speed_index,
            ..Self::default()
        };
    }

    pub fn speed(&self) -> f64 {
        SPEEDS[self.speed_index]
    }

    pub fn change_speed(&mut self, steps: isize) {
        self.speed_index = (self.speed_index.saturating_add_signed(steps)).min(SPEEDS.len() - 1);
    }

    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
        self.live = false;
        self.stop_at = None;
    }

    pub fn go_live(&mut self) {
        self.set_paused(false);
        self.live = true;
    }

    pub fn seek(&mut self, t: f64) {
        self.set_paused(self.paused || self.stop_at.is_some());
        self.cursor = t.max(0.0);
    }

    pub fn pause_at(&mut self, t: f64) {
        self.seek(t);
        self.paused = true;
    }

    /// Plays up to `t`, and pauses there.
    pub fn play_until(&mut self, t: f64) {
        self.set_paused(false);
        self.stop_at = Some(t);
    }

    /// Where the cursor is, or will be once the step under way has ended.
    pub fn destination(&self) -> f64 {
        self.stop_at.unwrap_or(self.cursor)
    }

    /// Moves on by one frame, never past `end`. Returns whether there is further to go.
    pub fn advance(&mut self, frame_seconds: f64, end: f64) -> bool {
        if self.live {
            let moved = self.cursor != end;
            self.cursor = end;
            return moved;
        }
        if !self.paused {
            self.cursor += frame_seconds * self.speed();
        }
        self.cursor = self.cursor.min(end);
        if let Some(stop) = self.stop_at.filter(|&stop| self.cursor >= stop) {
            self.pause_at(stop);
        }
        !self.paused && self.cursor < end
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_ends_on_its_mark_at_any_speed() {
        for faster in 0..6 {
            let mut playback = Playback::default();
            playback.change_speed(faster);
            playback.play_until(3.21);
            while playback.advance(0.25, 60.0) {}
            assert_eq!((playback.cursor, playback.paused), (3.21, true));
        }
    }

    #[test]
    fn the_cursor_waits_for_a_slow_stream_and_then_goes_on() {
        let mut playback = Playback::default();
        assert!(!playback.advance(2.0, 0.5));
        assert!(playback.advance(2.0, 10.0));
        assert_eq!(playback.cursor, 2.5);
    }
}
