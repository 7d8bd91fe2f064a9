//! What a web page can do for the screens, where they run in one.

use std::path::PathBuf;

/// Something that the user has handed to the window.
#[cfg_attr(
    not(target_family = "wasm"),
    expect(dead_code, reason = "a page offers ports")
)]
pub(crate) enum Offer {
    File(PathBuf),
    Port(String),
    /// Why a file or a port is of no use.
    Refusal(String),
}

pub(crate) trait Page {
    /// The address of this site with `fragment`, which holds a link's words.
    fn address(&self, fragment: &str) -> String;
    /// Puts `fragment` in the address bar, or with none, the last one of this command's screen.
    fn follow(&self, command: &str, fragment: Option<&str>);
    /// Reports the command of the screen that Back or Forward leads to.
    fn watch_history(&self, report: Box<dyn Fn(String)>);
    /// A phone or a tablet, with no keys and no mouse.
    fn is_handheld(&self) -> bool;
    fn draws_in_software(&self) -> bool;
    /// The browser frees it on Esc, and keeps that key to itself.
    fn has_the_pointer(&self) -> bool;
    fn has_serial(&self) -> bool;
    /// The first picture is there, so the progress bar may go.
    fn reveal(&self);
    /// Each opens one of the browser's dialogs. What is chosen comes as an [`Offer`].
    fn choose_file(&self);
    fn choose_folder(&self);
    fn choose_port(&self);
    fn watch_offers(&self, report: Box<dyn Fn(Offer)>);
    /// If the browser refuses, the page shows the text to copy by hand, and `done` is not called.
    fn copy(&self, text: &str, done: Box<dyn FnOnce()>);
    /// Of a recording that was made in this visit.
    fn download(&self, name: &str);
    /// Whether a file that was dropped will still be there after a reload.
    fn has_stored(&self, name: &str) -> bool;
    /// For this tab alone to find after a reload.
    fn leave_memo(&self, text: &str);
    fn memo(&self) -> Option<String>;
    /// Lays an editor over the picture, for as long as this is called in every frame.
    /// Gives the file's new text, once the user has paused in typing it.
    fn edit(&self, sheet: Sheet) -> Option<String>;
    fn end_frame(&self);
    /// For when the editor or a worker has news.
    fn wake_with(&self, waker: Box<dyn Fn()>);
}

/// A file in the page's editor.
#[derive(serde::Serialize)]
pub(crate) struct Sheet<'a> {
    pub file: &'a str,
    pub text: &'a str,
    /// It is marked, and scrolled to.
    pub line: Option<u32>,
    /// Whether the program failed there.
    pub is_fault: bool,
    /// It is scrolled to even if it was marked already.
    pub is_sought: bool,
    /// Its left, top, width and height, as shares of the window's.
    pub rect: [f32; 4],
}

/// For everything that needs a process or a socket.
pub(crate) const THE_DOWNLOAD: &str = "Crabbot's download for Windows, macOS and Linux";
