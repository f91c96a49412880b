//! Runs work within limits, without the GIL, so that Ctrl-C can stop it.

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use foregone::{Canceller, Error, ErrorKind, Options};
use foregone_cli::choices::{self, Choices};
use foregone_cli::units;
use pyo3::prelude::*;

use crate::wording::as_keyword;

/// How often to let Python handle its signals.
const POLL: Duration = Duration::from_millis(50);
/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;

/// The exception that stands for an error.
pub(crate) fn raised(error: Error) -> PyErr {
    let error = error.worded(as_keyword);
    Python::attach(|py| {
        let details = (error.kind().name(), error.to_string(), error.line(), error.column());
        let made = py.import("foregone._errors").and_then(|it| it.call_method1("of_kind", details));
        made.map_or_else(|failure| failure, PyErr::from_value)
    })
}

pub(crate) fn refused(cause: String, fix: impl Into<String>) -> PyErr {
    raised(Error::new(ErrorKind::Input, cause).with_fix(fix))
}

/// The member of some choices that a name stands for.
pub(crate) fn choose<T: Copy>(what: &str, name: &str, choices: Choices<T>) -> PyResult<T> {
    choices::find(choices, name).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| choice.0[0]).collect();
        refused(
            format!("there is no {what} called `{name}`"),
            format!("choose from: {}", names.join(", ")),
        )
    })
}

/// What a job may use, and whom to tell of its progress.
#[pyclass(frozen)]
pub(crate) struct Limits {
    options: Options,
    /// 0 for one on each processor.
    pub(crate) threads: usize,
    progress: Option<Py<PyAny>>,
}

/// Options that one waiting thread can cancel and watch.
pub(crate) struct Watched {
    pub(crate) options: Options,
    canceller: Canceller,
    /// The news that has not been passed on yet.
    news: Arc<Mutex<Option<String>>>,
}

#[pymethods]
impl Limits {
    #[new]
    fn new(
        time: Option<&str>,
        memory: Option<&str>,
        threads: Option<i64>,
        tables: Option<PathBuf>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let mut options = Options::new().wording(as_keyword);
        if let Some(text) = time {
            options = options.time(
                units::time(text).map_err(|fix| refused(format!("`{text}` is not a time"), fix))?,
            );
        }
        if let Some(text) = memory {
            options = options.memory(
                units::memory(text)
                    .map_err(|fix| refused(format!("`{text}` is not a size"), fix))?,
            );
        }
        match threads {
            Some(count @ 1..=1024) => options = options.threads(count as usize),
            Some(count) => {
                return Err(refused(
                    format!("cannot work on {count} threads"),
                    "use from 1 to 1,024",
                ));
            }
            None => {}
        }
        let options = tables.into_iter().fold(options, Options::tables);
        Ok(Self { options, threads: threads.unwrap_or(0) as usize, progress })
    }
}

impl Limits {
    /// For work that takes no limits, but must heed Ctrl-C.
    pub(crate) fn none() -> Self {
        let options = Options::new().wording(as_keyword).memory(u64::MAX);
        Self { options, threads: 0, progress: None }
    }

    pub(crate) fn watched(&self) -> Watched {
        let (canceller, news) = (Canceller::new(), Arc::new(Mutex::new(None)));
        let (mut options, latest) = (self.options.clone().canceller(&canceller), news.clone());
        if self.progress.is_some() {
            options = options.on_progress(move |progress| {
                if let Ok(mut latest) = latest.try_lock() {
                    latest.get_or_insert_with(|| progress.to_string());
                }
            });
        }
        Watched { options, canceller, news }
    }

    /// Does one job.
    pub(crate) fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Options) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let watched = self.watched();
        self.wait(py, &watched, || work(&watched.options))?.map_err(raised)
    }

    /// Waits for work on another thread. If Python raises meanwhile, the work is cancelled.
    pub(crate) fn wait<T: Send>(
        &self,
        py: Python<'_>,
        watched: &Watched,
        work: impl FnOnce() -> T + Send,
    ) -> PyResult<T> {
        let attend = |py: Python<'_>| {
            py.check_signals()?;
            let news = watched.news.lock().unwrap_or_else(PoisonError::into_inner).take();
            self.progress
                .iter()
                .zip(news)
                .try_for_each(|(tell, news)| tell.call1(py, (news,)).map(drop))
        };
        py.detach(|| {
            std::thread::scope(|scope| {
                let (running, ended) = mpsc::channel::<()>();
                let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(
                    scope,
                    || {
                        let _running = running;
                        work()
                    },
                )?;
                while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                    Python::attach(attend).inspect_err(|_| watched.canceller.cancel())?;
                }
                Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        })
    }
}
