//! A tile for each sensor that the robot's file lists, lit as it reads.

use bevy_egui::egui::{Align2, Color32, FontId, Rect, Sense, StrokeKind, Ui, vec2};

use crate::app::arena::stage::Stage;
use crate::app::kit::theme;
use crate::telemetry::Field;
use crate::text::printable;

const LEAST_WIDTH: f32 = 80.0;

pub(in crate::app::arena) fn show(ui: &mut Ui, stage: &Stage) {
    let listed = stage.stream.outfit.sensors.iter();
    let sensors: Vec<_> = listed
        .filter(|sensor| Field::named(&sensor.name).is_none())
        .collect();
    let across = ((ui.available_width() / LEAST_WIDTH) as usize).max(1);
    for row in sensors.chunks(across) {
        let (place, _) = ui.allocate_exact_size(vec2(ui.available_width(), 44.0), Sense::hover());
        let pitch = (place.width() + 6.0) / sensors.len().min(across) as f32;
        for (index, sensor) in row.iter().enumerate() {
            let tile = Rect::from_min_size(
                place.min + vec2(pitch * index as f32, 0.0),
                vec2(pitch - 6.0, place.height()),
            );
            let reading = stage.reading_of(sensor);
            let glow = reading.map_or(0.0, |reading| sensor.kind.glow(reading)) as f32;
            let ink = if glow > 0.5 {
                theme::BACKDROP
            } else {
                theme::TEXT
            };
            let painter = ui.painter_at(tile);
            painter.rect(
                tile,
                8,
                theme::BACKDROP.lerp_to_gamma(Color32::from_gray(225), glow),
                (1.0, theme::OUTLINE),
                StrokeKind::Inside,
            );
            let value =
                reading.map_or("–".to_owned(), |reading| sensor.reading_in_words(reading));
            let size = (1.55 * tile.width() / value.chars().count() as f32).clamp(9.0, 15.0);
            painter.text(
                tile.center() - vec2(0.0, 8.0),
                Align2::CENTER_CENTER,
                value,
                FontId::monospace(size.floor()),
                ink,
            );
            painter.text(
                tile.center() + vec2(0.0, 10.0),
                Align2::CENTER_CENTER,
                printable(&sensor.name),
                FontId::proportional(13.0),
                ink,
            );
        }
    }
}
