//! The page's script, `web/host.js`, and the [`Page`] that is made of it.

use std::path::Path;

use wasm_bindgen::prelude::*;

use super::{disk, tasks};
use crate::host::{Offer, Page, Sheet};
use crate::text::printable;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    #[wasm_bindgen(js_name = fragment)]
    pub(crate) fn link_fragment() -> String;
    fn address(fragment: &str) -> String;
    fn follow(command: &str, fragment: Option<&str>);
    #[wasm_bindgen(js_name = watchHistory)]
    fn watch_history(report: JsValue);
    fn copy(text: &str, done: JsValue);
    /// In place of the window.
    #[wasm_bindgen(js_name = refuseLink)]
    pub(crate) fn refuse_link(problem: &str);
    fn reveal();
    #[wasm_bindgen(js_name = isHandheld)]
    fn is_handheld() -> bool;
    #[wasm_bindgen(js_name = drawsInSoftware)]
    fn draws_in_software() -> bool;
    #[wasm_bindgen(js_name = hasThePointer)]
    fn has_the_pointer() -> bool;

    #[wasm_bindgen(js_name = setWork)]
    fn set_work(work: JsValue);
    #[wasm_bindgen(js_name = workIn)]
    pub(super) fn work_in(milliseconds: f64);
    #[wasm_bindgen(js_name = setWaker)]
    fn set_waker(waker: JsValue);
    #[wasm_bindgen(js_name = watchOffers)]
    fn watch_offers(report: JsValue);

    #[wasm_bindgen(js_name = workerCount)]
    pub(super) fn worker_count() -> u32;
    #[wasm_bindgen(js_name = startCrew)]
    pub(super) fn start_crew(job: &str, orders: Vec<String>, needs_python: bool) -> u32;
    #[wasm_bindgen(js_name = takeNews)]
    pub(super) fn take_news(crew: u32) -> Vec<String>;
    #[wasm_bindgen(js_name = dismissCrew)]
    pub(super) fn dismiss_crew(crew: u32);

    fn edit(sheet: &str) -> Option<String>;
    #[wasm_bindgen(js_name = endFrame)]
    fn end_frame();

    pub(super) fn stored(key: &str) -> Option<String>;
    #[wasm_bindgen(js_name = storedKeys)]
    pub(super) fn stored_keys() -> Vec<String>;
    fn memo() -> Option<String>;
    #[wasm_bindgen(js_name = leaveMemo)]
    fn leave_memo(text: &str);
    /// Returns whether the browser took it. With no text, the key is removed.
    pub(super) fn store(key: &str, text: Option<&str>) -> bool;
    #[wasm_bindgen(js_name = chooseFile)]
    fn choose_file();
    #[wasm_bindgen(js_name = chooseFolder)]
    fn choose_folder();
    pub(super) fn download(name: &str, bytes: &[u8]);
    /// Has the browser ask before the page is left.
    #[wasm_bindgen(js_name = guardUntilDownloaded)]
    pub(super) fn guard_until_downloaded(name: &str);

    #[wasm_bindgen(js_name = hasSerial)]
    fn has_serial() -> bool;
    #[wasm_bindgen(js_name = choosePort)]
    fn choose_port();
    #[wasm_bindgen(js_name = portName)]
    pub(super) fn port_name() -> Option<String>;
    /// `closed`, `opening` or `open`.
    #[wasm_bindgen(js_name = portState)]
    pub(super) fn port_state() -> String;
    #[wasm_bindgen(js_name = openPort)]
    pub(super) fn open_port(baud: u32, complains: bool);
    #[wasm_bindgen(js_name = closePort)]
    pub(super) fn close_port();
    #[wasm_bindgen(js_name = readPort)]
    pub(super) fn read_port() -> Vec<u8>;
    #[wasm_bindgen(js_name = writePort)]
    pub(super) fn write_port(bytes: &[u8]);

    #[wasm_bindgen(js_name = samplesWanted)]
    pub(super) fn samples_wanted(rate: u32) -> usize;
    #[wasm_bindgen(js_name = playSamples)]
    pub(super) fn play_samples(samples: &[i16]);
}

/// Lets the script's timer run our tasks.
pub(crate) fn start_tasks() {
    set_work(Closure::<dyn Fn()>::new(tasks::work).into_js_value());
}

pub(super) struct Script;

impl Page for Script {
    fn address(&self, fragment: &str) -> String {
        address(fragment)
    }

    fn follow(&self, command: &str, fragment: Option<&str>) {
        follow(command, fragment);
    }

    fn watch_history(&self, report: Box<dyn Fn(String)>) {
        watch_history(Closure::<dyn Fn(String)>::new(report).into_js_value());
    }

    fn is_handheld(&self) -> bool {
        is_handheld()
    }

    fn draws_in_software(&self) -> bool {
        draws_in_software()
    }

    fn has_the_pointer(&self) -> bool {
        has_the_pointer()
    }

    fn has_serial(&self) -> bool {
        has_serial()
    }

    fn reveal(&self) {
        reveal();
    }

    fn choose_file(&self) {
        choose_file();
    }

    fn choose_folder(&self) {
        choose_folder();
    }

    fn choose_port(&self) {
        choose_port();
    }

    fn watch_offers(&self, report: Box<dyn Fn(Offer)>) {
        let translate = move |kind: String, text: String, bytes: Option<Vec<u8>>| {
            report(match (&*kind, bytes) {
                ("file", Some(bytes)) => Offer::File(disk::keep_dropped(&text, bytes)),
                ("drop", _) => return disk::begin_drop(),
                ("inner file", Some(bytes)) => return drop(disk::keep_dropped(&text, bytes)),
                ("folder", _) => Offer::File(text.into()),
                ("port", _) => Offer::Port(text),
                _ => Offer::Refusal(printable(&text).into_owned()),
            });
        };
        watch_offers(Closure::<dyn Fn(_, _, _)>::new(translate).into_js_value());
    }

    fn copy(&self, text: &str, done: Box<dyn FnOnce()>) {
        copy(text, Closure::once_into_js(done));
    }

    fn download(&self, name: &str) {
        disk::download(Path::new(name));
    }

    fn has_stored(&self, name: &str) -> bool {
        stored(&disk::key_of(name.as_ref())).is_some()
    }

    fn leave_memo(&self, text: &str) {
        leave_memo(text);
    }

    fn memo(&self) -> Option<String> {
        memo()
    }

    fn edit(&self, sheet: Sheet) -> Option<String> {
        edit(&serde_json::json!(sheet).to_string())
    }

    fn end_frame(&self) {
        end_frame();
    }

    fn wake_with(&self, waker: Box<dyn Fn()>) {
        set_waker(Closure::<dyn Fn()>::new(waker).into_js_value());
    }
}
