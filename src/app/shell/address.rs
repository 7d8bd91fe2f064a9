//! A page's address follows what is on show, so that a reload, a bookmark and the browser's Back all come back to it.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;

use super::{Screen, Waker};
use crate::host;
use crate::text::Invocation;

/// What would open each screen again as it stands. Until a screen has said, it keeps the link that opened it.
#[derive(Resource, Default)]
pub(crate) struct Address([Option<Invocation>; Screen::ALL.len()]);

impl Address {
    /// This may be called on every frame.
    pub fn set(&mut self, screen: Screen, invocation: Invocation) {
        self.0[screen as usize] = Some(invocation);
    }
}

/// What a friend needs to see the same: a link in a web page, and elsewhere a command.
pub(crate) fn to_share(invocation: &Invocation) -> String {
    let link = |page: &dyn host::Page| page.address(&invocation.to_fragment());
    host::page().map_or_else(|| invocation.to_string(), link)
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Address>();
    let Some(page) = host::page() else {
        return;
    };
    let waker = app.world().resource::<Waker>().clone();
    page.wake_with(Box::new(move || waker.wake()));
    let wanted = Arc::new(Mutex::new(None));
    let (report, waker) = (wanted.clone(), app.world().resource::<Waker>().clone());
    page.watch_history(Box::new(move |command| {
        if let Ok(mut wanted) = report.lock() {
            *wanted = (Screen::ALL.into_iter()).find(|screen| screen.command() == command);
        }
        waker.wake();
    }));
    let go_back = move |screen: Res<State<Screen>>, mut next: ResMut<NextState<Screen>>| {
        let wanted = wanted.lock().ok().and_then(|mut wanted| wanted.take());
        if let Some(wanted) = wanted.filter(|wanted| *screen != *wanted) {
            next.set(wanted);
        }
    };
    app.add_systems(First, go_back).add_systems(Last, follow);
}

fn follow(screen: Res<State<Screen>>, address: Res<Address>) {
    let fragment = (address.0[**screen as usize].as_ref()).map(Invocation::to_fragment);
    if let Some(page) = host::page() {
        page.follow(screen.command(), fragment.as_deref());
        page.end_frame();
    }
}
