//! What a job may use, and how it reports.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::budget::Listener;
use crate::{Budget, Error, ErrorKind, Message, Progress, Remedy, Request, Wording, in_rust};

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

/// Limits and settings for any job. Each method returns the options with one thing changed.
#[derive(Clone, Default)]
pub struct Options {
    time: Option<Duration>,
    memory: Option<u64>,
    threads: Option<usize>,
    tables: Option<PathBuf>,
    work: Option<PathBuf>,
    builder: Builder,
    spares_disk: bool,
    wording: Option<Wording>,
    canceller: Canceller,
    listener: Option<Listener>,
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

    /// Makes each draughts proof a campaign, which is kept in a folder as it grows. It goes on from
    /// what is there, with no time limit unless one is given.
    #[must_use]
    pub fn work(self, folder: impl AsRef<Path>) -> Self {
        Self { work: Some(folder.as_ref().to_owned()), ..self }
    }

    /// The code that builds tables.
    #[must_use]
    pub fn builder(self, builder: Builder) -> Self {
        Self { builder, ..self }
    }

    /// Whether an answer may build the tables that it lacks, as it does by default. If not, it
    /// makes do with those on disk and a search. `Tables` builds either way.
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

    /// The words for the remedies that reports suggest. By default they name Rust's methods.
    /// Errors get theirs from [`Error::worded`].
    #[must_use]
    pub fn wording(self, wording: Wording) -> Self {
        Self { wording: Some(wording), ..self }
    }

    /// The bytes that a job may hold if [`Options::memory`] is not called: half of what was
    /// available to this process when this was first asked.
    pub fn default_memory() -> u64 {
        /// For a system that does not say.
        const FALLBACK: u64 = 2 << 30;
        static HALF: OnceLock<u64> = OnceLock::new();
        *HALF.get_or_init(|| {
            let Ok(mut system) = System::new() else { return FALLBACK };
            system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
            if system.total_memory() == 0 {
                return FALLBACK;
            }
            // Slurm and systemd limit a job's own group, and a container its root.
            let own = sysinfo::get_current_pid().ok().and_then(|pid| {
                let only = ProcessesToUpdate::Some(&[pid]);
                system.refresh_processes_specifics(only, false, ProcessRefreshKind::nothing());
                system.process(pid)?.cgroup_limits()
            });
            let limits = own.or_else(|| system.cgroup_limits());
            let in_container = limits.map(|it| it.total_memory.saturating_sub(it.rss));
            system.available_memory().min(in_container.unwrap_or(u64::MAX)) / 2
        })
    }
}

#[doc(hidden)]
impl Options {
    /// The budget of a call that starts now.
    pub fn budget(&self, default_time: Option<Duration>) -> Budget {
        Budget {
            deadline: self.time.or(default_time).and_then(|time| Instant::now().checked_add(time)),
            memory: self.memory.unwrap_or_else(Self::default_memory),
            cancelled: self.canceller.0.clone(),
            listener: self.listener.clone(),
        }
    }

    pub fn chosen_builder(&self) -> Builder {
        self.builder
    }

    pub fn work_folder(&self) -> Option<&Path> {
        self.work.as_deref()
    }

    pub fn may_build(&self) -> bool {
        !self.spares_disk
    }

    pub fn chosen_wording(&self) -> Wording {
        self.wording.unwrap_or(in_rust)
    }

    /// Whether the caller has said how long to take.
    pub fn has_time(&self) -> bool {
        self.time.is_some()
    }

    /// The folder that holds every game's tables.
    pub fn table_root(&self) -> Result<PathBuf, Error> {
        let from_environment = || std::env::var_os("FOREGONE_TABLES").filter(|it| !it.is_empty());
        let in_cache = || dirs::cache_dir().map(|cache| cache.join("foregone"));
        self.tables
            .clone()
            .or_else(|| from_environment().map(PathBuf::from))
            .or_else(in_cache)
            .ok_or_else(|| {
                Error::new(ErrorKind::File, "there is no cache folder to keep tables in")
                    .with_advice(
                        Message::from("name a folder with FOREGONE_TABLES")
                            .and(" or {}", Remedy::Tables),
                    )
            })
    }

    /// A request for a game in the same folder, with enough memory for work that needs some bytes.
    pub fn request(&self, game: &str, bytes: f64) -> Request {
        let memory = (bytes > self.budget(None).memory as f64).then_some(bytes.ceil() as u64);
        Request { game: game.to_owned(), memory, tables: self.tables.clone(), ..Request::default() }
    }

    /// Runs `work` on the job's own threads.
    pub fn on_threads<T: Send, E: From<Error> + Send>(
        &self,
        work: impl FnOnce() -> Result<T, E> + Send,
    ) -> Result<T, E> {
        // Behind `dyn`, the pool's machinery is compiled once.
        let (mut work, mut result) = (Some(work), None);
        let run: &mut (dyn FnMut() + Send) = &mut || result = work.take().map(|work| work());
        self.pool()?.install(run);
        result.unwrap_or_else(|| unreachable!("the pool has run the work"))
    }

    fn pool(&self) -> Result<&ThreadPool, Error> {
        if let Some(pool) = self.pool.get() {
            return Ok(pool);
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
        Ok(self.pool.get_or_init(|| Arc::new(pool)))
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
