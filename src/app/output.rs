//! Where results go: to files that appear whole or not at all, or to standard output.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Cursor, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use image::buffer::ConvertBuffer;
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use tempfile::NamedTempFile;

use super::interrupt;
use super::scene::Scene;

/// As an output's name.
const STANDARD_OUTPUT: &str = "-";

/// Finds out before the long work whether these files can be written, and that none of them would
/// replace the scene's `source`, a texture of its own or another of them.
pub fn check<'a>(
    source: Option<&Path>,
    scene: &Scene,
    files: impl IntoIterator<Item = Option<&'a Path>>,
) -> Result<()> {
    let (source, mut taken) = (source.and_then(|path| path.canonicalize().ok()), HashSet::new());
    let files: Vec<&Path> = files.into_iter().flatten().collect();
    let piped = files.iter().filter(|path| is_standard_output(path)).count();
    let is_shared = piped > 1 && files.iter().any(|path| path.as_os_str() == STANDARD_OUTPUT);
    ensure!(!is_shared, "standard output is named twice; give the other outputs files of their own");

    for path in files.into_iter().filter(|path| !is_standard_output(path) && !is_stream(path)) {
        let can_replace = |real: PathBuf| interrupt::deferred(|| scratch_beside(&real).map(|_| real));
        let real = resolve(path).and_then(can_replace).map_err(|error| cannot_write(path, &error))?;
        let name = path.display();
        ensure!(source.as_ref() != Some(&real), "{name} is the scene; give the output another name");
        ensure!(
            scene.textures().all(|it| it.path != real),
            "{name} is the scene's texture; give the output another name"
        );
        ensure!(taken.insert(real), "{name} is named twice; give each output a file of its own");
    }
    Ok(())
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = if is_standard_output(path) {
        interrupt::allowed(|| send(io::stdout(), bytes))
    } else if is_stream(path) {
        interrupt::allowed(|| send(File::options().append(true).open(path)?, bytes))
    } else {
        interrupt::deferred(|| replace(&resolve(path)?, bytes))
    };
    written.map_err(|error| cannot_write(path, &error))
}

pub fn print(text: &str) -> Result<()> {
    write(Path::new(STANDARD_OUTPUT), text.as_bytes())
}

/// Text for people. It gives way to standard error if one of the results has gone to standard output.
pub fn print_beside<'a>(results: impl IntoIterator<Item = Option<&'a Path>>, text: &str) -> Result<()> {
    match results.into_iter().flatten().any(is_standard_output) {
        true => Ok(send(io::stderr(), text.as_bytes())?),
        false => print(text),
    }
}

pub fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<()> {
    write(path, (serde_json::to_string_pretty(value)? + "\n").as_bytes())
}

pub fn png(picture: &RgbaImage) -> Result<Vec<u8>> {
    encode(DynamicImage::ImageRgb8(picture.convert()), ImageFormat::Png)
}

/// For a picture whose colour is premultiplied. A PNG's is not, so light that has no alpha would vanish. Here
/// alpha is raised to the brightest channel, and the picture looks the same over black.
pub fn png_with_alpha(mut picture: RgbaImage) -> Result<Vec<u8>> {
    for Rgba(pixel) in picture.pixels_mut() {
        let alpha = pixel.iter().copied().fold(0, u8::max);
        *pixel = pixel.map(|it| (f32::from(it) * 255.0 / f32::from(alpha.max(1))).round() as u8);
        pixel[3] = alpha;
    }
    encode(picture.into(), ImageFormat::Png)
}

pub fn encode(picture: DynamicImage, format: ImageFormat) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format)?;
    Ok(bytes.into_inner())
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
fn send(mut stream: impl Write, bytes: &[u8]) -> io::Result<()> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Writes a scratch file and renames it, so that an earlier file stays until the new one is whole.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut scratch = scratch_beside(path)?;
    if let Ok(earlier) = path.metadata() {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, but anyone may keep it in a group of theirs.
            let _ = fchown(&scratch, Some(earlier.uid()), Some(earlier.gid()))
                .or_else(|_| fchown(&scratch, None, Some(earlier.gid())));
        }
        // Some file systems have no permissions to keep.
        let _ = scratch.as_file().set_permissions(earlier.permissions());
    }
    scratch.as_file_mut().write_all(bytes)?;
    scratch.persist(path)?;
    Ok(())
}

/// By its own name, or by another for the same pipe or file, such as /dev/stdout.
pub fn is_standard_output(path: &Path) -> bool {
    #[cfg(unix)]
    if let (Ok(it), Ok(out)) = (path.metadata(), fs::metadata("/dev/stdout")) {
        use std::os::unix::fs::{FileTypeExt, MetadataExt};
        if (it.dev(), it.ino()) == (out.dev(), out.ino()) && !it.file_type().is_char_device() {
            return true;
        }
    }
    path.as_os_str() == STANDARD_OUTPUT
}

/// A pipe, a device or a file that the shell has opened is written to, and never replaced.
fn is_stream(path: &Path) -> bool {
    let is_open = ["/dev/stderr", "/dev/fd"].iter().any(|name| path.starts_with(name));
    path.metadata().is_ok_and(|it| !it.is_dir() && (is_open || !it.is_file()))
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

fn cannot_write(path: &Path, error: &io::Error) -> anyhow::Error {
    use ErrorKind::*;
    let fix = match error.kind() {
        StorageFull | QuotaExceeded => "; the disk is full, so free some space or write to another",
        NotFound | NotADirectory | IsADirectory | PermissionDenied | ReadOnlyFilesystem => {
            "; name a file in a folder that exists, that you may write to"
        }
        _ => "",
    };
    let name = if path.as_os_str() == STANDARD_OUTPUT { Path::new("to standard output") } else { path };
    anyhow!("cannot write {}: {error}{fix}", name.display())
}
