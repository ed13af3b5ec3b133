//! What `bench --vs` finds: each pass's ratio, and how far the pictures differ.

use std::collections::BTreeMap;

use image::Rgb32FImage;
use serde::Serialize;

use super::outline::outline;
use super::ratio::{Ratio, Verdict};
use crate::app::terminal;
use crate::app::timing::{FrameTimes, passes};

#[derive(Default, Serialize)]
pub struct Comparison {
    /// Those that B has changed.
    flags: String,
    /// The edited shader for whose sake both sides draw only quads.
    forcing_quads: Option<&'static str>,
    turns: usize,
    frame: Option<Change>,
    passes: BTreeMap<String, Change>,
    each_pass: BTreeMap<String, Change>,
    /// In linear light, and then as the screen shows it.
    pub picture_difference: Option<f64>,
    pub screen_difference: Option<f64>,
}

/// What only one side has gets no ratio.
#[derive(Serialize)]
struct Change {
    /// The means for a frame.
    a_ms: Option<f64>,
    b_ms: Option<f64>,
    #[serde(flatten)]
    ratio: Option<Ratio>,
}

/// The sum of |A − B| over the sum of A, unless their sizes differ or only A is black.
pub fn difference([a, b]: &[Rgb32FImage; 2]) -> Option<f64> {
    let apart: f64 = a.iter().zip(b.iter()).map(|(a, b)| f64::from((a - b).abs())).sum();
    let share = if apart == 0.0 { 0.0 } else { apart / a.iter().copied().map(f64::from).sum::<f64>() };
    (a.dimensions() == b.dimensions() && share.is_finite()).then_some(share)
}

impl Comparison {
    pub fn new(flags: &str, forcing_quads: Option<&'static str>) -> Self {
        Self { flags: flags.to_owned(), forcing_quads, ..Self::default() }
    }

    /// From all of both sides' frames so far.
    pub fn judge(&mut self, [a, b]: [&[FrameTimes]; 2], frames_in_a_turn: usize, rounds: u32) {
        let change = |measure: &dyn Fn(&FrameTimes) -> Option<f64>| {
            let sum = |frames: &[FrameTimes]| frames.iter().filter_map(measure).reduce(|a, b| a + b);
            let [a_ms, b_ms] = [a, b].map(|frames| Some(sum(frames)? / frames.len() as f64));
            let turns = a.chunks(frames_in_a_turn).zip(b.chunks(frames_in_a_turn));
            let ratio = Ratio::of(turns.filter_map(|(a, b)| sum(a).zip(sum(b))), rounds);
            a_ms.or(b_ms).map(|_| Change { a_ms, b_ms, ratio })
        };
        self.turns = a.len().div_ceil(frames_in_a_turn);
        self.frame = change(&|frame| Some(frame.frame_ms()));
        self.passes =
            passes::GROUPS.iter().filter_map(|&it| Some((it.to_owned(), change(&|frame| frame.gpu_ms(it))?))).collect();
        let labels = passes::on_gpu().map(|pass| pass.label);
        self.each_pass = labels.filter_map(|it| Some((it.to_owned(), change(&|frame| frame.pass_ms(it))?))).collect();
    }

    /// Whether the frame and every group has a verdict.
    pub fn is_sure(&self) -> bool {
        self.passes.values().chain(&self.frame).filter_map(|it| it.ratio).all(|it| it.verdict != Verdict::Unsure)
    }

    pub fn to_text(&self) -> String {
        let flags = if self.flags.trim().is_empty() { "nothing changed" } else { &self.flags };
        let mut text = format!("\nA is the run above, and B has {flags}. Each took {} turns.\n", self.turns);
        if let Some(name) = self.forcing_quads {
            text += &format!("{name} is edited, so both sides draw only quads, and neither uses the tiles.\n");
        }
        let mut rows = vec![["mean ms", "A", "B", "B / A", "between", "B is"].map(String::from).to_vec()];
        let frame = self.frame.iter().map(|it| ("frame".to_owned(), it));
        for (name, Change { a_ms, b_ms, ratio }) in frame.chain(outline(&self.passes, &self.each_pass)) {
            let times = [a_ms, b_ms].map(|ms| ms.map_or("-".to_owned(), |ms| format!("{ms:.3}")));
            let judged = ratio.iter().flat_map(|Ratio { ratio, low, high, verdict }| {
                [format!("{ratio:.2}"), format!("{low:.2} and {high:.2}"), format!("{verdict:?}").to_lowercase()]
            });
            rows.push([name].into_iter().chain(times).chain(judged).collect());
        }
        text += &format!("\n{}\n", terminal::table(&rows));
        text + &match (self.picture_difference, self.screen_difference) {
            (Some(light), Some(screen)) => {
                format!(
                    "the pictures differ by {:.3}% in linear light, and by {:.3}% on screen\n",
                    100.0 * light,
                    100.0 * screen
                )
            }
            _ => "the pictures cannot be compared: their sizes differ, or only A's is black\n".to_owned(),
        }
    }
}
