//! Work from one visit to the next: this window's, and what others have left unsaved.

use std::path::PathBuf;

use bevy_egui::egui::{Button, RichText, Ui, vec2};

use super::project::Project;
use super::{Workbench, parts};
use crate::app::kit::theme;
use crate::host::jobs::Keeper;
use crate::text::printable;

#[derive(Default)]
pub(super) struct Keeping {
    pub keeper: Keeper,
    /// A screenshot neither shows the user's last work, nor takes its place.
    pub is_off: bool,
    /// What this window last read or wrote.
    last: Option<Project>,
    others: Vec<Unsaved>,
}

struct Unsaved {
    version: PathBuf,
    project: Project,
    name: String,
}

impl Keeping {
    pub fn unless(is_off: bool) -> Self {
        Self {
            is_off,
            ..Self::default()
        }
    }

    /// Takes up the latest that is wanted. Of the rest, only what is unsaved stays.
    fn take_up(&mut self, is_wanted: impl Fn(&Project) -> bool) -> Option<Project> {
        let all = (!self.is_off).then(|| self.keeper.all::<Project>());
        for (version, project) in all.into_iter().flatten() {
            let mut seen = (self.others.iter().map(|other| &other.project)).chain(&self.last);
            let is_a_copy = seen.any(|seen| *seen == project);
            if self.last.is_none() && is_wanted(&project) {
                self.keeper.go_on_from(Some(version));
                self.last = Some(project);
            } else {
                self.set_aside(version, Some(project).filter(|_| !is_a_copy));
            }
        }
        self.last.clone()
    }

    fn set_aside(&mut self, version: PathBuf, project: Option<Project>) {
        let Some(project) = project.filter(Project::has_unsaved) else {
            return Keeper::forget(&version);
        };
        let source = project.clone().rescued().source();
        let name = source.map_or("A robot or a floor".into(), |it| it.name().to_owned());
        self.others.push(Unsaved {
            version,
            project,
            name,
        });
    }
}

impl Workbench {
    /// Beside a project that was `asked` for, only unsaved work on the same program is wanted.
    pub(super) fn take_up_last_visit(&mut self, asked: Option<&Project>) {
        let kept = self.keeping.take_up(|kept| match asked {
            Some(asked) => kept.has_unsaved() && kept.program() == asked.program(),
            None => kept.has_unsaved() || kept.source().is_ok(),
        });
        if let Some(kept) = kept {
            self.adopt(kept.rescued());
        }
        if !self.keeping.others.is_empty() {
            let words = "Other unsaved work is waiting for you under Program.";
            self.notices.push(words.to_owned());
        }
    }

    pub(super) fn keep(&mut self) {
        let (keeping, has_unsaved) = (&mut self.keeping, self.project.has_unsaved());
        if keeping.is_off || self.revision == 0 && !has_unsaved {
            return;
        }
        let is_new = keeping.last.as_ref().unwrap_or(&Project::default()) != &self.project;
        if is_new || keeping.keeper.is_overtaken() {
            match keeping.keeper.keep(&self.project) {
                Ok(()) => keeping.last = Some(self.project.clone()),
                Err(error) if has_unsaved => self.notices.push(error.to_string()),
                Err(_) => {}
            }
        }
    }

    /// It changes places with the work in hand, unless that is unsaved and cannot be kept.
    pub(super) fn turn_to_other_work(&mut self, index: usize) {
        self.keep();
        let keeping = &mut self.keeping;
        if self.project.has_unsaved() && keeping.last.as_ref() != Some(&self.project) {
            return;
        }
        let other = keeping.others.remove(index);
        let left = keeping.last.replace(other.project.clone());
        if let Some(version) = keeping.keeper.go_on_from(Some(other.version)) {
            keeping.set_aside(version, left);
        }
        self.adopt(other.project.rescued());
    }

    pub(super) fn list_other_work(&mut self, ui: &mut Ui) {
        if !self.keeping.others.is_empty() {
            parts::heading(ui, "Other unsaved work");
        }
        let mut chosen = None;
        for (index, Unsaved { name, project, .. }) in self.keeping.others.iter().enumerate() {
            let about = RichText::new(project.unsaved_parts().join(", ")).size(13.0);
            let button = Button::new(printable(name)).right_text(about.color(theme::GOLD));
            let button = button.truncate().min_size(vec2(ui.available_width(), 30.0));
            if ui.add(button).clicked() {
                chosen = Some(index);
            }
        }
        chosen
            .into_iter()
            .for_each(|it| self.turn_to_other_work(it));
    }
}
