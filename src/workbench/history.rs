//! Undo and redo, where a whole drag is one step.

const MOST_STEPS: usize = 200;

#[derive(Default)]
pub(crate) struct History<State> {
    past: Vec<State>,
    present: State,
    future: Vec<State>,
    /// What was there before the step that is under way.
    before: Option<State>,
}

impl<State: PartialEq> History<State> {
    pub fn new(present: State) -> Self {
        Self {
            past: Vec::new(),
            present,
            future: Vec::new(),
            before: None,
        }
    }

    pub fn present(&self) -> &State {
        &self.present
    }

    /// Changes are one step until it is ended.
    pub fn change(&mut self, state: State) {
        let old = std::mem::replace(&mut self.present, state);
        self.before.get_or_insert(old);
    }

    /// Whether the step changed anything.
    pub fn end_step(&mut self) -> bool {
        let Some(before) = self.before.take().filter(|before| *before != self.present) else {
            return false;
        };
        if self.past.len() == MOST_STEPS {
            self.past.remove(0);
        }
        self.past.push(before);
        self.future.clear();
        true
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// Whether there was anything to undo.
    pub fn undo(&mut self) -> bool {
        self.end_step();
        shift(&mut self.past, &mut self.present, &mut self.future)
    }

    pub fn redo(&mut self) -> bool {
        self.end_step();
        shift(&mut self.future, &mut self.present, &mut self.past)
    }
}

fn shift<State>(from: &mut Vec<State>, present: &mut State, to: &mut Vec<State>) -> bool {
    let state = from.pop();
    let has_moved = state.is_some();
    to.extend(state.map(|state| std::mem::replace(present, state)));
    has_moved
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drag_is_one_step_and_one_that_comes_back_is_none() {
        let mut history = History::new(0);
        for drag in [&[1, 2, 3][..], &[9, 3], &[4]] {
            drag.iter().for_each(|&state| history.change(state));
            history.end_step();
        }
        let back = [(); 3].map(|()| (history.undo(), *history.present()));
        assert_eq!(back, [(true, 3), (true, 0), (false, 0)]);
        assert!(history.redo() && *history.present() == 3);
        history.change(7);
        assert!(!history.redo() && history.undo() && *history.present() == 3);
    }
}
