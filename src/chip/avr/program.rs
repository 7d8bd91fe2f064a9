//! An image made ready to run. All runs of it share one.

use std::sync::{Arc, OnceLock};

use super::cpu::Code;
use super::landmarks::{self, Landmark};
use super::model::Model;
use crate::chip::Chip;
use crate::chip::image::{Image, Variables};

#[derive(Clone)]
pub(crate) struct Program(pub(super) Arc<Decoded>);

pub(super) struct Decoded {
    pub image: Arc<Image>,
    pub code: Code,
    /// In the order of their addresses.
    pub landmarks: Vec<(u32, Landmark)>,
    /// The stack belongs above this, if that is known.
    pub end_of_variables: Option<u16>,
    /// The address of `__brkval`, which has the end of the heap.
    pub heap_top: Option<u16>,
    pub variables: OnceLock<Variables>,
}

impl Program {
    pub fn new(chip: Chip, image: Arc<Image>) -> Self {
        let model = Model::of(chip);
        let mut code = Code::new(model, &image.flash);
        let landmarks = landmarks::find(model, &code, &image);
        code.prepare(
            landmarks::words_of(model, &image),
            landmarks.iter().map(|&(pc, _)| pc),
        );
        let has_one_stack = !landmarks::switches_stacks(model, &code, &image);
        let heap_top = image
            .symbol("__brkval")
            .and_then(|symbol| symbol.address.try_into().ok());
        Self(Arc::new(Decoded {
            end_of_variables: landmarks::end_of_variables(model, &code, &image)
                .filter(|_| has_one_stack),
            heap_top: heap_top.filter(|&address| has_one_stack && address < model.ram_end),
            variables: OnceLock::new(),
            image,
            code,
            landmarks,
        }))
    }
}

impl Decoded {
    pub fn landmark_at(&self, pc: u32) -> Option<&Landmark> {
        let index = self
            .landmarks
            .binary_search_by_key(&pc, |&(pc, _)| pc)
            .ok()?;
        Some(&self.landmarks[index].1)
    }
}
