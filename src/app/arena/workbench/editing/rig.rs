//! A screen with no window, on which a test reads what is drawn and works the mouse.

use bevy_egui::egui::{
    Color32, Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, Ui, Vec2,
};

use super::Asked;
use crate::app::kit::theme;

pub(in crate::app::arena) struct Rig<Editor> {
    pub editor: Editor,
    /// All but `Nothing`, in order.
    pub asked: Vec<Asked>,
    show: fn(&mut Editor, &mut Ui) -> Asked,
    context: Context,
    screen: Rect,
    shapes: Vec<Shape>,
}

impl<Editor> Rig<Editor> {
    pub fn new(editor: Editor, size: Vec2, show: fn(&mut Editor, &mut Ui) -> Asked) -> Self {
        let context = Context::default();
        theme::apply(&context);
        let mut rig = Self {
            editor,
            asked: Vec::new(),
            show,
            context,
            screen: Rect::from_min_size(Pos2::ZERO, size),
            shapes: Vec::new(),
        };
        rig.send([]);
        rig
    }

    /// A frame for each event, and then some for the layout to settle.
    pub fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        for event in events.into_iter().map(Some).chain([None, None, None]) {
            let input = RawInput {
                screen_rect: Some(self.screen),
                events: Vec::from_iter(event),
                ..RawInput::default()
            };
            let mut output = self.context.run_ui(input, |ui| {
                let asked = (self.show)(&mut self.editor, ui);
                self.asked
                    .extend((asked != Asked::Nothing).then_some(asked));
            });
            output.textures_delta.clear();
            let shapes = output.shapes.drain(..);
            let in_sight =
                shapes.filter(|it| it.clip_rect.intersects(it.shape.visual_bounding_rect()));
            self.shapes = in_sight.map(|it| it.shape).collect();
        }
    }

    pub fn drag(&mut self, path: &[Pos2]) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let start = [Event::PointerMoved(path[0]), button(path[0], true)];
        let moves = path[1..].iter().copied().map(Event::PointerMoved);
        self.send(
            start
                .into_iter()
                .chain(moves)
                .chain([button(path[path.len() - 1], false)]),
        );
    }

    pub fn click(&mut self, words: &str) {
        self.drag(&[self.find(words).center()]);
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.send([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        }));
    }

    fn texts(&self) -> impl DoubleEndedIterator<Item = (&str, Rect)> {
        self.shapes.iter().filter_map(|shape| match shape {
            Shape::Text(text) => Some((text.galley.text(), shape.visual_bounding_rect())),
            _ => None,
        })
    }

    pub fn shows(&self, words: &str) -> bool {
        self.texts().any(|(text, _)| text.contains(words))
    }

    /// The topmost text that is these words, or else that holds them.
    pub fn find(&self, words: &str) -> Rect {
        let exact = self.texts().rfind(|(text, _)| *text == words);
        let found = exact.or_else(|| self.texts().rfind(|(text, _)| text.contains(words)));
        let (_, rect) =
            found.unwrap_or_else(|| panic!("no {words:?} in {:?}", Vec::from_iter(self.texts())));
        rect
    }

    /// The topmost disc or rectangle of this colour.
    pub fn patch(&self, colour: Color32) -> Rect {
        let mut patches = self.shapes.iter().filter_map(|shape| match shape {
            Shape::Circle(disc) if disc.fill == colour => Some(shape.visual_bounding_rect()),
            Shape::Rect(patch) if patch.fill == colour => Some(patch.rect),
            _ => None,
        });
        patches.next_back().expect("nothing has that colour")
    }
}
