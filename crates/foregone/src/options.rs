//! What a job may use, and how it reports.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use foregone_core::{Budget, Halt, Status};
use rayon::{ThreadPool, ThreadPoolBuilder};
use sysinfo::{MemoryRefreshKind, System};

use crate::error::Fault;
use crate::{Error, ErrorKind, words};

const MOST_THREADS: usize = 1024;
/// Room for the deepest recursion that the limits on input allow.
const STACK_BYTES: usize = 32 << 20;

/// The code that builds tables. Each writes the same bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Builder {
    /// The fastest that the processor can run.
    #[default]
    Auto,
    /// The row kernel with AVX-512.
    Avx512,
    /// The row kernel with AVX2.
    Avx2,
    /// The row kernel with no special instructions.
    Portable,
    /// The plain solver that serves any game. It is far slower.
    General,
}

/// Stops work from another thread. Clones share one switch.
#[derive(Clone, Debug, Default)]
pub struct Canceller(Arc<AtomicBool>);

impl Canceller {
    /// A switch that is off.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes all work that has this switch end with [`ErrorKind::Cancelled`].
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// How far a long job has come. It prints as one line.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// What is being done now.
    pub task: &'a str,
    /// The share of the job that is done, from 0 to 1, if its size is known.
    pub fraction: Option<f64>,
    /// An estimate of the seconds still needed, if there is one.
    pub seconds_left: Option<f64>,
}

impl fmt::Display for Progress<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((fraction, left)) = self.fraction.zip(self.seconds_left) {
            write!(f, "{:3.0}%  about {} left  ", 100.0 * fraction, words::duration(left))?;
        }
        f.write_str(self.task)
    }
}

