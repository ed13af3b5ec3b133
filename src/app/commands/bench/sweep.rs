//! `bench --sweep`: a run for each value of one key or flag, as a table.

use anyhow::Result;
use serde::Serialize;

use super::plot;
use super::turns::Turns;
use crate::app::cli::{Bench, DeviceOptions, Sweep};
use crate::app::timing::passes;
use crate::app::timing_report::TimingReport;
use crate::app::{output, terminal};

#[derive(Serialize)]
struct Results<'a> {
    sweep: &'a str,
    runs: Vec<Run<'a>>,
}

#[derive(Serialize)]
struct Run<'a> {
    value: &'a str,
    #[serde(flatten)]
    report: TimingReport,
}

/// Writes the files that were asked for, and returns the table.
pub fn run(device: &DeviceOptions, options: &Bench, sweep: &Sweep) -> Result<String> {
    let mut turns = Turns::new(device, options)?;
    turns.time_until(|_| true)?;
    let forcing_quads = turns.forcing_quads;
    let runs =
        turns.into_timed().into_iter().zip(&options.variants).zip(&sweep.values).map(|((side, variant), value)| {
            let gpu = side.shaders.gpu.clone();
            let mut report = TimingReport::new(&gpu, &side.frames, variant.options.draw.size);
            // What is left belongs to the other runs.
            drop(side);
            report.memory_bytes -= gpu.memory_in_use();
            Run { value, report }
        });
    let results = Results { sweep: &sweep.name, runs: runs.collect() };

    // For each group that any run has, every run's median.
    let medians_of =
        |group| Vec::from_iter(results.runs.iter().map(|run| Some(run.report.passes.as_ref()?.get(group)?.median)));
    let mut groups = Vec::from_iter(passes::GROUPS.map(|group| (group, medians_of(group))));
    groups.retain(|(_, medians)| medians.iter().any(Option::is_some));

    let times = ["frame", "cpu"].into_iter().chain(groups.iter().map(|it| it.0)).map(|name| format!("{name}_ms"));
    let header = Vec::from_iter([sweep.name.clone(), "beams".to_owned()].into_iter().chain(times));
    let rows = Vec::from_iter(results.runs.iter().enumerate().map(|(nth, Run { value, report })| {
        let totals = [report.frame_ms, report.cpu_ms].map(|it| Some(it.median));
        let times = totals.into_iter().chain(groups.iter().map(|it| it.1[nth]));
        let cells = times.map(|ms| ms.map_or(String::new(), |ms| format!("{ms:.3}")));
        Vec::from_iter([value.to_string(), format!("{:.0}", report.beams)].into_iter().chain(cells))
    }));

    options.timing.json.iter().try_for_each(|path| output::write_json(path, &results))?;
    if let Some(path) = &options.timing.csv {
        let as_cell =
            |text: &String| text.parse::<f64>().map_or_else(|_| output::as_cell(text).into_owned(), |_| text.clone());
        output::write_csv(path, &Vec::from_iter(header.iter().map(String::as_str)), |csv| {
            rows.iter().try_for_each(|row| csv.write_record(row.iter().map(as_cell)))
        })?;
    }
    let title = results.runs[0].report.title();
    if let Some(path) = &options.plot {
        output::write(path, &plot::png(device, &title, &sweep.name, &sweep.values, &groups)?)?;
    }
    let quads =
        forcing_quads.map_or(String::new(), |name| format!("{name} is edited, so every run draws only quads\n"));
    Ok(format!(
        "{title}\nmedians of {} frames\n{quads}\n{}",
        results.runs[0].report.frames,
        terminal::table(&[vec![header], rows].concat())
    ))
}
