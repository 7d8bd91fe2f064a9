//! A twin in the background: the handle that the window drives.

use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::{Config, Follower, Status};
use crate::host::port::{Remote, Request};
use crate::host::{Step, Task};
use crate::telemetry::{Event, Notice, Preamble, Profile, Record};
use crate::text::InputError;
use crate::twin::{Detail, Summary};

/// With this many records untaken, a file waits and a live link keeps only its rare events.
const MAX_WAITING_RECORDS: usize = 200_000;
const BREATHER: Duration = Duration::from_millis(10);

/// No call waits for the robot. Dropping it closes the port and completes the recording.
pub(crate) struct Session {
    pub preamble: Preamble,
    shared: Arc<Mutex<Shared>>,
    remote: Remote,
    notices: Sender<Notice>,
    worker: Option<Task<()>>,
}

struct Shared {
    records: Vec<Record>,
    status: Status,
    summary: Summary,
    profile: Profile,
}

impl Session {
    /// Opens the source. An error says what is wrong with it, and the cure.
    pub fn start(config: &Config) -> Result<Self, InputError> {
        let mut follower = Follower::open(config, Detail::Everything)?;
        let shared = Arc::new(Mutex::new(Shared {
            records: Vec::new(),
            status: follower.status(),
            summary: follower.summary().clone(),
            profile: follower.profile().clone(),
        }));
        let (notices, inbox) = channel();
        Ok(Self {
            preamble: follower.preamble().clone(),
            shared: Arc::clone(&shared),
            remote: follower.remote(),
            notices,
            worker: Some(Task::in_steps(move || {
                move || follow(&mut follower, &inbox, &shared)
            })),
        })
    }

    /// The records since the last call; the first is `Setup`. A file's come as fast as they are
    /// taken, and are all here once [`Status::ended`] is true.
    pub fn take_records(&self) -> Vec<Record> {
        std::mem::take(&mut lock(&self.shared).records)
    }

    pub fn status(&self) -> Status {
        lock(&self.shared).status.clone()
    }

    /// The run so far, and the profile that it is now read with.
    pub fn summary(&self) -> (Summary, Profile) {
        let shared = lock(&self.shared);
        (shared.summary.clone(), shared.profile.clone())
    }

    /// Only `SendKey` ever writes to a robot.
    pub fn request(&self, request: Request) {
        self.remote.request(request);
    }

    /// Tells the twin of something that the user did, such as putting the robot at home.
    pub fn note(&self, notice: Notice) {
        let _ = self.notices.send(notice);
    }

    /// Hands `Source::Memory` one line, without its ending, as if a robot had printed it.
    pub fn feed_line(&self, line: &str) {
        self.request(Request::Feed(format!("{line}\n").into()));
    }

    /// Stops following, and gives the final summary.
    pub fn finish(mut self) -> (Summary, Profile) {
        self.stop();
        self.summary()
    }

    fn stop(&mut self) {
        // Hanging up is the worker's cue to stop.
        self.notices = channel().0;
        if let Some(worker) = self.worker.take() {
            worker.wait();
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.stop();
    }
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn follow(follower: &mut Follower, inbox: &Receiver<Notice>, shared: &Mutex<Shared>) -> Step<()> {
    let (live, crowded) = {
        let shared = lock(shared);
        (
            shared.status.live,
            shared.records.len() >= MAX_WAITING_RECORDS,
        )
    };
    let mut is_busy = true;
    match inbox.try_recv() {
        Ok(notice) => follower.note(notice),
        Err(TryRecvError::Disconnected) => follower.stop(),
        Err(TryRecvError::Empty) => is_busy = (live || !crowded) && follower.advance(),
    }
    let mut shared = lock(shared);
    let overflowing = shared.records.len() >= 2 * MAX_WAITING_RECORDS;
    let is_kept =
        |record: &Record| !(live && (overflowing || crowded && is_frequent(&record.event)));
    shared
        .records
        .extend(follower.take_records().filter(is_kept));
    shared.status = follower.status();
    shared.summary.catch_up_with(follower.summary());
    if shared.profile.text() != follower.profile().text() {
        shared.profile = follower.profile().clone();
    }
    match (shared.status.ended, is_busy) {
        (true, _) => Step::Done(()),
        (_, true) => Step::Again,
        _ => Step::After(BREATHER),
    }
}

fn is_frequent(event: &Event) -> bool {
    matches!(
        event,
        Event::Sample(_) | Event::Log(_) | Event::Pose { .. } | Event::Ghost(_)
    )
}

#[cfg(test)]
mod tests {
    use std::thread;
    use std::time::Instant;

    use super::*;
    use crate::arena::{Board, Percept, Size, Square, SquareSet};
    use crate::host::port::Source;

    fn wait_for(session: &Session, condition: impl Fn(&Status) -> bool) {
        let started = Instant::now();
        while !condition(&session.status()) {
            assert!(started.elapsed().as_secs() < 60, "{:?}", session.status());
            thread::sleep(Duration::from_millis(5));
        }
    }

    #[test]
    fn a_fed_session_mirrors_prompts_and_goes_home() {
        let mut config = Config::new(Source::Memory, Default::default());
        config.overrides.board = Some(Board {
            pits: SquareSet::of(Square::new(0, 2)),
            ..Board::empty(Size::STANDARD)
        });
        let session = Session::start(&config).unwrap();
        session.feed_line("t:0 l:0 r:0 percept:0");
        session.feed_line("t:1000 l:521 r:521");
        wait_for(&session, |status| status.samples == 2);
        let key = session.status().key.unwrap();
        assert_eq!(key.square, Square::new(0, 1));
        assert_eq!((key.percept, key.answered), (Percept::BREEZE, false));
        assert!(matches!(session.take_records()[0].event, Event::Setup(_)));

        session.note(Notice::Home);
        wait_for(&session, |status| {
            status.key.is_some_and(|key| key.square == Square::HOME)
        });
        let pose = session.finish().0.pose.unwrap().pose;
        assert_eq!((pose.x, pose.y, pose.h), (0.0, 0.0, 90.0));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_released_port_is_free_and_only_keys_are_sent() {
        use std::io::{Read, Write};

        use crate::host::native::port::PseudoTerminal;
        use crate::host::twin::Recording;
        use crate::twin::LinkState;

        let mut robot = PseudoTerminal::create().unwrap();
        let mut config = Config::new(Source::Serial(robot.path().to_owned()), Default::default());
        config.record = Recording::Never;
        let session = Session::start(&config).unwrap();
        robot.write_all(b"\nt:0 x:0 y:0\n").unwrap();
        wait_for(&session, |status| status.samples == 1);
        assert!(Session::start(&config).is_err());

        session.request(Request::Release);
        wait_for(&session, |status| status.state == LinkState::Released);
        // A process that another test starts holds copies of our files for an instant.
        wait_for(&session, |_| Session::start(&config).is_ok());
        session.request(Request::TakeBack);
        wait_for(&session, |status| status.state == LinkState::Connected);

        session.request(Request::SendKey(Percept(3)));
        let mut sent = [0; 5];
        wait_for(&session, |_| robot.has_input());
        robot.read_exact(&mut sent).unwrap();
        assert_eq!(&sent, b"ir:3\n");
        assert_eq!(session.finish().0.reconnects, 0);
    }
}
