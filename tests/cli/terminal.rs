//! A real terminal to type into: a tmux server of the test's own.
#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use crate::sandbox::Sandbox;

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(180);

pub struct Terminal {
    pub sandbox: Sandbox,
    /// What stands before the line that is being typed.
    prompt: &'static str,
}

impl Terminal {
    pub fn new(sandbox: Sandbox, prompt: &'static str) -> Self {
        Self { sandbox, prompt }
    }

    /// The binary, where the sandbox's `bin` and `manual` are all the utilities and pages.
    pub fn namebound(&self, arguments: &[&str]) -> Command {
        let mut command = self.sandbox.command(arguments);
        let built = PathBuf::from(Path::new(command.get_program()).parent().unwrap());
        let path = std::env::var_os("PATH").unwrap_or_default();
        let path =
            [built, self.sandbox.path("bin")].into_iter().chain(std::env::split_paths(&path));
        command.env("PATH", std::env::join_paths(path).unwrap());
        command.env("MANPATH", self.sandbox.path("manual"));
        command
    }

    /// In the environment of [`namebound`](Self::namebound), and away from the user's own settings and history.
    fn tmux(&self) -> Command {
        let mut tmux = Command::new("tmux");
        for (name, value) in self.namebound(&[]).get_envs() {
            match value {
                Some(value) => tmux.env(name, value),
                None => tmux.env_remove(name),
            };
        }
        let folder = self.sandbox.path("");
        tmux.envs(["ZDOTDIR", "XDG_DATA_HOME"].map(|name| (name, &folder)));
        tmux.envs(["HISTFILE", "INPUTRC"].map(|name| (name, "/dev/null"))).env_remove("TMUX");
        tmux.current_dir(folder)
            .args(["-u", "-f", "/dev/null", "-S"])
            .arg(self.sandbox.path("tmux"));
        tmux
    }

    fn run(&self, arguments: &[&str]) -> String {
        let output = self.tmux().args(arguments).output().expect("tmux is installed");
        assert!(output.status.success(), "{arguments:?}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn start(&self, shell: &[&str]) {
        self.run(&[&["new-session", "-d", "-x", "1000", "-y", "100"], shell].concat());
        self.wait_for_line("");
    }

    pub fn press(&self, key: &str) {
        self.run(&["send-keys", key]);
    }

    pub fn type_text(&self, text: &str) {
        self.run(&["send-keys", "-l", "--", text]);
    }

    /// A key that followed Escape at once would be read as Alt and that key.
    pub fn leave_insert_mode(&self) {
        let cursor = || self.run(&["display-message", "-p", "#{cursor_x}"]);
        let at_end = cursor();
        self.press("Escape");
        self.wait_for("command mode", |_| cursor() != at_end);
    }

    /// Whether no line editor has the keyboard, so that Ctrl-C is a signal.
    pub fn sends_signals(&self) -> bool {
        let device = self.run(&["display-message", "-p", "#{pane_tty}"]);
        let device = std::fs::File::open(device.trim()).unwrap();
        let settings = Command::new("stty").arg("-a").stdin(device).output().unwrap();
        !String::from_utf8_lossy(&settings.stdout).contains("-isig")
    }

    pub fn clear_line(&self) {
        self.press("C-u");
        self.wait_for_line("");
    }

    #[track_caller]
    pub fn wait_for_line(&self, line: &str) {
        let wanted = format!("\n{} {line}", self.prompt);
        self.wait_for(&wanted, |screen| screen.trim_end().ends_with(wanted.trim_end()));
    }

    #[track_caller]
    pub fn wait_for_message(&self, message: &str) {
        let last_line = message.trim_end().lines().last().unwrap_or_default();
        self.wait_for(last_line, |screen| screen.contains(last_line));
    }

    #[track_caller]
    pub fn wait_for(&self, what: &str, has_come: impl Fn(&str) -> bool) {
        let start = Instant::now();
        loop {
            let screen = self.run(&["capture-pane", "-p"]);
            if has_come(&screen) {
                return;
            }
            assert!(start.elapsed() < PATIENCE, "{what:?} never came:\n{}", screen.trim_end());
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // There is no server if the test failed before it started one.
        let _ = self.tmux().arg("kill-server").output();
    }
}
