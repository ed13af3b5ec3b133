//! The runs that `bench --vs` and `--sweep` ask for. Each is the command line again, with some flags added.

use std::ffi::OsString;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{CommandFactory, FromArgMatches};

use super::{Bench, Cli, Command};

/// The flags that can differ between runs that take turns.
const FLAGS: [&str; 10] =
    ["technique", "shaders", "set", "small-beams", "view", "size", "seed", "time", "start", "queues"];

pub struct Variant {
    pub second_queue: bool,
    pub options: Bench,
}

impl Bench {
    /// For `--vs` they are A and B.
    pub(super) fn parse_variants(&self) -> Result<Vec<Variant>> {
        let added = match (&self.vs, &self.sweep) {
            (Some(flags), _) => {
                // There a backslash is a part of a path.
                let flags = if cfg!(windows) { flags.replace('\\', "/") } else { flags.clone() };
                vec![Vec::new(), shlex::split(&flags).context("--vs has a quote that is not closed")?]
            }
            (_, Some(sweep)) => {
                let flag = if FLAGS.contains(&&*sweep.name) { "--" } else { "--set=" };
                sweep.values.iter().map(|value| vec![format!("{flag}{}={value}", sweep.name)]).collect()
            }
            _ => Vec::new(),
        };
        added.iter().map(|words| self.with(words)).collect()
    }

    fn with(&self, words: &[String]) -> Result<Variant> {
        let wanted = format!("--vs takes flags to change, from --{}", FLAGS.join(", --"));
        let mut flags = words.iter().filter_map(|word| word.strip_prefix("--")?.split('=').next());
        if let Some(flag) = flags.find(|flag| !FLAGS.contains(flag)) {
            bail!("--{flag} cannot differ between the two sides; {wanted}");
        }
        let mut arguments = Vec::from_iter(std::env::args_os());
        let end_of_flags = arguments.iter().position(|word| word == "--").unwrap_or(arguments.len());
        arguments.splice(end_of_flags..end_of_flags, words.iter().map(OsString::from));
        let matches = Cli::command().args_override_self(true).try_get_matches_from(arguments).map_err(|error| {
            let error = error.to_string();
            anyhow!(
                "in `{}`: {}",
                words.join(" "),
                error.split("\n\n").next().unwrap_or("").trim_start_matches("error: ")
            )
        })?;
        let Cli { device, command: Some(Command::Bench(options)) } = Cli::from_arg_matches(&matches)? else {
            bail!(wanted)
        };
        ensure!(options.scene.scene == self.scene.scene, wanted);
        Ok(Variant { second_queue: device.second_queue, options })
    }
}
