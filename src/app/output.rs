//! Files that appear whole or not at all, and text for the terminal.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use homing_beams::Counts;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tempfile::NamedTempFile;

/// Finds out before the long work whether these files can be written, and that none of them would
/// replace the scene file or another of them.
pub fn check<'a>(scene: &Path, files: impl IntoIterator<Item = Option<&'a Path>>) -> Result<()> {
    let (scene, mut taken) = (scene.canonicalize().ok(), Vec::new());
    for path in files.into_iter().flatten().filter(|path| !is_stream(path)) {
        let real =
            resolve(path).and_then(|real| scratch_beside(&real).map(|_| real)).with_context(|| cannot_write(path))?;
        ensure!(scene.as_ref() != Some(&real), "{} is the scene; give the output another name", path.display());
        ensure!(!taken.contains(&real), "{} is named twice; give each output a file of its own", path.display());
        taken.push(real);
    }
    Ok(())
}

/// Writes a scratch file and renames it, so that an earlier file stays until the new one is whole.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = || -> io::Result<()> {
        if is_stream(path) {
            return File::options().append(true).open(path)?.write_all(bytes);
        }
        let real = resolve(path)?;
        let mut scratch = scratch_beside(&real)?;
        scratch.write_all(bytes)?;
        scratch.persist(real)?;
        Ok(())
    };
    written().with_context(|| cannot_write(path))
}

pub fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<()> {
    write(path, (serde_json::to_string_pretty(value)? + "\n").as_bytes())
}

/// `rows` gets the writer after the header has gone in.
pub fn write_csv(
    path: &Path,
    header: &[&str],
    rows: impl FnOnce(&mut csv::Writer<Vec<u8>>) -> csv::Result<()>,
) -> Result<()> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    writer.write_record(header)?;
    rows(&mut writer)?;
    write(path, &writer.into_inner()?)
}

/// A spreadsheet runs a cell that starts like a formula. A leading apostrophe keeps it text.
pub fn as_cell(text: &str) -> Cow<'_, str> {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}").into() } else { text.into() }
}

/// A reader that stops early, such as `head`, is no failure.
pub fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot write to standard output"),
        _ => Ok(()),
    }
}

/// Lines the cells up: the first column to the left, and the others to the right.
pub fn table(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| console::measure_text_width(cell)).max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            let side = if column == 0 { console::Alignment::Left } else { console::Alignment::Right };
            console::pad_str(cell, width, side, None)
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

pub const COUNT_NAMES: [&str; 5] = ["fired", "alive", "hit", "expired", "dropped"];

/// In the order of [`COUNT_NAMES`].
pub fn count_values(counts: &Counts) -> [u64; 5] {
    [counts.fired, counts.alive, counts.hit, counts.expired, counts.dropped]
}

/// A bar on standard error, where that is a terminal.
pub fn progress(total: u64, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(total).with_style(style).with_message(unit).with_finish(ProgressFinish::AndClear)
}

/// A pipe or a device, such as /dev/stdout, is written to and never replaced.
fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| !it.is_dir() && (!it.is_file() || path.starts_with("/dev/stdout")))
}

/// Follows links, so that the file they lead to is the one replaced.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(ErrorKind::IsADirectory.into());
    }
    match path.canonicalize() {
        Ok(real) => File::options().append(true).open(&real).map(|_| real),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        Err(_) => {
            let path = std::path::absolute(path)?;
            Ok(fs::canonicalize(path.parent().unwrap_or(&path))?.join(path.file_name().unwrap_or_default()))
        }
    }
}

fn scratch_beside(path: &Path) -> io::Result<NamedTempFile> {
    // Opened as any new file is, so that the result gets the usual permissions.
    let create = |path: &Path| File::create_new(path);
    tempfile::Builder::new().prefix(".homing-beams").make_in(path.parent().unwrap_or(path), create)
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {} (name a file in a folder that exists, that you may write to)", path.display())
}
