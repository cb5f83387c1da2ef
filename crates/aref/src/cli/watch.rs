//! `--watch`: reruns the inputs whose text has changed.
//!
//! The file system's events only say when to look. What changed is decided by the text, so saving by rename, deleting
//! and restoring, and saving the same bytes again all need no special care.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{fs, thread};

use aref_ir::Source;
use notify::{RecursiveMode, Watcher};

use super::{Input, terminal};
use crate::Session;

/// Lets an editor finish the several steps of one save.
const SETTLE_TIME: Duration = Duration::from_millis(50);
/// How often to look anyway: network file systems send no events, and a system can run out of watches.
const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// Polling a large folder waits at least this many times as long as it works.
const POLL_REST: u32 = 20;

/// Calls `run` with all that `find` lists, and from then on with the inputs that are new or have changed.
///
/// `roots` are the files and folders to listen to. It returns only when standard output is closed.
pub fn watch(
    session: &Session,
    roots: &[PathBuf],
    find: impl Fn() -> Vec<Input>,
    run: impl FnMut(&[Input]),
) {
    watch_with_settings(session, roots, find, Vec::new, run);
}

/// [`watch`], for which every input has changed when one of the files that `find_settings` lists has.
pub(super) fn watch_with_settings(
    session: &Session,
    roots: &[PathBuf],
    find: impl Fn() -> Vec<Input>,
    find_settings: impl Fn() -> Vec<PathBuf>,
    mut run: impl FnMut(&[Input]),
) {
    let (sender, events) = mpsc::channel();
    let _watcher = listen(roots, sender.clone());
    let mut seen: HashMap<PathBuf, Option<Arc<Source>>> = HashMap::new();
    let (mut settings, mut is_first) = (Vec::new(), true);
    loop {
        let began = Instant::now();
        let mut before = std::mem::take(&mut seen);
        let latest = Vec::from_iter(
            find_settings()
                .into_iter()
                .map(|path| (fs::read(&path).ok(), path)),
        );
        if latest != settings {
            settings = latest;
            before.clear();
        }
        let mut changed = find();
        changed.retain(|input| {
            let source = session.files().load(&input.path).ok();
            let is_same = before
                .get(&input.path)
                .is_some_and(|old| text_of(old) == text_of(&source));
            seen.insert(input.path.clone(), source);
            !is_same
        });
        let interval = POLL_INTERVAL.max(began.elapsed() * POLL_REST);
        if std::mem::take(&mut is_first) || !changed.is_empty() {
            run(&changed);
            if terminal::is_closed() {
                return;
            }
            terminal::log(format_args!(
                "watching for changes (ran {} of {})\n",
                changed.len(),
                seen.len()
            ));
        }
        if events.recv_timeout(interval).is_ok() {
            thread::sleep(SETTLE_TIME);
            events.try_iter().for_each(drop);
        }
    }
}

fn text_of(source: &Option<Arc<Source>>) -> Option<&str> {
    source.as_deref().map(Source::text)
}

/// Listens to folders, never to files, which a save by rename replaces. Polling covers for whatever fails here.
fn listen(roots: &[PathBuf], wake: mpsc::Sender<()>) -> Option<impl Watcher> {
    let on_event = move |event: notify::Result<notify::Event>| {
        if !event.is_ok_and(|event| event.kind.is_access()) {
            let _ = wake.send(());
        }
    };
    let mut watcher = notify::recommended_watcher(on_event).ok()?;
    for root in roots.iter().filter_map(|root| fs::canonicalize(root).ok()) {
        let _ = if root.is_dir() {
            watcher.watch(&root, RecursiveMode::Recursive)
        } else {
            watcher.watch(
                root.parent().unwrap_or(Path::new("/")),
                RecursiveMode::NonRecursive,
            )
        };
    }
    Some(watcher)
}
