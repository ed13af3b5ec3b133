//! Every timed frame, as a CSV row and as slices of a trace.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use crate::app::output;
use crate::app::timing::{History, passes};

pub fn write_csv(path: &Path, history: &History) -> Result<()> {
    let groups = passes::GROUPS.map(|group| format!("{group}_ms"));
    let fixed = ["frame", "steps", "beams", "frame_ms", "cpu_ms", "record_ms", "submit_ms", "wait_ms", "present_ms"];
    let header: Vec<&str> = fixed.into_iter().chain(groups.iter().map(String::as_str)).collect();
    let to_nanoseconds = |ms: f64| (ms * 1e6).round() / 1e6;
    output::write_csv(path, &header, |csv| {
        history.frames.iter().enumerate().try_for_each(|(number, frame)| {
            let cpu = [
                frame.frame_ms(),
                frame.busy_ms(),
                frame.cpu_ms("record"),
                frame.cpu_ms("submit"),
                frame.cpu_ms("wait"),
                frame.cpu_ms("present"),
            ];
            let gpu = passes::GROUPS.map(|group| frame.gpu_ms(group).map(to_nanoseconds));
            csv.serialize((number, frame.steps, frame.beams, cpu.map(to_nanoseconds), gpu))
        })
    })
}

/// In the Trace Event format, which counts in microseconds.
pub fn write_trace(path: &Path, history: &History, two_queues: bool, calibrated: bool) -> Result<()> {
    let placed = if calibrated { "" } else { " (uncalibrated: placed at submit)" };
    let compute = if two_queues { "compute queue" } else { "compute, on the graphics queue" };
    let tracks = ["CPU".to_owned(), format!("{compute}{placed}"), format!("graphics queue{placed}")];

    let mut events: Vec<Value> =
        vec![json!({"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "homing-beams"}})];
    for (track, name) in (1..).zip(tracks) {
        events.push(json!({"ph": "M", "name": "thread_name", "pid": 1, "tid": track, "args": {"name": name}}));
    }
    // Whole microseconds, so that rounding never makes neighbours overlap.
    let micro = |ms: f64| (ms * 1e3).round() as i64;
    for (number, frame) in history.frames.iter().enumerate() {
        for (track, spans) in (1..).zip(frame.tracks()) {
            events.extend(spans.iter().map(|span| {
                json!({
                    "ph": "X", "name": span.pass.label, "cat": span.pass.group, "pid": 1, "tid": track,
                    "ts": micro(span.start), "dur": micro(span.end) - micro(span.start), "args": {"frame": number},
                })
            }));
        }
    }
    output::write(path, json!({"displayTimeUnit": "ms", "traceEvents": events}).to_string().as_bytes())
}
