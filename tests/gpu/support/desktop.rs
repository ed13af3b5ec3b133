//! A private X server, and the program's window on it, driven with real keys and clicks.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt, EventMask};

use super::{Folder, HEIGHT, Picture, WIDTH, succeed};

/// A process that is stopped when this is dropped.
pub struct Running(pub Child);

impl Running {
    pub fn signal(&self, name: &str) {
        succeed(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.0.id())]));
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            self.signal("TERM");
            self.signal("CONT");
            self.0.wait().unwrap();
        }
    }
}

/// Polls until there is an answer. The limit only keeps a failing test from hanging.
#[track_caller]
pub fn eventually<T>(mut answer: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    while Instant::now() < deadline {
        if let Some(answer) = answer() {
            return answer;
        }
        std::thread::sleep(Duration::from_millis(30));
    }
    panic!("it never happened");
}

#[track_caller]
pub fn wait_until(mut holds: impl FnMut() -> bool) {
    eventually(|| holds().then_some(()));
}

pub struct Screen {
    pub display: String,
    scale_factor: f64,
    _server: Running,
}

impl Screen {
    pub fn new() -> Self {
        Self::of("1280x720", 1.0)
    }

    pub fn of(pixels: &str, scale_factor: f64) -> Self {
        let mut command = Command::new("Xvfb");
        command.args(format!("-displayfd 1 -screen 0 {pixels}x24 -nolisten tcp -noreset").split(' '));
        let mut server = Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { display: format!(":{number}"), scale_factor, _server: server }
    }

    fn run(&self, program: &str, arguments: &str) -> String {
        succeed(Command::new(program).args(arguments.split_whitespace()).env("DISPLAY", &self.display))
    }
}

/// A private Wayland compositor.
pub struct Compositor {
    _server: Running,
    runtime: tempfile::TempDir,
}

impl Compositor {
    /// `options` are those of weston.
    pub fn new(options: &str) -> Self {
        let (runtime, mut weston) = (tempfile::tempdir().unwrap(), Command::new("weston"));
        weston
            .args(["--backend=headless-backend.so", "--socket=wayland", "--no-config"])
            .args(options.split_whitespace());
        let server = Running(weston.env("XDG_RUNTIME_DIR", runtime.path()).stderr(Stdio::null()).spawn().unwrap());
        wait_until(|| runtime.path().join("wayland").exists());
        Self { _server: server, runtime }
    }

    /// From here on the program opens its window here.
    pub fn serve(&self, folder: Folder) -> Folder {
        let runtime = self.runtime.path().to_str().unwrap();
        folder.with_variable("XDG_RUNTIME_DIR", runtime).with_variable("WAYLAND_DISPLAY", "wayland")
    }
}

pub struct Window {
    pub program: Running,
    pub folder: Folder,
    id: String,
    screen: Screen,
}

impl Window {
    /// At the size of the tests' other pictures, without the panel.
    pub fn small(folder: Folder, options: &str) -> Self {
        let window = Self::open(folder, &format!("--size {WIDTH}x{HEIGHT} {options}"));
        window.send("key h");
        window
    }

    pub fn open(folder: Folder, options: &str) -> Self {
        let window = Self::start(folder, &format!("run scene.toml {options}"));
        wait_until(|| window.reading("ms") > 0.0);
        window
    }

    pub fn start(folder: Folder, arguments: &str) -> Self {
        Self::start_on(Screen::new(), folder, arguments)
    }

    /// Returns once the first frame has set the title.
    pub fn start_on(screen: Screen, folder: Folder, arguments: &str) -> Self {
        let mut command = folder.command(arguments);
        command.env("DISPLAY", &screen.display).env("WINIT_X11_SCALE_FACTOR", screen.scale_factor.to_string());
        let program = Running(command.stderr(File::create(folder.path("log")).unwrap()).spawn().unwrap());
        let id = eventually(|| {
            let mut search = Command::new("xdotool");
            let found =
                search.args(["search", "--name", "homing-beams . "]).env("DISPLAY", &screen.display).output().unwrap();
            found.status.success().then(|| String::from_utf8(found.stdout).unwrap().trim().to_owned())
        });
        let window = Self { program, folder, id, screen };
        window.send("windowmove WINDOW 0 0 windowfocus --sync WINDOW mousemove 1279 719");
        window
    }

    /// Runs xdotool, with the window's id in place of `WINDOW`.
    pub fn send(&self, commands: &str) -> String {
        self.screen.run("xdotool", &commands.replace("WINDOW", &self.id))
    }

    pub fn click(&self, (x, y): (u32, u32)) {
        self.send(&format!("mousemove {x} {y} click 1"));
    }

    /// All that `act` does arrives within one frame.
    pub fn in_one_frame(&self, act: impl FnOnce()) {
        self.program.signal("STOP");
        act();
        self.program.signal("CONT");
    }

    pub fn title(&self) -> String {
        self.send("getwindowname WINDOW")
    }

    /// The number before this unit in the title.
    pub fn reading(&self, unit: &str) -> f64 {
        let title = self.title();
        title.split(['|', ',']).find_map(|part| part.trim().strip_suffix(unit)?.trim().parse().ok()).expect(&title)
    }

    pub fn pause(&self) {
        self.send("key space");
        wait_until(|| self.title().contains("paused"));
    }

    pub fn log(&self) -> String {
        self.folder.read("log")
    }

    pub fn screenshot(&self) -> Picture {
        let path = self.folder.path("screenshot.png");
        let mut import = Command::new("import");
        succeed(import.args(["-silent", "-window", &self.id]).arg(&path).env("DISPLAY", &self.screen.display));
        Picture::open(&path)
    }

    #[track_caller]
    pub fn wait_to_show(&self, wanted: &Picture) {
        wait_until(|| {
            Some(self.screenshot()).is_some_and(|it| it.width == wanted.width && it.misplaced(wanted) < 0.01)
        });
    }

    /// As a window manager's close button does.
    pub fn close(&self) {
        let (server, _) = x11rb::connect(Some(&self.screen.display)).unwrap();
        let atom = |name: &str| server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
        let id = self.id.parse().unwrap();
        let message = ClientMessageEvent::new(32, id, atom("WM_PROTOCOLS"), [atom("WM_DELETE_WINDOW"), 0, 0, 0, 0]);
        server.send_event(false, id, EventMask::NO_EVENT, message).unwrap().check().unwrap();
    }

    pub fn quit(self) -> Folder {
        self.quit_by("Escape")
    }

    /// Also checks that validation found nothing.
    pub fn quit_by(mut self, keys: &str) -> Folder {
        self.send(&format!("windowfocus --sync WINDOW key {keys}"));
        let status = eventually(|| self.program.0.try_wait().unwrap());
        assert!(status.success(), "{status}\n{}", self.log());
        self.folder
    }
}
