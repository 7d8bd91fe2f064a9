//! This same program in a worker, where it carries out one order. `web/post.js` is the other side.

use wasm_bindgen::prelude::*;

use crate::host::jobs::{Job, News, Order, Post};

#[wasm_bindgen(raw_module = "./post.js")]
extern "C" {
    #[wasm_bindgen(js_name = givenJob)]
    fn given_job() -> String;
    #[wasm_bindgen(js_name = givenOrder)]
    fn given_order() -> String;
    #[wasm_bindgen(js_name = isWorker)]
    pub(crate) fn is_worker() -> bool;
    fn tell(item: &str, may_wait: bool);

    /// A fresh MicroPython.
    pub(super) type Python;
    #[wasm_bindgen(constructor)]
    pub(super) fn new() -> Python;
    /// One of the board's modules, or else a file on its flash.
    #[wasm_bindgen(method)]
    pub(super) fn put(this: &Python, is_ours: bool, place: &str, bytes: &[u8]);
    #[wasm_bindgen(method)]
    pub(super) fn send(this: &Python, line: &str);
    #[wasm_bindgen(method, catch)]
    pub(super) fn receive(this: &Python) -> Result<String, JsValue>;
    #[wasm_bindgen(method)]
    pub(super) fn end(this: &Python);
}

pub(crate) fn carry_out_order() {
    let job: Job = serde_json::from_str(&given_job()).expect("we wrote it");
    let order: Order = serde_json::from_str(&given_order()).expect("we wrote it");
    order.carry_out(&job, &Letters);
}

struct Letters;

impl Post for Letters {
    fn tell(&self, news: News) {
        let item = serde_json::to_string(&news).expect("it is plain data");
        tell(&item, matches!(news, News::Record(_)));
    }

    /// The page ends a worker that it has no use for.
    fn is_closed(&self) -> bool {
        false
    }
}
