//! What `bench` reports. No test here depends on how fast anything is.

use serde_json::Value;

use crate::support::*;

fn assert_statistics(statistics: &Value) {
    let values = ["min", "median", "p95", "p99", "max"].map(|key| statistics[key].as_f64().unwrap());
    assert!(values.is_sorted() && values[0] >= 0.0 && values[4] > 0.0, "{statistics}");
}

#[test]
fn bench_writes_json_csv_and_a_trace() {
    let folder = Folder::new();
    let text = folder.run("bench --size 160x90 --frames 7 --ceiling --json a.json --csv a.csv --trace trace.json");
    assert_mentions(&text, &["queue", "median", "simulate", "ceiling", "GPU memory"]);

    let json = folder.json("a.json");
    assert_eq!(text.contains("invocations"), json["invocations"].is_object(), "not every driver counts them");
    assert_eq!((&json["version"], &json["frames"], &json["size"]), (&1.into(), &7.into(), &[160, 90].into()));
    ["frame_ms", "cpu_ms", "record_ms", "ceiling_ms"].iter().for_each(|key| assert_statistics(&json[key]));
    for pass in ["simulate", "beams", "trails", "impacts", "stage", "bloom", "tone_map"] {
        assert_statistics(&json["passes"][pass]);
    }

    let rows = folder.csv("a.csv");
    let mut times: Vec<f64> = rows.iter().map(|row| row.number("beams_ms")).collect();
    times.sort_by(f64::total_cmp);
    assert_eq!(times.len(), 7);
    assert_near(times[3], json["passes"]["beams"]["median"].as_f64().unwrap(), 1e-3);
    assert!(rows.iter().all(|row| row.number("steps") == 1.0 && row.number("frame_ms") >= row.number("cpu_ms")));

    let trace = folder.json("trace.json");
    let events = trace["traceEvents"].as_array().unwrap();
    assert_eq!(events.iter().filter(|event| event["name"] == "thread_name").count(), 3);
    for (track, name) in [(1, "record"), (2, "simulate"), (3, "draw beams")] {
        assert_eq!(events.iter().filter(|event| event["tid"] == track && event["name"] == name).count(), 7);
    }
}

#[test]
fn overlap_is_reported_for_two_queues_and_not_for_one() {
    let folder = Folder::new().on_two_queues(Hold::Nothing);
    let bench = |queues: &str| {
        let text = folder.run(&format!("bench --size 160x90 --time 0.5 --frames 5 --queues {queues} --json a.json"));
        (text, folder.json("a.json"))
    };
    let (text, json) = bench("single");
    assert_eq!((&json["queues"]["count"], &json["overlap"]), (&1.into(), &Value::Null));
    assert!(!text.contains("overlap"), "{text}");

    let (text, json) = bench("auto");
    assert_eq!(json["queues"]["count"], 2);
    if json["queues"]["calibrated"] == true {
        assert!((0.0..=1.0).contains(&json["overlap"].as_f64().unwrap()), "{json}");
        assert_mentions(&text, &["% of compute time overlapped graphics"]);
    } else {
        assert_eq!(json["overlap"], Value::Null);
        assert_mentions(&text, &["overlap is not measured"]);
    }
}

#[test]
fn a_baseline_shows_each_change_against_the_noise() {
    let folder = Folder::new();
    folder.run("bench --size 160x90 --frames 5 --queues single --json old.json");
    let mut old = folder.json("old.json");
    old["passes"]["bloom"] = serde_json::json!({"min": 1e9, "median": 1e9, "p95": 1e9, "p99": 1e9, "max": 1e9});
    folder.write("old.json", old.to_string());
    let text = folder.run("bench --size 160x90 --frames 5 --baseline old.json");
    assert_mentions(text.lines().find(|line| line.starts_with("bloom")).unwrap(), &["-100.0%", "faster"]);
}

#[test]
fn a_beam_takes_192_bytes_and_72_more_in_a_round_of_the_tiles() {
    let report = |count: u32, way: &str| {
        let folder = Folder::with(&format!(
            "capacity = {count}\n{CAMERA}{}",
            emitter("e", &format!("burst = {count}; position = [0, 0, 9]"))
        ));
        folder.run(&format!("bench scene.toml --time 0 --frames 1 --size 16x16 --json out.json --small-beams {way}"));
        let json = folder.json("out.json");
        assert_eq!(json["beams"], f64::from(count));
        json["memory_bytes"].as_f64().unwrap()
    };
    // The allocator's padding between buffers is no whole byte for each beam.
    for (way, bytes) in [("quads", 192.0), ("compute", 264.0)] {
        let each = (report(1 << 20, way) - report(1 << 19, way)) / f64::from(1 << 19);
        assert_eq!(each.round(), bytes, "{each}");
    }
}

#[test]
fn the_suite_prints_a_markdown_table_and_scales_itself_down() {
    let folder = Folder::new().on_two_queues(Hold::Nothing);
    // No device draws 100,000 beams in the 17 microseconds that this leaves a frame.
    let text = folder.run("suite --size 64x36 --duration 0.001");
    let device = text.split(", ").next().unwrap();
    assert_mentions(&folder.run("devices"), &[device]);

    let cells = |line: &str| line.trim_matches('|').split('|').map(|cell| cell.trim().to_owned()).collect();
    let rows: Vec<Vec<String>> = text.lines().filter(|line| line.starts_with('|')).map(cells).collect();
    assert_eq!(rows[0][3..], ["quads, one queue", "quads, two queues", "compute, one queue", "compute, two queues"]);
    assert!(rows.iter().all(|row| row.len() == 7) && rows.iter().any(|row| row[0] == "10,000,000"), "{text}");
    assert!(TECHNIQUES.iter().all(|technique| rows.iter().any(|row| row[2] == *technique)), "{text}");
    for row in &rows[2..] {
        let is_right = |cell: &String| match row[0].as_str() {
            "10,000" => cell.parse::<f64>().unwrap() > 0.0,
            _ => cell == "too slow",
        };
        assert!(row[3..].iter().all(is_right), "{text}");
    }
}

#[test]
fn timestamps_that_come_late_still_reach_their_frames() {
    for calls in ["1", "3", "40"] {
        let folder = Folder::new().on_two_queues(Hold::Nothing).with_variable("TWO_QUEUES_NOT_READY_FOR", calls);
        folder.run("bench --size 64x64 --frames 30 --ceiling --json a.json --csv a.csv");
        let rows = folder.csv("a.csv");
        assert_eq!(rows.len(), 30);
        assert!(
            rows.iter().all(|row| ["simulate_ms", "beams_ms", "tone_map_ms"].iter().all(|it| row.number(it) > 0.0))
        );
        assert_statistics(&folder.json("a.json")["ceiling_ms"]);
    }
}