type Listener = dyn Fn(Progress<'_>) + Send + Sync;

/// Limits and settings for any job. Each method returns the options with one thing changed.
#[derive(Clone, Default)]
pub struct Options {
    time: Option<Duration>,
    memory: Option<u64>,
    threads: Option<usize>,
    tables: Option<PathBuf>,
    pub(crate) builder: Builder,
    pub(crate) spares_disk: bool,
    /// Whether a value will do, so that no time goes on exact lengths.
    pub(crate) skips_length: bool,
    /// Whether the next position is a neighbour of the last, so that its search will serve again.
    pub(crate) keeps_search: bool,
    canceller: Canceller,
    listener: Option<Arc<Listener>>,
    /// Started on first use, as an answer from tables on disk needs no thread.
    pool: OnceLock<Arc<ThreadPool>>,
}

impl Options {
    /// The defaults, which each method below states.
    pub fn new() -> Self {
        Self::default()
    }

    /// The time for each call. By default solving takes up to 60 s, and the rest have no limit.
    #[must_use]
    pub fn time(self, limit: Duration) -> Self {
        Self { time: Some(limit), ..self }
    }

    /// The most bytes to hold at once. By default, half of what is available.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// The threads to work on, from 1 to 1,024. By default, one for each processor.
    #[must_use]
    pub fn threads(self, count: usize) -> Self {
        Self { threads: Some(count), pool: OnceLock::new(), ..self }
    }

    /// Where tables are kept. By default `$FOREGONE_TABLES`, or else the user's cache folder.
    #[must_use]
    pub fn tables(self, folder: impl AsRef<Path>) -> Self {
        Self { tables: Some(folder.as_ref().to_owned()), ..self }
    }

    /// The code that builds tables.
    #[must_use]
    pub fn builder(self, builder: Builder) -> Self {
        Self { builder, ..self }
    }

    /// Whether an answer may build the tables that it lacks, as it does by default. If not, it
    /// makes do with those on disk and a search. [`Tables`](crate::Tables) builds either way.
    #[must_use]
    pub fn build_tables(self, may_build: bool) -> Self {
        Self { spares_disk: !may_build, ..self }
    }

    /// A switch that stops the work.
    #[must_use]
    pub fn canceller(self, canceller: &Canceller) -> Self {
        Self { canceller: canceller.clone(), ..self }
    }

    /// A function to tell of progress. It is called often and from any thread, so keep it cheap.
    #[must_use]
    pub fn on_progress(self, listener: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// The bytes that a job may hold if [`Options::memory`] is not called.
    pub fn default_memory() -> u64 {
        half_of_memory()
    }

    /// The budget of a call that starts now.
    pub(crate) fn budget(&self, default_time: Option<Duration>) -> Budget {
        Budget {
            deadline: self.time.or(default_time).and_then(|time| Instant::now().checked_add(time)),
            memory: self.memory.unwrap_or_else(Self::default_memory),
            cancelled: self.canceller.0.clone(),
        }
    }

    pub(crate) fn check_cancelled(&self) -> Result<(), Error> {
        match self.canceller.0.load(Ordering::Relaxed) {
            true => Err(Halt::Cancelled.into_error()),
            false => Ok(()),
        }
    }

    /// Whether the caller has said how long to take.
    pub(crate) fn has_time(&self) -> bool {
        self.time.is_some()
    }

    /// The folder that holds every game's tables.
    pub(crate) fn table_root(&self) -> Result<PathBuf, Error> {
        let from_environment = || std::env::var_os("FOREGONE_TABLES").filter(|it| !it.is_empty());
        let in_cache = || dirs::cache_dir().map(|cache| cache.join("foregone"));
        self.tables
            .clone()
            .or_else(|| from_environment().map(PathBuf::from))
            .or_else(in_cache)
            .ok_or_else(|| {
                Error::new(ErrorKind::File, "there is no cache folder to keep tables in")
                    .with_fix("name a folder with --tables or FOREGONE_TABLES")
            })
    }

    /// The words that make a suggested command use the same tables.
    pub(crate) fn tables_argument(&self) -> String {
        let argument =
            |path: &PathBuf| format!(" --tables={}", words::quoted(&path.to_string_lossy()));
        self.tables.as_ref().map(argument).unwrap_or_default()
    }

    /// Runs `work` on the job's own threads.
    pub(crate) fn on_threads<T: Send>(&self, work: impl FnOnce() -> T + Send) -> Result<T, Error> {
        if let Some(pool) = self.pool.get() {
            return Ok(pool.install(work));
        }
        let all = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let threads = self.threads.unwrap_or_else(|| all().min(MOST_THREADS));
        if !(1..=MOST_THREADS).contains(&threads) {
            return Err(Error::input(
                format!("cannot work on {threads} threads"),
                "use from 1 to 1,024",
            ));
        }
        let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
        let pool = pool.map_err(|reason| {
            Error::new(ErrorKind::Budget, format!("cannot start {threads} threads: {reason}"))
                .with_fix("use fewer")
        })?;
        Ok(self.pool.get_or_init(|| Arc::new(pool)).install(work))
    }

    /// Tells of a task that began at some time, and of which a share is done.
    pub(crate) fn tell(&self, task: &str, fraction: f64, started: Instant) {
        let seconds_left =
            (fraction > 0.0).then(|| started.elapsed().as_secs_f64() * (1.0 - fraction) / fraction);
        self.listener
            .iter()
            .for_each(|it| it(Progress { task, fraction: Some(fraction), seconds_left }));
    }

    pub(crate) fn reporter(&self) -> impl foregone_core::Progress + '_ {
        Reporter(self.listener.as_deref())
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut options = f.debug_struct("Options");
        options.field("time", &self.time).field("memory", &self.memory);
        options.field("threads", &self.threads).field("tables", &self.tables);
        options.field("builder", &self.builder).finish_non_exhaustive()
    }
}

struct Reporter<'a>(Option<&'a Listener>);

impl foregone_core::Progress for Reporter<'_> {
    fn update(&self, Status { task, fraction, seconds_left }: Status<'_>) {
        if let Some(listener) = self.0 {
            listener(Progress { task, fraction: Some(fraction), seconds_left: Some(seconds_left) });
        }
    }

    fn note(&self, task: &str, positions: u64) {
        if let Some(listener) = self.0 {
            let task = &format!("{task}: {} positions so far", words::grouped(positions));
            listener(Progress { task, fraction: None, seconds_left: None });
        }
    }
}

/// Half of the memory that was available when it was first asked for.
fn half_of_memory() -> u64 {
    /// For a system that does not say.
    const FALLBACK: u64 = 2 << 30;
    static HALF: OnceLock<u64> = OnceLock::new();
    *HALF.get_or_init(|| {
        let Ok(mut system) = System::new() else { return FALLBACK };
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        if system.total_memory() == 0 {
            return FALLBACK;
        }
        let in_container = system.cgroup_limits().map(|it| it.total_memory.saturating_sub(it.rss));
        system.available_memory().min(in_container.unwrap_or(u64::MAX)) / 2
    })
}
