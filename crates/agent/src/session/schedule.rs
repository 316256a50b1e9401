//! When to write: soon after there is news, and never otherwise.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use options::{Options, Product};
use parking_lot::{Condvar, Mutex};

pub struct Schedule {
    first_delay: Duration,
    delay: Duration,
    is_requested: AtomicBool,
    sleep: (Mutex<()>, Condvar),
}

impl Schedule {
    pub fn new(options: &Options) -> Schedule {
        // With the time that the write takes, and that of `reachtrace run`, within a second.
        let prompt = Duration::from_millis(if options.product() == Product::Plain {
            350
        } else {
            600
        });
        let (first_delay, delay) = match options.write_period {
            Some(period) => (
                options
                    .write_initial_delay
                    .unwrap_or(Duration::from_secs(1)),
                period,
            ),
            None => (prompt, prompt),
        };
        Schedule {
            first_delay,
            delay,
            is_requested: AtomicBool::new(true),
            sleep: Default::default(),
        }
    }

    /// Asks for a write.
    pub fn request(&self) {
        if !self.is_requested.load(Ordering::SeqCst)
            && !self.is_requested.swap(true, Ordering::SeqCst)
        {
            let _asleep = self.sleep.0.lock();
            self.sleep.1.notify_one();
        }
    }

    /// Calls `write` for each request, for ever.
    pub fn serve(&self, write: impl Fn()) -> ! {
        let mut delay = self.first_delay;
        loop {
            let (lock, awakened) = &self.sleep;
            awakened.wait_while(&mut lock.lock(), |()| {
                !self.is_requested.load(Ordering::SeqCst)
            });
            thread::sleep(std::mem::replace(&mut delay, self.delay));
            self.is_requested.store(false, Ordering::SeqCst);
            write();
        }
    }
}
