//! Works on many inputs at once, and reports on them in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

/// A main thread's usual stack, so that an input within the nesting limits fits on any thread.
const STACK_BYTES: usize = 8 << 20;

/// Runs `work` on each item, on up to `jobs` threads (by default, one for each core).
///
/// `report` is called on this thread, in the items' order, as soon as each result and those before it are ready.
/// One item or one job starts no thread.
pub fn for_each_in_order<T: Sync, R: Send>(
    items: &[T],
    jobs: Option<NonZeroUsize>,
    work: impl Fn(&T) -> R + Sync,
    mut report: impl FnMut(&T, R),
) {
    let cores = || thread::available_parallelism().ok();
    let threads = if items.len() < 2 {
        1
    } else {
        jobs.or_else(cores).map_or(1, usize::from).min(items.len())
    };
    if threads == 1 {
        return items.iter().for_each(|item| report(item, work(item)));
    }
    let (next, work) = (&AtomicUsize::new(0), &work);
    let (sender, results) = mpsc::channel();
    thread::scope(|scope| {
        for sender in vec![sender; threads] {
            let worker = move || {
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    if index >= items.len() || sender.send((index, work(&items[index]))).is_err() {
                        break;
                    }
                }
            };
            thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, worker)
                .expect("cannot start a thread");
        }
        let (mut early, mut reported) = (BTreeMap::new(), 0);
        for (index, result) in results {
            early.insert(index, result);
            while let Some(result) = early.remove(&reported) {
                report(&items[reported], result);
                reported += 1;
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn results_come_in_order_though_the_first_finishes_late() {
        let last_has_begun = Barrier::new(2);
        let work = |&item: &u32| {
            if item == 0 || item == 3 {
                last_has_begun.wait();
            }
            item * 10
        };
        let mut results = Vec::new();
        for_each_in_order(&[0, 1, 2, 3], NonZeroUsize::new(2), work, |_, result| {
            results.push(result)
        });
        assert_eq!(results, [0, 10, 20, 30]);
    }
}
