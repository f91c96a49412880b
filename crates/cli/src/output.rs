//! Answers go to standard output, and everything else to standard error.

use std::io::{self, Write};
use std::sync::Arc;

use foregone::{Error, ErrorKind, Progress, Report};

use crate::progress::ProgressLine;

/// The exit codes.
#[derive(Clone, Copy)]
pub(crate) enum Exit {
    Answered = 0,
    Failed = 1,
    BadInput = 2,
    Undecided = 3,
}

pub(crate) struct Output {
    json: bool,
    progress: Arc<ProgressLine>,
}

/// Writes to standard output. A reader that has gone away, such as `head`, ends the process.
pub(crate) fn print(text: &str) -> Result<(), Error> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Ok(()) => Ok(()),
        Err(reason) if reason.kind() == io::ErrorKind::BrokenPipe => {
            std::process::exit(Exit::Failed as i32)
        }
        Err(reason) => {
            Err(Error::new(ErrorKind::File, format!("cannot write the answer: {reason}")))
        }
    }
}

impl Output {
    pub(crate) fn new(json: bool, quiet: bool) -> Self {
        Self { json, progress: Arc::new(ProgressLine::new(quiet)) }
    }

    pub(crate) fn is_json(&self) -> bool {
        self.json
    }

    pub(crate) fn notify(&self, notices: &[String]) {
        for notice in notices {
            let _ = writeln!(io::stderr(), "note: {notice}");
        }
    }

    pub(crate) fn progress_listener(&self) -> impl Fn(Progress<'_>) + Send + Sync + 'static {
        let line = self.progress.clone();
        move |progress| line.show(progress)
    }

    /// Prints a whole answer.
    pub(crate) fn report(&self, report: &impl Report) -> Result<Exit, Error> {
        self.report_as(
            report,
            &if self.json { report.to_json() + "\n" } else { report.to_string() },
        )
    }

    /// Prints a whole answer in a form of its own.
    pub(crate) fn report_as(&self, report: &impl Report, text: &str) -> Result<Exit, Error> {
        self.progress.clear();
        self.notify(report.notices());
        print(text)?;
        Ok(if report.is_decided() { Exit::Answered } else { Exit::Undecided })
    }

    /// Prints a part of an answer for a person.
    pub(crate) fn text(&self, text: &str) -> Result<(), Error> {
        self.progress.clear();
        print(text)
    }

    /// Prints an answer on one line.
    pub(crate) fn line(
        &self,
        report: &impl Report,
        summary: impl Fn() -> String,
    ) -> Result<(), Error> {
        self.progress.clear();
        print(&(if self.json { report.to_json() } else { summary() } + "\n"))
    }

    /// Prints an error.
    pub(crate) fn fail(&self, error: &Error) -> Exit {
        self.progress.clear();
        let error = error.clone().worded(crate::wording::as_flag);
        // There is nowhere left to report a failure to report.
        let _ = writeln!(io::stderr(), "error: {error}");
        if self.json {
            let _ = print(&(error.to_json() + "\n"));
        }
        match error.kind() {
            ErrorKind::Input => Exit::BadInput,
            ErrorKind::Budget => Exit::Undecided,
            _ => Exit::Failed,
        }
    }
}
