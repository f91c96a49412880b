//! The `serve` command.

use clap::Args;
use foregone::{Error, Options};
use foregone_web::{Server, Settings};

use crate::arguments::Common;
use crate::output::{Exit, Output};

pub(crate) const EXAMPLES: &str = "\
Examples:
  foregone serve
  foregone serve --port 9000 --no-open --memory 4GiB

Here --time is the longest that one job may take [default: 1h], and --memory is shared by all jobs.";

#[derive(Args)]
pub(crate) struct ServeArguments {
    /// The port on 127.0.0.1, or 0 for any [default: 8417 if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Leave the browser closed
    #[arg(long)]
    no_open: bool,
}

impl ServeArguments {
    pub(crate) fn run(
        self,
        options: Options,
        common: &Common,
        output: &Output,
    ) -> Result<Exit, Error> {
        let server = Server::bind(self.port)?;
        let url = server.url();
        output.text(&match output.is_json() {
            true => format!("{{\"url\":\"{url}\"}}\n"),
            false => format!("The board is at {url}\nPress Ctrl-C to stop.\n"),
        })?;
        if !self.no_open && open::that_detached(&url).is_err() {
            output
                .notify(&["no browser could be started, so open that address yourself".to_owned()]);
        }
        server.run(Settings { options, time: common.time, memory: common.memory })?;
        Ok(Exit::Answered)
    }
}
