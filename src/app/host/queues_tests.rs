//! The queues that are chosen on each kind of GPU.

use ash::vk::QueueFlags;

use super::queues::{Family, choose};

const T: QueueFlags = QueueFlags::TRANSFER;
const CT: QueueFlags = QueueFlags::from_raw(QueueFlags::COMPUTE.as_raw() | T.as_raw());
const GCT: QueueFlags = QueueFlags::from_raw(QueueFlags::GRAPHICS.as_raw() | CT.as_raw());
const VIDEO: QueueFlags = QueueFlags::VIDEO_DECODE_KHR;

fn chosen(table: &[(QueueFlags, u32, bool)]) -> Option<(u32, Option<(u32, u32)>)> {
    let family = |&(flags, count, presents)| Family { flags, count, timestamp_bits: 64, presents };
    let (graphics, compute) = choose(&table.iter().map(family).collect::<Vec<_>>())?;
    Some((graphics.family, compute.map(|place| (place.family, place.index))))
}

#[test]
fn nvidia_and_amd_get_their_compute_only_family() {
    let nvidia = [(GCT, 16, true), (T, 2, false), (CT, 8, true), (VIDEO, 1, false)];
    assert_eq!(chosen(&nvidia), Some((0, Some((2, 0)))));
    let amd = [(GCT, 1, true), (CT, 4, true), (T, 2, true)];
    assert_eq!(chosen(&amd), Some((0, Some((1, 0)))));
}

#[test]
fn intel_has_a_second_queue_only_on_arc() {
    assert_eq!(chosen(&[(GCT, 1, true), (VIDEO, 2, false)]), Some((0, None)));
    assert_eq!(chosen(&[(GCT, 1, true), (CT, 1, false), (T, 1, false)]), Some((0, Some((1, 0)))));
}

#[test]
fn moltenvk_gets_another_of_its_identical_families() {
    assert_eq!(chosen(&[(GCT, 1, true); 4]), Some((0, Some((1, 0)))));
}

#[test]
fn compute_only_beats_an_earlier_family_which_beats_a_second_queue() {
    assert_eq!(chosen(&[(GCT, 2, true), (GCT, 1, true), (CT, 1, false)]), Some((0, Some((2, 0)))));
    assert_eq!(chosen(&[(GCT, 2, true), (T, 1, false)]), Some((0, Some((0, 1)))));
}

#[test]
fn the_graphics_queue_must_draw_and_present() {
    assert_eq!(chosen(&[(GCT, 1, false), (GCT, 1, true)]), Some((1, Some((0, 0)))));
    assert_eq!(chosen(&[(GCT, 1, false), (CT, 1, true)]), None);
}
